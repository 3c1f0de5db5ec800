//go:build !purego

package utf

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C ../internal/asmgen ./utf -pkg utf -out ../../utf/avx2_amd64.s -stubs ../../utf/avx2_amd64.go

const vectorSize = 32

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// vectorKernels is indexed as kernels is. These may stop inside a character.
var vectorKernels = [UTF32BE + 1][UTF32BE + 1]kernel{
	UTF8:    {UTF16LE: convert8To16LE, convert8To16BE, convert8To32LE, convert8To32BE},
	UTF16LE: {UTF8: convert16LETo8, convert16LETo16LE, convert16LETo16BE, convert16LETo32LE, convert16LETo32BE},
	UTF16BE: {UTF8: convert16BETo8, convert16BETo16LE, convert16BETo16BE, convert16BETo32LE, convert16BETo32BE},
	UTF32LE: {UTF8: convert32LETo8, convert32LETo16LE, convert32LETo16BE, convert32LETo32LE, convert32LETo32BE},
	UTF32BE: {UTF8: convert32BETo8, convert32BETo16LE, convert32BETo16BE, convert32BETo32LE, convert32BETo32BE},
}

// convertVectors is a kernel that stops about one block before a bad sequence, or the end of either slice.
func convertVectors(dst, src []byte, from, to Encoding) (read, written int) {
	if !hasVectors || len(src) < vectorSize || from == UTF8 && to == UTF8 {
		return 0, 0
	}
	read, written = vectorKernels[from][to](dst, src)
	switch {
	case from == UTF8:
		unfinished := unfinishedUTF8(src[:read])
		read -= unfinished
		if unfinished == 3 && to.UnitSize() == 2 {
			written -= 2 // the high surrogate
		}
	case from.UnitSize() == 2 && read > 0 && getUnit(from, src[read-2:])&0xFC00 == 0xD800:
		read -= 2
		if to.UnitSize() < 4 {
			written -= 2 // half of the character
		}
	}
	return read, written
}

// validVectors returns the length of a valid prefix of UTF-8.
func validVectors(src []byte) int {
	if !hasVectors || len(src) < vectorSize {
		return 0
	}
	read := check8(src)
	return read - unfinishedUTF8(src[:read])
}

// tallyVectors counts the bytes of a prefix of src by kind, and returns the rest.
func tallyVectors(src []byte, enc Encoding) (c byteCounts, rest []byte) {
	switch {
	case !hasVectors:
		return c, src
	case enc == UTF8:
		c.starts, c.astral, _ = tally8(src)
	default:
		c.ascii, c.short, c.astral = wideTallies[enc](src)
	}
	return c, src[len(src)&^(vectorSize-1):]
}

var wideTallies = [...]func([]byte) (ascii, short, astral int){UTF16LE: tally16LE, tally16BE, tally32LE, tally32BE}

// unfinishedUTF8 returns how many bytes at the end of src, which is valid as far
// as it goes, begin a character that they do not complete.
func unfinishedUTF8(src []byte) int {
	for back := 1; back <= min(3, len(src)); back++ {
		if bits.LeadingZeros8(^src[len(src)-back]) > back {
			return back
		}
	}
	return 0
}
