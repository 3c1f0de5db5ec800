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
func FormatNumber(number float64) string { return string(AppendNumber(make([]byte, 0, 32), number)) }

// AppendNumber appends what FormatNumber returns.
func AppendNumber(to []byte, number float64) []byte {
	switch size := math.Abs(number); {
	case size >= 1 && size < 1<<63 && number == math.Trunc(number):
		return strconv.AppendInt(to, int64(number), 10)
	case math.IsNaN(number):
		return append(to, "nan"...)
	case math.IsInf(number, 1):
		return append(to, "inf"...)
	case math.IsInf(number, -1):
		return append(to, "-inf"...)
	case size == 0 || size >= 1e-4 && size < 1<<63:
		return strconv.AppendFloat(to, number, 'f', -1, 64)
	}
	return strconv.AppendFloat(to, number, 'e', -1, 64)
}
