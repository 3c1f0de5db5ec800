package utf

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// A kernel converts a valid prefix of src into dst and returns the bytes read
// and written. It may stop early, at any character boundary: near the end of
// either slice, for example. Its caller deals with the character that follows.
type kernel func(dst, src []byte) (read, written int)

// form carries a wide Encoding in an array length. The compiler then makes a
// copy of each kernel for each encoding, with the tests on it folded away.
type form interface {
	[UTF16LE]byte | [UTF16BE]byte | [UTF32LE]byte | [UTF32BE]byte
}

// kernels is indexed by source and then by target.
var kernels = [UTF32BE + 1][UTF32BE + 1]kernel{
	UTF8: {
		UTF8:    copyUTF8,
		UTF16LE: widen[[UTF16LE]byte], UTF16BE: widen[[UTF16BE]byte],
		UTF32LE: widen[[UTF32LE]byte], UTF32BE: widen[[UTF32BE]byte],
	},
	UTF16LE: kernelsFrom[[UTF16LE]byte](),
	UTF16BE: kernelsFrom[[UTF16BE]byte](),
	UTF32LE: kernelsFrom[[UTF32LE]byte](),
	UTF32BE: kernelsFrom[[UTF32BE]byte](),
}

func kernelsFrom[S form]() [UTF32BE + 1]kernel {
	return [...]kernel{
		UTF8:    narrow[S],
		UTF16LE: rewiden[S, [UTF16LE]byte], UTF16BE: rewiden[S, [UTF16BE]byte],
		UTF32LE: rewiden[S, [UTF32LE]byte], UTF32BE: rewiden[S, [UTF32BE]byte],
	}
}

const highBits = 0x8080808080808080

var le = binary.LittleEndian

func copyUTF8(dst, src []byte) (read, written int) {
	n := copy(dst, src[:validUTF8(src[:min(len(src), len(dst))])])
	return n, n
}

// validUTF8 returns the length of a valid prefix that ends at a bad sequence or
// within eight bytes of the end.
func validUTF8(src []byte) int {
	i := validVectors(src)
	for i+8 <= len(src) {
		w := le.Uint64(src[i : i+8 : i+8])
		switch {
		case w&highBits == 0:
			i += 8
			for i+32 <= len(src) {
				s := src[i : i+32 : i+32]
				if (le.Uint64(s)|le.Uint64(s[8:])|le.Uint64(s[16:])|le.Uint64(s[24:]))&highBits != 0 {
					break
				}
				i += 32
			}
		case w&0x80 == 0:
			i += bits.TrailingZeros64(w&highBits) / 8
		case isPair(w):
			i += 2
			if isPair(w >> 16) {
				i += 2
			}
		case w&0xC0C0F0 == 0x8080E0 && tripleInRange(w):
			i += 3
			if w>>24&0xC0C0F0 == 0x8080E0 && tripleInRange(w>>24) {
				i += 3
			}
		case w&0xC0C0C0F8 == 0x808080F0 && quad(w)-0x10000 < 0x100000:
			i += 4
		default:
			return i
		}
	}
	return i
}

// These read the UTF-8 sequence in the low bytes of w.
func isPair(w uint64) bool   { return w&0xC0E0 == 0x80C0 && w&0x1E != 0 }
func pair(w uint64) uint32   { return uint32(w&0x1F<<6 | w>>8&0x3F) }
func triple(w uint64) uint32 { return uint32(w&0x0F<<12 | w>>2&0xFC0 | w>>16&0x3F) }
func quad(w uint64) uint32 {
	return uint32(w&7<<18 | w<<4&0x3F000 | w>>10&0xFC0 | w>>24&0x3F)
}

// tripleInRange excludes overlong forms and surrogates.
func tripleInRange(w uint64) bool { return w&0x200F != 0 && w&0x200F != 0x200D }

func unitSize(e Encoding) int { return 2 + int(e&UTF32LE)/2 }

func getUnit(e Encoding, b []byte) uint32 {
	switch e {
	case UTF16LE:
		return uint32(le.Uint16(b))
	case UTF16BE:
		return uint32(binary.BigEndian.Uint16(b))
	case UTF32LE:
		return le.Uint32(b)
	}
	return binary.BigEndian.Uint32(b)
}

func putUnit(e Encoding, b []byte, u uint32) {
	switch e {
	case UTF16LE:
		le.PutUint16(b, uint16(u))
	case UTF16BE:
		binary.BigEndian.PutUint16(b, uint16(u))
	case UTF32LE:
		le.PutUint32(b, u)
	default:
		binary.BigEndian.PutUint32(b, u)
	}
}

// spread16 and spread32 move the low bytes of w each into a lane of its own.
func spread16(w uint64) uint64 {
	w = (w&0xFFFF | w&0xFFFF0000<<16)
	return (w | w<<8) & 0x00FF00FF00FF00FF
}
func spread32(w uint64) uint64 { return w&0xFF | w&0xFF00<<24 }

