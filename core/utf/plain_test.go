package utf

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
)

var unicodeForms = []Encoding{UTF8, UTF16LE, UTF16BE, UTF32LE, UTF32BE}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func orderOf(enc Encoding) byteOrder {
	if enc == UTF16BE || enc == UTF32BE {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func plainEncode(runes []rune, enc Encoding) (out []byte) {
	switch enc.UnitSize() {
	case 1:
		return []byte(string(runes))
	case 2:
		for _, unit := range utf16.Encode(runes) {
			out = orderOf(enc).AppendUint16(out, unit)
		}
	default:
		for _, r := range runes {
			out = orderOf(enc).AppendUint32(out, uint32(r))
		}
	}
	return out
}

// plainDecode gives the characters before the first bad sequence, and its offset or -1.
func plainDecode(src []byte, enc Encoding) (runes []rune, bad int) {
	for i := 0; i < len(src); {
		r, size := rune(-1), enc.UnitSize()
		switch rest := src[i:]; {
		case len(rest) < size:
		case size == 1:
			if r, size = utf8.DecodeRune(rest); r == utf8.RuneError && size == 1 {
				r = -1
			}
		case size == 4:
			r = rune(orderOf(enc).Uint32(rest))
		default:
			if r = rune(orderOf(enc).Uint16(rest)); utf16.IsSurrogate(r) && len(rest) >= 4 {
				if joined := utf16.DecodeRune(r, rune(orderOf(enc).Uint16(rest[2:]))); joined != utf8.RuneError {
					r, size = joined, 4
				}
			}
		}
		if !utf8.ValidRune(r) {
			return runes, i
		}
		runes, i = append(runes, r), i+size
	}
	return runes, -1
}

func offsetOf(err error) int {
	if known, ok := errors.AsType[*fault.Error](err); ok && known.HasOffset && known.Code == fault.Encoding {
		return int(known.Offset)
	}
	if err != nil {
		return -2
	}
	return -1
}

var runeRanges = [][2]rune{{0, 0x80}, {0x80, 0x800}, {0x800, 0xD800}, {0xE000, 0x10000}, {0x10000, 0x110000}}

// randomText draws from a few of the ranges, their edges often, so that runs of one kind occur.
func randomText(random *rand.Rand, length int) []rune {
	chosen := make([][2]rune, 1+random.IntN(4))
	for i := range chosen {
		chosen[i] = runeRanges[random.IntN(len(runeRanges))]
	}
	runes := make([]rune, length)
	for i := range runes {
		span := chosen[random.IntN(len(chosen))]
		runes[i] = []rune{span[0], span[1] - 1, span[0] + random.Int32N(span[1]-span[0])}[min(random.IntN(8), 2)]
	}
	return runes
}

func damage(random *rand.Rand, src []byte) []byte {
	if len(src) == 0 {
		return src
	}
	suspects := []byte{0, 0x11, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xD8, 0xDC, 0xE0, 0xED, 0xF0, 0xF4,
		0xF5, 0xFF}
	switch at := random.IntN(len(src)); random.IntN(4) {
	case 0:
		return src[:at]
	case 1, 2:
		src[at] = suspects[random.IntN(len(suspects))]
	}
	return src
}
