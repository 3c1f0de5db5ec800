package resolve

import (
	"strings"
	"unicode"
)

// LineStarts returns the offset of each line, as JavaScript and its source maps count lines.
func LineStarts(text string) []int {
	starts := []int{0}
	for i, r := range text {
		switch {
		case r == '\n' || r == '\r' && !strings.HasPrefix(text[i+1:], "\n"):
			starts = append(starts, i+1)
		case r == '\u2028' || r == '\u2029':
			starts = append(starts, i+len("\u2028"))
		}
	}
	return starts
}

// SkipSpace returns what follows the white space and comments at the start of text.
func SkipSpace(text string) string {
	for {
		text = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
		switch {
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[len("/*"):], "*/")
		case strings.HasPrefix(text, "//"):
			text = strings.TrimLeftFunc(text, func(r rune) bool { return !strings.ContainsRune("\r\n\u2028\u2029", r) })
		default:
			return text
		}
	}
}
