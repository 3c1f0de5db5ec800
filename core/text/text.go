// Package text trims, splits, searches and formats strings, applies Unicode's rules
// to them, and packs lists of them into ND4J's string buffer. Space means bytes 9
// to 13 and 32 only; NUL and all bytes outside ASCII are ordinary.
package text

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/unitext"
)

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// CountSpaces returns the length in bytes of the run of space that s starts with.
func CountSpaces(s string) int {
	n := 0
	for n < len(s) && isSpace(s[n]) {
		n++
	}
	return n
}

// CountNonspaces returns the number of bytes before the first space in s.
func CountNonspaces(s string) int {
	n := 0
	for n < len(s) && !isSpace(s[n]) {
		n++
	}
	return n
}

// Trim returns s without space at either end.
func Trim(s string) string {
	s = s[CountSpaces(s):]
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// cutField splits s, which must not start with space, around its first run of space.
func cutField(s string) (field, rest string) {
	n := CountNonspaces(s)
	return s[:n], s[n+CountSpaces(s[n:]):]
}

// EraseSpaces returns s without any space.
func EraseSpaces(s string) string {
	s = Trim(s)
	if CountNonspaces(s) == len(s) {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for s != "" {
		var field string
		field, s = cutField(s)
		out.WriteString(field)
	}
	return out.String()
}

// Fields returns the pieces of s between runs of space, none of them empty.
func Fields(s string) []string {
	s = Trim(s)
	count := 0
	for rest := s; rest != ""; count++ {
		_, rest = cutField(rest)
	}
	fields := make([]string, count)
	for i := range fields {
		fields[i], s = cutField(s)
	}
	return fields
}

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

// The functions of this file follow Unicode's rules for no language in particular, and are safe for concurrent use.
// Text that is not UTF-8 gives an error with the offset of the first bad byte.

// Normalize returns s in a normal form, such as norm.NFC. Unlike package norm, it never adds U+034F to a long run of
// combining marks.
func Normalize(s string, form norm.Form) (string, error) {
	return ifValid(s, func(s string, check unitext.Check) (string, error) { return unitext.Normalize(s, form, check) })
}

// Fold returns s with its case folded, for comparing without regard to case: "Straße" and "STRASSE" give the same.
func Fold(s string) (string, error) { return ifValid(s, unitext.Fold.Map) }

// Upper returns s in upper case, which may be longer: "ß" gives "SS".
func Upper(s string) (string, error) { return ifValid(s, unitext.Upper.Map) }

// Lower returns s in lower case, with the final form of sigma at the end of a word.
func Lower(s string) (string, error) { return ifValid(s, unitext.Lower.Map) }

// Graphemes cuts s into what a reader sees as characters, which Unicode calls extended grapheme clusters.
func Graphemes(s string) ([]string, error) { return ifValid(s, unitext.Graphemes) }

// Width returns the number of columns that s takes in a terminal. Control characters take none.
func Width(s string) (int, error) { return ifValid(s, unitext.Width) }

func ifValid[T any](s string, work func(string, unitext.Check) (T, error)) (none T, _ error) {
	if _, err := utf.Length(s); err != nil {
		return none, err
	}
	return work(s, nil)
}
