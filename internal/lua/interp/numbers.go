package interp

import (
	"math"
	"strconv"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/text"
)

// ParseNumber reads what Lua 5.1 takes for a number: C's strtod, with space around it.
func ParseNumber(s string) (float64, bool) {
	s = text.Trim(s)
	number, length := floats.Prefix64([]byte(s))
	return number, length > 0 && length == len(s)
}

// FormatNumber returns the shortest digits that read back exactly. An exponent is used
// below 1e-4, as in C, and for what is too large to be a 64-bit integer.
func FormatNumber(number float64) string {
	switch size := math.Abs(number); {
	case math.IsNaN(number):
		return "nan"
	case math.IsInf(number, 1):
		return "inf"
	case math.IsInf(number, -1):
		return "-inf"
	case size >= 1 && size < 1<<63 && number == math.Trunc(number):
		return strconv.FormatInt(int64(number), 10)
	case size == 0 || size >= 1e-4 && size < 1<<63:
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strconv.FormatFloat(number, 'e', -1, 64)
}

// Modulo is Lua 5.1's %, which is defined by floor and not by C's fmod.
func Modulo(a, b float64) float64 {
	return a - float64(math.Floor(a/b)*b) // the conversion keeps the product from being fused into the difference
}
