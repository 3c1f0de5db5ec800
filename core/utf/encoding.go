// Package utf validates and transcodes UTF-8, UTF-16 and UTF-32, and gives
// legacy encodings the same strictness. Bad input yields a *fault.Error with the
// byte offset of the bad sequence. Functions that take dst append to it, and may
// write anywhere in its spare capacity, which must not overlap src.
package utf

import (
	"bytes"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// Encoding is a character encoding. Lookup gives those that have no constant.
type Encoding uint8

// The Unicode encodings.
const (
	Auto Encoding = iota // a BOM decides, else UTF-8; as a target, UTF-8
	UTF8
	UTF16LE
	UTF16BE
	UTF32LE
	UTF32BE
	UTF16 // reads the BOM, else little-endian; writes a BOM
	UTF32 // likewise
	firstLegacy
)

var unicodeNames = [firstLegacy]string{"auto", "utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "utf-16", "utf-32"}

var boms = [...][]byte{
	UTF8:    {0xEF, 0xBB, 0xBF},
	UTF16LE: {0xFF, 0xFE},
	UTF16BE: {0xFE, 0xFF},
	UTF32LE: {0xFF, 0xFE, 0, 0},
	UTF32BE: {0, 0, 0xFE, 0xFF},
}

// String returns the encoding's usual name, which Lookup accepts.
func (e Encoding) String() string {
	if e < firstLegacy {
		return unicodeNames[e]
	}
	return e.charset().name
}

// Stateful reports whether the meaning of a byte depends on earlier escape
// sequences, so that a stream cannot be entered in the middle.
func (e Encoding) Stateful() bool { return e >= firstLegacy && e.charset().stateful }

// UnitSize returns the bytes in one code unit: 1, 2 or 4.
func (e Encoding) UnitSize() int {
	switch e {
	case UTF16, UTF16LE, UTF16BE:
		return 2
	case UTF32, UTF32LE, UTF32BE:
		return 4
	}
	return 1
}

// concrete returns what e means when no BOM says otherwise.
func (e Encoding) concrete() Encoding {
	switch e {
	case Auto:
		return UTF8
	case UTF16:
		return UTF16LE
	case UTF32:
		return UTF32LE
	}
	return e
}

// marked lists the encodings whose BOM may open a stream declared as e. UTF-32
// comes first because its little-endian BOM begins with UTF-16's.
func (e Encoding) marked() []Encoding {
	switch e {
	case Auto:
		return longestBOMFirst[:]
	case UTF32:
		return longestBOMFirst[:2]
	case UTF16:
		return longestBOMFirst[3:]
	}
	for i, enc := range longestBOMFirst {
		if enc == e {
			return longestBOMFirst[i : i+1]
		}
	}
	return nil
}

var longestBOMFirst = [...]Encoding{UTF32LE, UTF32BE, UTF8, UTF16LE, UTF16BE}

// DetectBOM resolves Auto, UTF16 and UTF32 from head, the first four bytes or
// more of the input (or all of it), and returns any other encoding unchanged.
// bomLength is 0 unless head begins with the BOM of enc.
func DetectBOM(head []byte, declared Encoding) (enc Encoding, bomLength int) {
	for _, candidate := range declared.marked() {
		if bytes.HasPrefix(head, boms[candidate]) {
			return candidate, len(boms[candidate])
		}
	}
	return declared.concrete(), 0
}

// bomUndecided reports whether more input could change DetectBOM's answer.
func bomUndecided(head []byte, declared Encoding) bool {
	for _, candidate := range declared.marked() {
		if bom := boms[candidate]; len(head) < len(bom) && bytes.HasPrefix(bom, head) {
			return true
		}
	}
	return false
}

// Lookup returns the encoding with the given name, ignoring case, hyphens and
// underscores. "latin1" is ISO-8859-1 and "ascii" has 128 characters: unlike in
// a web browser, neither stands for windows-1252.
func Lookup(name string) (Encoding, error) {
	if enc, ok := byName[foldName(name)]; ok {
		return enc, nil
	}
	if nearest, ok := fault.Nearest(name, allNames); ok {
		return Auto, fault.New(fault.Argument, "unknown encoding %s; did you mean %q?", fault.Quote(name), nearest)
	}
	return Auto, fault.New(fault.Argument, `unknown encoding %s; use a name such as "utf-8", "utf-16le" or "windows-1252"`, fault.Quote(name))
}

var byName, allNames = indexNames()

func indexNames() (map[string]Encoding, []string) {
	index := map[string]Encoding{}
	var names []string
	add := func(name string, enc Encoding) {
		index[foldName(name)] = enc
		names = append(names, name)
	}
	for i, name := range unicodeNames {
		add(name, Encoding(i))
	}
	for i, set := range charsets {
		for _, name := range strings.Fields(set.name + " " + set.aliases) {
			add(name, firstLegacy+Encoding(i))
		}
	}
	return index, names
}

func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
