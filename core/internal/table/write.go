package table

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/floats"
)

// AppendCell appends text as it is, or in quotes as RFC 4180 has them.
func AppendCell(line []byte, text string, quoted bool) []byte {
	if !quoted {
		return append(line, text...)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// AppendNumbers spells numbers with the fewest digits that read back exactly. Those past 2^53 get an exponent, since
// a reader refuses a whole number that a double would round.
func AppendNumbers(line []byte, numbers floats.Vector, sep string) []byte {
	isHuge := func(x float64) bool { return math.Abs(x) > exactLimit && !math.IsInf(x, 0) }
	if !slices.ContainsFunc(numbers.F64, isHuge) &&
		!slices.ContainsFunc(numbers.F32, func(x float32) bool { return isHuge(float64(x)) }) {
		return floats.Format(line, numbers, sep, 0)
	}
	for i := range numbers.Len() {
		if i > 0 {
			line = append(line, sep...)
		}
		switch x := numbers.At(i); {
		case isHuge(x):
			line = strconv.AppendFloat(line, x, 'e', -1, numbers.Bits())
		case numbers.F32 != nil:
			line = floats.Format(line, floats.Vector{F32: numbers.F32[i : i+1]}, "", 0)
		default:
			line = floats.Format(line, floats.Vector{F64: numbers.F64[i : i+1]}, "", 0)
		}
	}
	return line
}
