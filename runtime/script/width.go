package script

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// blankOut returns spaces and tabs that take as much room on a terminal as text.
func blankOut(text string) string {
	var blank strings.Builder
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case r == '\t':
			blank.WriteByte('\t')
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			blank.WriteString("  ")
		default:
			blank.WriteByte(' ')
		}
	}
	return blank.String()
}
