// Package compression recognises compressed files and archives by their first bytes or their names. It reads gzip,
// zstd, xz and bzip2, and writes the first three. The other formats are known only so that errors can name them.
// A Codec deflates or inflates input that arrives in pieces.
//
// The checks of xz's footer follow https://tukaani.org/xz/xz-file-format.txt.
package compression

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// Format is a kind of compressed file or archive. Its value is the name that users know it by.
type Format string

// The formats that can be read. All but Bzip2 can be written too.
const (
	None  Format = ""
	Gzip  Format = "gzip"
	Zstd  Format = "zstd"
	XZ    Format = "xz"
	Bzip2 Format = "bzip2"
)

// LongestMagic is how many bytes Detect needs at most.
const LongestMagic = 16

const unknownLZMASize = "\xff\xff\xff\xff\xff\xff\xff\xff"

var formats = []struct {
	format Format
	suffix string // empty where the usual one has other meanings too
	magics []string
}{
	{Gzip, ".gz", []string{"\x1f\x8b\x08"}},
	{Zstd, ".zst", append(variants("", "PQRSTUVWXYZ[\\]^_", "*M\x18"), "\x28\xb5\x2f\xfd")}, // skippable frames too
	{XZ, ".xz", []string{"\xfd7zXZ\x00"}},
	{Bzip2, ".bz2", append(variants("BZh", "123456789", "1AY&SY"), variants("BZh", "123456789", "\x17rE8P\x90")...)},
	{"zip", ".zip", []string{"PK\x03\x04", "PK\x05\x06", "PK\x07\x08"}},
	{"7z", ".7z", []string{"7z\xbc\xaf\x27\x1c"}},
	{"rar", ".rar", []string{"Rar!\x1a\x07"}},
	{"lz4", ".lz4", []string{"\x04\x22\x4d\x18", "\x02\x21\x4c\x18"}},
	{"lzip", ".lz", []string{"LZIP\x01"}},
	{"lzop", ".lzo", []string{"\x89LZO\x00"}},
	{"lzma", ".lzma", append( // one for the dictionary size of each preset
		variants("]\x00\x00", "\x04\x10\x20\x40\x80", "\x00"+unknownLZMASize),
		variants("]\x00\x00\x00", "\x01\x02\x04", unknownLZMASize)...)},
	{"compress (.Z)", "", variants("\x1f\x9d", "\x8c\x8d\x8e\x8f\x90", "")},
	{"snappy", "", []string{"\xff\x06\x00\x00sNaPpY"}},
	{"cab", "", []string{"MSCF\x00\x00\x00\x00"}},
}

func variants(before, choices, after string) (all []string) {
	for i := range len(choices) {
		all = append(all, before+choices[i:i+1]+after)
	}
	return all
}

// Magics lists every run of bytes that Detect looks for.
var Magics = func() (all []string) {
	for _, known := range formats {
		all = append(all, known.magics...)
	}
	return all
}()

// Detect returns the format of a file that begins with head.
func Detect(head []byte) Format {
	if string(head) == "\x1f\x8b" {
		return Gzip // cut off after two bytes
	}
	begins := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	for _, known := range formats {
		if slices.ContainsFunc(known.magics, begins) {
			return known.format
		}
	}
	return None
}

// BySuffix returns the format that a file name's ending, such as ".gz", promises.
func BySuffix(suffix string) Format {
	for _, known := range formats {
		if known.suffix != "" && strings.EqualFold(suffix, known.suffix) {
			return known.format
		}
	}
	return None
}

// Readable reports whether NewReader takes f.
func (f Format) Readable() bool { return f.Writable() || f == Bzip2 }

// Writable reports whether NewWriter takes f.
func (f Format) Writable() bool { return f == Gzip || f == Zstd || f == XZ }

// NewWriter compresses to dst in a Writable format. Closing it leaves dst open.
func NewWriter(dst io.Writer, f Format) (io.WriteCloser, error) {
	switch f {
	case Gzip:
		return gzip.NewWriter(dst), nil
	case Zstd:
		return zstd.NewWriter(dst, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
	}
	return xz.NewWriter(dst)
}

// InnerSuffix returns in lower case the ending of a file's name that tells the format of its content, which is ".csv"
// for "Data.CSV.gz".
func InnerSuffix(name string) string {
	name = strings.ToLower(name)
	if ending := filepath.Ext(name); BySuffix(ending) != None {
		name = strings.TrimSuffix(name, ending)
	}
	return filepath.Ext(name)
}
