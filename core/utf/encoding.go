// Package utf validates and transcodes UTF-8, UTF-16 and UTF-32, and gives legacy encodings the same strictness. Bad
// input yields a *fault.Error with the byte offset of the bad sequence. Functions that take dst append to it, and may
// write anywhere in its spare capacity, which must not overlap src. The Unicode forms follow section 3.9 of
// https://www.unicode.org/versions/Unicode16.0.0/core-spec/chapter-3/.
//
// For those who read the source: converter.go alternates between a kernel, which converts valid text in bulk, and
// character.go or legacy.go, which take one character at a time and find the errors. The kernels are in kernels.go,
// widen.go and narrow.go, with AVX2 versions behind vector_amd64.go, and in singlebyte.go, multibyte_kernels.go and
// iso2022.go; bulk.go chooses one. charsets.go lists the legacy encodings, which codepages.go, corrections.go,
// multibyte.go and stateful.go add to.
package utf

import "bytes"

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
	UTF16   // reads the BOM, else little-endian; writes a BOM
	UTF32   // likewise
	utf8BOM // UTF-8 that writes a BOM
	firstLegacy
)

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
		return unicodeNames[e].name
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
	case Auto, utf8BOM:
		return UTF8
	case UTF16:
		return UTF16LE
	case UTF32:
		return UTF32LE
	}
	return e
}

// writesBOM tells whether output in e always begins with a BOM.
func (e Encoding) writesBOM() bool { return e == UTF16 || e == UTF32 || e == utf8BOM }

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
		if enc == e.concrete() {
			return longestBOMFirst[i : i+1]
		}
	}
	return nil
}

var longestBOMFirst = [...]Encoding{UTF32LE, UTF32BE, UTF8, UTF16LE, UTF16BE}

// DetectBOM resolves Auto, UTF16, UTF32 and "utf-8-sig" from head, the first four
// bytes or more of the input (or all of it), and returns any other encoding unchanged.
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
