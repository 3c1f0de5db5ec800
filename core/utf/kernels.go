package utf

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
	"unsafe"
)

// A kernel converts a valid prefix of src into dst and returns the bytes read
// and written. It may stop early, at any character boundary: near the end of
// either slice, for example. Its caller deals with the character that follows.
type kernel func(dst, src []byte) (read, written int)

// form encodes a wide Encoding as the length of an array type. The compiler then makes a copy of each generic kernel
// for each encoding, in which the tests on the encoding are constant and are removed.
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

// bytesAt is b[i:i+16] without the bounds checks, which would slow a kernel.
// Each loop's own condition must keep it inside b.
func bytesAt(b []byte, i int) *[16]byte {
	return (*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
}

func wordAt(b []byte, i int) uint64 { return le.Uint64(bytesAt(b, i)[:]) }

// validUTF8 returns the length of a valid prefix that ends at most 16 bytes
// before the first bad sequence.
func validUTF8(src []byte) int {
	i := validVectors(src)
	for last := len(src) - 16; i <= last; {
		w := wordAt(src, i)
		switch {
		case w&highBits == 0:
			i += 8
			if le.Uint64(bytesAt(src, i-8)[8:])&highBits == 0 {
				i = skipASCII(src, i+8)
			}
		case w&0x80 == 0:
			i += bits.TrailingZeros64(w&highBits) / 8
		case isPair(w):
			i += 2
			if isPair(w >> 16) {
				i += 2
			}
		case isTriple(w):
			i += 3
			if isTriple(w >> 24) {
				i += 3
			}
		case isQuad(w):
			i += 4
			if isQuad(w >> 32) {
				i += 4
			}
		default:
			return i
		}
	}
	if utf8.Valid(src[i:]) {
		return len(src)
	}
	return i
}

// skipASCII moves i past ASCII, to within 64 bytes of where that ends.
func skipASCII(src []byte, i int) int {
	for last := len(src) - 64; i <= last; i += 64 {
		a := merged(src, i) | merged(src, i+16)
		if (a|merged(src, i+32)|merged(src, i+48))&highBits != 0 {
			return i + 32*count(a&highBits == 0)
		}
	}
	return i
}

// merged overlays the two words at i.
func merged(b []byte, i int) uint64 {
	both := bytesAt(b, i)
	return le.Uint64(both[:]) | le.Uint64(both[8:])
}

// These read the UTF-8 sequence in the low bytes of w. The tests exclude overlong
// forms, surrogates and values past U+10FFFF.
func isPair(w uint64) bool   { return w&0xC0E0 == 0x80C0 && w&0x1E != 0 }
func isTriple(w uint64) bool { return w&0xC0C0F0 == 0x8080E0 && w&0x200F != 0 && w&0x200F != 0x200D }
func isQuad(w uint64) bool {
	return uint32(w)&0xC0C0C0F8 == 0x808080F0 && bits.ReverseBytes32(uint32(w))-0xF0900000 < 0x04000000
}
func pair(w uint64) uint32   { return uint32(w&0x1F<<6 | w>>8&0x3F) }
func triple(w uint64) uint32 { return uint32(w&0x0F<<12 | w>>2&0xFC0 | w>>16&0x3F) }

// quads reads a sequence of four bytes in each half of w.
func quads(w uint64) uint64 {
	w = w&(0x003F0007*lanes32)<<6 | w>>8&(0x003F003F*lanes32)
	return w&(0xFFFF*lanes32)<<12 | w>>16&(0xFFFF*lanes32)
}

// lanes16 and lanes32 repeat a factor in each lane of a word.
const (
	lanes16 = 0x0001000100010001
	lanes32 = 0x0000000100000001
)

// reorder turns a word of little-endian units into e's byte order, or back.
func reorder(e Encoding, w uint64) uint64 {
	switch e {
	case UTF16BE:
		return w&(0xFF*lanes16)<<8 | w>>8&(0xFF*lanes16)
	case UTF32BE:
		return bits.RotateLeft64(bits.ReverseBytes64(w), 32)
	}
	return w
}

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

// piece bounds the input of one call of a kernel, since the scheduler and the garbage collector cannot interrupt
// assembly.
func piece(src []byte) []byte { return src[:min(len(src), pieceSize)] }

const pieceSize = 512 << 10

// convertUnicode goes as far as it can by vectors, and then by words.
func convertUnicode(dst, src []byte, from, to Encoding) (read, written int) {
	src = piece(src)
	read, written = convertVectors(dst, src, from, to)
	moreRead, moreWritten := kernels[from][to](dst[written:], src[read:])
	return read + moreRead, written + moreWritten
}