// widen converts UTF-8 to UTF-16 or UTF-32.
func widen[T form](dst, src []byte) (i, n int) {
	var target T
	to := Encoding(len(target))
	size := unitSize(to)
	shift := int(to&1) * (size - 1) * 8 // big-endian units hold ASCII in their last byte
	for i+8 <= len(src) && n+32 <= len(dst) {
		w := le.Uint64(src[i : i+8 : i+8])
		out := (*[32]byte)(dst[n : n+32 : n+32])
		switch {
		case w&0x80 == 0:
			if w&highBits != 0 {
				putUnit(to, out[:], uint32(w&0x7F))
				i, n = i+1, n+size
				continue
			}
			if size == 2 {
				le.PutUint64(out[:], spread16(w)<<shift)
				le.PutUint64(out[8:], spread16(w>>32)<<shift)
			} else {
				le.PutUint64(out[:], spread32(w)<<shift)
				le.PutUint64(out[8:], spread32(w>>16)<<shift)
				le.PutUint64(out[16:], spread32(w>>32)<<shift)
				le.PutUint64(out[24:], spread32(w>>48)<<shift)
			}
			i, n = i+8, n+8*size
		case isPair(w):
			putUnit(to, out[:], pair(w))
			i, n = i+2, n+size
			if w >>= 16; isPair(w) {
				putUnit(to, out[size:], pair(w))
				i, n = i+2, n+size
				if w >>= 16; isPair(w) {
					putUnit(to, out[2*size:], pair(w))
					i, n = i+2, n+size
				}
			}
		case w&0xC0C0F0 == 0x8080E0 && tripleInRange(w):
			putUnit(to, out[:], triple(w))
			i, n = i+3, n+size
			if w >>= 24; w&0xC0C0F0 == 0x8080E0 && tripleInRange(w) {
				putUnit(to, out[size:], triple(w))
				i, n = i+3, n+size
			}
		default:
			r := quad(w)
			if w&0xC0C0C0F8 != 0x808080F0 || r-0x10000 >= 0x100000 {
				return i, n
			}
			if size == 2 {
				putUnit(to, out[:], 0xD7C0+r>>10)
				putUnit(to, out[2:], 0xDC00|r&0x3FF)
			} else {
				putUnit(to, out[:], r)
			}
			i, n = i+4, n+4
		}
	}
	return i, n
}

// narrow converts UTF-16 or UTF-32 to UTF-8.
func narrow[S form](dst, src []byte) (i, n int) {
	var source S
	from := Encoding(len(source))
	size := unitSize(from)
	shift := int(from&1) * (size - 1) * 8
	ascii := uint64(0x007F007F007F007F)
	if size == 4 {
		ascii = 0x0000007F0000007F
	}
	for i+16 <= len(src) && n+8 <= len(dst) {
		in := (*[16]byte)(src[i : i+16 : i+16])
		out := (*[8]byte)(dst[n : n+8 : n+8])
		r := getUnit(from, in[:])
		switch {
		case r < 0x80:
			a, b := le.Uint64(in[:]), le.Uint64(in[8:])
			if (a|b)&^(ascii<<shift) != 0 {
				out[0] = byte(r)
				i, n = i+size, n+1
				continue
			}
			a, b = a>>shift, b>>shift
			if size == 2 {
				a, b = (a|a>>8)&0xFFFF0000FFFF, (b|b>>8)&0xFFFF0000FFFF
				le.PutUint32(out[:], uint32(a|a>>16))
				le.PutUint32(out[4:], uint32(b|b>>16))
			} else {
				le.PutUint16(out[:], uint16(a|a>>24))
				le.PutUint16(out[2:], uint16(b|b>>24))
			}
			i, n = i+16, n+16/size
		case r < 0x800:
			le.PutUint16(out[:], uint16(0x80C0|r>>6|r&0x3F<<8))
			i, n = i+size, n+2
			if r = getUnit(from, in[size:]); r-0x80 < 0x780 {
				le.PutUint16(out[2:], uint16(0x80C0|r>>6|r&0x3F<<8))
				i, n = i+size, n+2
			}
		case r < 0xD800 || r-0xE000 < 0x2000:
			out[0], out[1], out[2] = byte(0xE0|r>>12), byte(0x80|r>>6&0x3F), byte(0x80|r&0x3F)
			i, n = i+size, n+3
			if r = getUnit(from, in[size:]); r-0x800 < 0xD000 {
				out[3], out[4], out[5] = byte(0xE0|r>>12), byte(0x80|r>>6&0x3F), byte(0x80|r&0x3F)
				i, n = i+size, n+3
			}
		default:
			if size == 2 {
				r = joinSurrogates(r, getUnit(from, in[2:]))
			}
			if r-0x10000 >= 0x100000 {
				return i, n
			}
			le.PutUint32(out[:], 0x808080F0|r>>18|r>>4&0x3F00|r<<10&0x3F0000|r&0x3F<<24)
			i, n = i+4, n+4
		}
	}
	return i, n
}

// joinSurrogates returns 0 unless high and low are a surrogate pair.
func joinSurrogates(high, low uint32) uint32 {
	if (high-0xD800)|(low-0xDC00) >= 0x400 {
		return 0
	}
	return (high-0xD7C0)<<10 | low&0x3FF
}

// rewiden converts among UTF-16 and UTF-32 of either byte order.
func rewiden[S, T form](dst, src []byte) (i, n int) {
	var source S
	var target T
	from, to := Encoding(len(source)), Encoding(len(target))
	for i+4 <= len(src) && n+4 <= len(dst) {
		in, out := (*[4]byte)(src[i:i+4:i+4]), (*[4]byte)(dst[n:n+4:n+4])
		r := getUnit(from, in[:])
		if r < 0xD800 || r-0xE000 < 0x2000 {
			putUnit(to, out[:], r)
			i, n = i+unitSize(from), n+unitSize(to)
			continue
		}
		if unitSize(from) == 2 {
			r = joinSurrogates(r, getUnit(from, in[2:]))
		}
		if r < 0x10000 || r > utf8.MaxRune {
			break
		}
		if unitSize(to) == 2 {
			putUnit(to, out[:], 0xD7C0+r>>10)
			putUnit(to, out[2:], 0xDC00|r&0x3FF)
		} else {
			putUnit(to, out[:], r)
		}
		i, n = i+4, n+4
	}
	return i, n
}
