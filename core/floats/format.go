package floats

import (
	"math"
	"strconv"
)

// Format appends v's elements to dst with sep between them. A positive digits
// prints that many significant digits, as C's %g does. Otherwise each element
// gets the fewest that read back exactly at v's width, in JavaScript's notation.
// The special values are inf, -inf, nan and -0.
func Format(dst []byte, v Vector, sep string, digits int) []byte {
	for i := range v.Len() {
		if i > 0 {
			dst = append(dst, sep...)
		}
		switch x := v.At(i); {
		case math.IsNaN(x):
			dst = append(dst, "nan"...)
		case math.IsInf(x, 1):
			dst = append(dst, "inf"...)
		case math.IsInf(x, -1):
			dst = append(dst, "-inf"...)
		case digits > 0:
			const exact = 800 // no float has more digits
			dst = strconv.AppendFloat(dst, x, 'g', min(digits, exact), v.Bits())
		default:
			dst = appendShortest(dst, x, v.Bits())
		}
	}
	return dst
}

func appendShortest(dst []byte, x float64, bits int) []byte {
	low, high := 1e-6, 1e21
	if bits == 32 {
		low, high = float64(float32(low)), float64(float32(high))
	}
	if size := math.Abs(x); size == 0 || low <= size && size < high {
		return strconv.AppendFloat(dst, x, 'f', -1, bits)
	}
	dst = strconv.AppendFloat(dst, x, 'e', -1, bits)
	if n := len(dst); dst[n-3] == '-' && dst[n-2] == '0' { // e-07 becomes e-7
		dst = append(dst[:n-2], dst[n-1])
	}
	return dst
}
