package linereader

import (
	"bytes"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

// threeLinesBzip2 is spelled out because Go has no bzip2 writer.
const threeLinesBzip2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x08\x7b\x7d\xd7\x00\x00\x04\xc1\x80\x00\x10\x02" +
	"\x41\x94\x80\x20\x00\x31\x0c\x08\x21\xa3\xd4\xc8\x85\x47\x32\x38\xa8\xf1\x77\x24\x53\x85\x09\x00\x87\xb7\xdd\x70"

func TestCompressedInputIsWholeOrRefused(t *testing.T) {
	const text = "one\ntwo\nthree\n"
	var gzipped bytes.Buffer
	w := gzip.NewWriter(&gzipped)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	var xzipped bytes.Buffer
	x := must(xz.NewWriter(&xzipped))
	must(x.Write([]byte(text)))
	must(0, x.Close())
	want := strings.Fields(text + text)
	for format, member := range map[string]struct {
		data  []byte
		magic int
	}{
		"gzip":  {gzipped.Bytes(), 2},
		"zstd":  {must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil), 4},
		"xz":    {xzipped.Bytes(), 6},
		"bzip2": {[]byte(threeLinesBzip2), 10},
	} {
		data := slices.Repeat(member.data, 2)
		for _, zeros := range []int{1, 2, 3, 4, 5, 511, 10240} {
			padded := slices.Concat(data, make([]byte, zeros))
			if got, _, err := collect(bytes.NewReader(padded), Options{}); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s and %d zeros: got %q, %v", format, zeros, got, err)
			}
			if _, _, err := collect(bytes.NewReader(append(padded, "junk"...)), Options{}); err == nil {
				t.Errorf("%s and %d zeros: what follows them is lost in silence", format, zeros)
			}
		}
		for size := member.magic; size <= len(data); size++ {
			for _, src := range []io.Reader{bytes.NewReader(data[:size]), iotest.OneByteReader(bytes.NewReader(data[:size]))} {
				got, _, err := collect(src, Options{})
				right := err != nil && err.Code == fault.Format && slices.Equal(got, want[:len(got)])
				if size%len(member.data) == 0 {
					right = err == nil && slices.Equal(got, want[:3*size/len(member.data)])
				}
				if !right {
					t.Errorf("%s, %d of %d bytes: got %q, %v", format, size, len(data), got, err)
				}
			}
		}
	}
}

func TestAHugeZstdWindowIsNotAllocated(t *testing.T) {
	const magic, block = "\x28\xb5\x2f\xfd", "\x11\x00\x00a\n"
	for _, header := range []string{"\x00\x90", "\x00\xf8", "\xa0\x00\x00\x00\x10"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := collect(strings.NewReader(magic+header+block), Options{})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Message, "128 MiB") ||
			used > 4<<20 {
			t.Errorf("%q: got %v after allocating %d bytes", header, err, used)
		}
	}
}

func unchanged(block []byte, _, _ bool) ([]byte, int, error) { return block, len(block), nil }

func TestArchivesAreRefusedByName(t *testing.T) {
	for name, data := range map[string]string{
		"zip": "PK\x03\x04\x14\x00", "7z": "7z\xbc\xaf\x27\x1c\x00", "lz4": "\x04\x22\x4d\x18\x64",
		"tar": "a.txt" + strings.Repeat("\x00", 252) + "ustar  \x00",
	} {
		for _, data := range [][]byte{[]byte(data), must(zstd.NewWriter(nil)).EncodeAll([]byte(data), nil)} {
			err := Copy(io.Discard, bytes.NewReader(data), Options{Encoding: must(utf.Lookup("latin1"))}, unchanged, nil)
			if err == nil || !strings.Contains(err.Error(), "this is "+name+" data") {
				t.Errorf("%s: got %v", name, err)
			}
			if _, _, err := collect(bytes.NewReader(data), Options{Binary: true}); err != nil {
				t.Errorf("%s as bytes: %v", name, err)
			}
		}
	}
}

func TestAMarkMustAgreeWithTheNamedEncoding(t *testing.T) {
	for _, c := range []struct{ encoding, data, mark string }{
		{"windows-1252", "\xef\xbb\xbfa", "UTF-8"},
		{"gbk", "\xef\xbb\xbfa", "UTF-8"},
		{"latin1", "\xff\xfea\x00", "UTF-16LE"},
		{"utf-8", "\xff\xfea\x00", "UTF-16LE"},
		{"utf-16le", "\xfe\xff\x00a", "UTF-16BE"},
		{"utf-16", "\xff\xfe\x00\x00a\x00\x00\x00", "UTF-32LE"},
		{"utf-16", "\xff\xfe\x00\x00a\x00b\x00", ""},
		{"utf-16", "\xfe\xff\x00a", ""},
		{"utf-8-sig", "\xef\xbb\xbfa", ""},
	} {
		for _, span := range []*Range{nil, {Start: 3, Stop: -1}} {
			options := Options{Encoding: must(utf.Lookup(c.encoding)), Replace: true, Range: span}
			_, err := NewReader(strings.NewReader(c.data), options)
			if err == nil {
				_, err = ReadAll(strings.NewReader(c.data), options, 100)
			}
			if (err == nil) != (c.mark == "") || err != nil && !strings.Contains(err.Error(), "mark of "+c.mark) {
				t.Errorf("%q as %s: got %v", c.data, c.encoding, err)
			}
		}
	}
}
