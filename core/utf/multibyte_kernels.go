package utf

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// decode is the kernel to UTF-8. It takes the rare codes and the ends of the slices, and decodeCommon the rest.
func (t *codeTable) decode(dst, src []byte) (i, n int) {
	for {
		read, written := t.decodeCommon(dst[n:], src[i:])
		if i, n = i+read, n+written; i == len(src) || n+utf8.UTFMax > len(dst) {
			return i, n
		}
		r, size := t.next(src[i:])
		if size == 0 {
			return i, n
		}
		i, n = i+size, n+utf8.EncodeRune(dst[n:], r)
	}
}

// decodeCommon takes ASCII, and the codes of one or two bytes up to U+FFFF. It makes no calls, so that its variables
// stay in registers.
func (t *codeTable) decodeCommon(dst, src []byte) (i, n int) {
	for lastIn, lastOut := len(src)-16, len(dst)-16; i <= lastIn && n <= lastOut; {
		w, out := wordAt(src, i), bytesAt(dst, n)
		if w&0x80 == 0 {
			le.PutUint64(out[:], w)
			size := bytesBefore(w & highBits)
			i, n = i+size, n+size
			continue
		}
		switch r := uint32(t.pairs[bits.ReverseBytes16(uint16(w))&0x7FFF]); {
		case takesThreeBytes(r):
			le.PutUint32(out[:], encodeTriple(r))
			i, n = i+2, n+3
		case r-0x80 < 0x800-0x80:
			le.PutUint16(out[:], encodePair(r))
			i, n = i+2, n+2
		case r == 0 && takesThreeBytes(uint32(t.singles[w&0x7F])):
			le.PutUint32(out[:], encodeTriple(uint32(t.singles[w&0x7F])))
			i, n = i+1, n+3
		default:
			return i, n
		}
	}
	return i, n
}

// bytesBefore counts the bytes of a word that come before the first one with a bit in marks.
func bytesBefore(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }

func takesThreeBytes(r uint32) bool { return r-0x800 < 0x10000-0x800 }

// encode is the kernel from UTF-8. It shares the work with encodeCommon as decode does.
func (t *codeTable) encode(dst, src []byte) (i, n int) {
	for {
		read, written := t.encodeCommon(dst[n:], src[i:])
		if i, n = i+read, n+written; i == len(src) || n+longestSequence > len(dst) {
			return i, n
		}
		r, size := utf8.DecodeRune(src[i:])
		code, ok := t.codeOrASCII(r) // no table has U+FFFD, so bad input ends the run too
		if !ok {
			return i, n
		}
		i, n = i+size, len(appendCode(dst[:n], code))
	}
}

func (t *codeTable) encodeCommon(dst, src []byte) (i, n int) {
	codes := t.codes
	for lastIn, lastOut := len(src)-16, len(dst)-16; i <= lastIn && n <= lastOut; {
		w, out := wordAt(src, i), bytesAt(dst, n)
		var code uint32
		var size int
		switch {
		case isTriple(w):
			code, size = codes[uint16(triple(w))], 3
		case w&0x80 == 0:
			le.PutUint64(out[:], w)
			size = bytesBefore(w & highBits)
			i, n = i+size, n+size
			continue
		case isPair(w):
			code, size = codes[uint16(pair(w))], 2
		}
		switch {
		case code-0x100 < 0x10000-0x100:
			binary.BigEndian.PutUint16(out[:], uint16(code))
			i, n = i+size, n+2
		case code-1 < 0xFF:
			out[0] = byte(code)
			i, n = i+size, n+1
		default:
			return i, n
		}
	}
	return i, n
}

func (t *codeTable) codeOrASCII(r rune) (code uint32, ok bool) {
	if r < utf8.RuneSelf {
		return uint32(r), true
	}
	code = t.code(r)
	return code, code != 0
}

// decodeWide is the kernel to UTF-16 and UTF-32. It stops at a character past U+FFFF.
func (t *codeTable) decodeWide(dst, src []byte, to Encoding) (i, n int) {
	// A character is stored as four bytes, of which UTF-16 keeps two.
	unit, isBig := unitSize(to), to == UTF16BE || to == UTF32BE
	for i < len(src) && n+16 <= len(dst) {
		r, size := t.next(src[i:])
		if size == 0 || r > 0xFFFF {
			break
		}
		stored := uint32(r)
		if isBig {
			stored = bits.ReverseBytes32(stored << (32 - 8*unit))
		}
		le.PutUint32(bytesAt(dst, n)[:], stored)
		i, n = i+size, n+unit
	}
	return i, n
}

// encodeWide is the kernel from UTF-16 and UTF-32. It stops at a character past U+FFFF, as no surrogate has a code.
func (t *codeTable) encodeWide(dst, src []byte, from Encoding) (i, n int) {
	for unit := unitSize(from); i+16 <= len(src) && n+longestSequence <= len(dst); i += unit {
		r := getUnit(from, bytesAt(src, i)[:])
		switch {
		case r < utf8.RuneSelf:
			dst[n] = byte(r)
			n++
		case r > 0xFFFF || t.codes[r] == 0:
			return i, n
		default:
			n = len(appendCode(dst[:n], t.codes[r]))
		}
	}
	return i, n
}

// recode is the kernel to another multibyte encoding.
func (t *codeTable) recode(dst, src []byte, to *codeTable) (i, n int) {
	for i < len(src) && n+longestSequence <= len(dst) {
		r, size := t.next(src[i:])
		code, ok := to.codeOrASCII(r)
		if size == 0 || !ok {
			break
		}
		i, n = i+size, len(appendCode(dst[:n], code))
	}
	return i, n
}
