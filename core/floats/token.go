package floats

import (
	"math"

	"github.com/sennit/sennit/core/internal/number"
)

// Prefix64 is C's strtod: it skips leading space, reads the longest number there
// and returns it with the count of bytes used, which is 0 if no number starts.
func Prefix64(s []byte) (v float64, n int) {
	pattern, n := readAfterSpace(s, false)
	return math.Float64frombits(pattern), n
}

// Prefix32 is C's strtof; see Prefix64.
func Prefix32(s []byte) (v float32, n int) {
	pattern, n := readAfterSpace(s, true)
	return math.Float32frombits(uint32(pattern)), n
}

// Token64 reads the longest number at the very start of s and returns it with
// its length, which is 0 if there is none. The grammar is strtod's, with the
// given decimal mark and also Fortran's exponent, as in 2.5D+02.
func Token64(s []byte, decimal byte) (v float64, n int) {
	pattern, n := number.Read(s, decimal, true, false)
	return math.Float64frombits(pattern), n
}

// Token32 is Token64 at 32 bits.
func Token32(s []byte, decimal byte) (v float32, n int) {
	pattern, n := number.Read(s, decimal, true, true)
	return math.Float32frombits(uint32(pattern)), n
}

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

func skipSpace(s []byte, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

func readAfterSpace(s []byte, narrow bool) (pattern uint64, n int) {
	start := skipSpace(s, 0)
	pattern, n = number.Read(s[start:], '.', false, narrow)
	if n == 0 {
		return 0, 0
	}
	return pattern, start + n
}
