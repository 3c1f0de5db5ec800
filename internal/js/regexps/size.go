package regexps

import (
	"fmt"

	"github.com/dop251/goja"
)

// Compiling a pattern cannot be stopped. It recurses over groups, and takes quadratic time in their depth and in
// the number of quantifiers. At each of these limits it takes about a second.
const (
	maxLength      = 1 << 20
	maxDepth       = 5000
	maxQuantifiers = 100_000
)

// TooLarge is the error for a pattern that is past a limit.
type TooLarge string

func (t TooLarge) Error() string { return string(t) }

func tooLarge(reason string) string {
	return "the regular expression is too large, as it " + reason + "; split it into several, or search for plain text"
}

var nestedTooDeeply = tooLarge(fmt.Sprint("is nested more than ", maxDepth, " deep"))

// CheckSize refuses a string that is too large to be compiled as a pattern. It ignores any other value.
func CheckSize(limits Limits, source goja.Value) {
	if text, ok := source.(goja.String); ok && text.Length() > maxDepth {
		if message := ExceededLimit(text.Substring(0, min(text.Length(), maxLength+1)).String()); message != "" {
			limits.Refuse("%s", message)
		}
	}
}

// ExceededLimit returns a message that says which limit a pattern is past, or "" if it is within them all.
func ExceededLimit(source string) string {
	length, depth, quantifiers := 0, 0, 0
	escaped, inClass, previous := false, false, rune(0)
	for _, c := range source {
		switch length++; {
		case escaped:
			escaped, c = false, 0
		case c == '\\':
			escaped = true
		case inClass || c == '[':
			inClass = c != ']'
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '*' || c == '+' || c == '{' || c == '?' && previous != '(':
			quantifiers++
		}
		previous = c
		if c > 0xFFFF {
			length++
		}
		switch {
		case length > maxLength:
			return tooLarge(fmt.Sprint("has more than ", maxLength, " characters"))
		case depth > maxDepth:
			return nestedTooDeeply
		case quantifiers > maxQuantifiers:
			return tooLarge(fmt.Sprint("has more than ", maxQuantifiers, " quantifiers"))
		}
	}
	return ""
}
