package utf

import (
	"math/bits"
	"unicode/utf8"
)

// outputSize returns the bytes that src becomes: exactly, for valid text between
// Unicode forms, and otherwise as a guess.
func outputSize(src []byte, from, to Encoding) int {
	size := from.UnitSize()
	if to == UTF8 && from >= firstLegacy && from.charset().codec != nil {
		return len(src) + len(src)/2 // most codes of two bytes become three
	}
	if from >= firstLegacy || to >= firstLegacy || size == to.UnitSize() {
		return len(src) / size * to.UnitSize()
	}
	c := countBytes(src, from)
	characters, astral := c.starts, c.astral
	if size > 1 {
		characters, astral = (len(src)-c.astral)/size+c.astral/4, c.astral/4
	}
	switch to.UnitSize() {
	case 4:
		return 4 * characters
	case 2:
		return 2 * (characters + astral)
	}
	return 3*characters + astral - (c.ascii+c.short)/size
}

// byteCounts counts bytes of text by what they are part of.
type byteCounts struct {
	starts       int // UTF-8 only: first bytes of characters
	ascii, short int // wide forms only: characters up to U+7F, and up to U+7FF
	astral       int // characters past U+FFFF; in UTF-8, only their first bytes
}

func countBytes(src []byte, enc Encoding) (total byteCounts) {
	for len(src) > 0 {
		part := piece(src)
		src = src[len(part):]
		c, rest := tallyVectors(part, enc)
		if enc == UTF8 {
			c.addUTF8(rest)
		} else {
			c.addWide(rest, enc)
		}
		total = byteCounts{total.starts + c.starts, total.ascii + c.ascii, total.short + c.short, total.astral + c.astral}
	}
	return total
}

func (c *byteCounts) addUTF8(src []byte) {
	starts, astral := len(src), 0
	for ; len(src) >= 8; src = src[8:] {
		if w := le.Uint64(src); w&highBits != 0 {
			starts -= bits.OnesCount64(w &^ (w << 1) & highBits)
			astral += bits.OnesCount64(w & (w << 1) & (w << 2) & (w << 3) & highBits)
		}
	}
	for _, b := range src {
		starts -= count(!utf8.RuneStart(b))
		astral += count(b >= 0xF0)
	}
	c.starts, c.astral = c.starts+starts, c.astral+astral
}

func (c *byteCounts) addWide(src []byte, enc Encoding) {
	size, ascii, short, astral := unitSize(enc), 0, 0, 0
	for ; size == 2 && len(src) >= 8; src = src[8:] {
		w := reorder(enc, le.Uint64(src))
		ascii += zeroLanes(w & (0xFF80 * lanes16))
		short += zeroLanes(w & (0xF800 * lanes16))
		astral += zeroLanes(w&(0xF800*lanes16) ^ 0xD800*lanes16)
	}
	for ; len(src) >= size; src = src[size:] {
		unit := getUnit(enc, src)
		ascii += count(unit < 0x80)
		short += count(unit < 0x800)
		astral += count(unit > 0xFFFF) + count(unit&^0x7FF == 0xD800)
	}
	c.ascii, c.short, c.astral = c.ascii+ascii*size, c.short+short*size, c.astral+astral*size
}

// zeroLanes counts the 16-bit lanes of w that are zero. All must be even.
func zeroLanes(w uint64) int { return bits.OnesCount64((0x8000*lanes16 - w>>1) & (0x8000 * lanes16)) }

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
