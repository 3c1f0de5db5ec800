package text

import (
	"math"
	"strconv"
)

// FormatFloat prints x as a C++ stream does by default: C's %g, with six
// significant digits.
func FormatFloat(x float64) string {
	var word string
	switch {
	case math.IsNaN(x):
		word = "nan"
	case math.IsInf(x, 0):
		word = "inf"
	default:
		return strconv.FormatFloat(x, 'g', 6, 64)
	}
	if math.Signbit(x) {
		return "-" + word
	}
	return word
}

// FormatBool prints b as a C++ stream does by default: 1 or 0.
func FormatBool(b bool) string {
	if b {
		return "1"
	}
	return "0"
}

// GraphError returns ND4J's message about a graph node: "message [id]".
func GraphError(message string, id int64) string {
	return message + " [" + strconv.FormatInt(id, 10) + "]"
}
