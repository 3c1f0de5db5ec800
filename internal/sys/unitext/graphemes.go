package unitext

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/width"

	"github.com/sennit/sennit/core/fault"
)

// shapes caches, for each character, its width when it stands alone in the low bits, and the flags below. The
// boundaries of graphemes follow https://unicode.org/reports/tr29/, and widths https://unicode.org/reports/tr11/.
var shapes runeCache

const (
	widthBits = 1<<3 - 1
	known     = 1 << 3
	separate  = 1 << 4 // there is a boundary between any two characters that have it
)

func learnShape(r rune) uint32 {
	alone := string(r)
	shape := known | uint32(correctWidth(alone, uniseg.StringWidth(alone)))
	if r != '\r' && uniseg.GraphemeClusterCount("a"+alone+alone+"a") == 4 {
		shape |= separate
	}
	return shapes.set(r, shape)
}

// shapeAt describes the first character of s. The end of the text counts as a separate one.
func shapeAt(s string) (shape uint32, size int) {
	if s == "" {
		return separate, 0
	}
	r, size := utf8.DecodeRuneInString(s)
	if shape = shapes.get(r); shape == 0 {
		shape = learnShape(r)
	}
	return shape, size
}

// correctWidth corrects uniseg's width of a grapheme. Keycaps, emoji with a skin tone and wide symbols that are not
// emoji take two columns, and the half-width sound marks one each.
func correctWidth(grapheme string, columns int) int {
	kind, _ := width.LookupString(grapheme)
	wide, soundMarks := kind.Kind() == width.EastAsianWide && columns > 0, 0
	for _, r := range grapheme {
		switch {
		case r >= 0x1F3FB && r <= 0x1F3FF, r == 0x20E3 && strings.HasSuffix(grapheme, "\ufe0f\u20e3"):
			wide = true
		case r == 0xFE0E: // it asks for a narrow form
			wide = false
		case r == 'ﾞ' || r == 'ﾟ':
			soundMarks++
		}
	}
	if wide && columns < 2 {
		columns = 2
	}
	return columns + soundMarks
}

// walk measures s, and adds its graphemes to list unless that is nil. check is given the length of the list.
func walk(s string, list *[]string, check Check) (total int, err error) {
	whole := len(s)
	shape, size := shapeAt(s)
	for count := 0; s != "" && err == nil; {
		for stop := max(len(s)-stride, 0); len(s) > stop; {
			// Printable ASCII needs no table. Its last character may still be joined by a mark.
			if list == nil && isPrintable(s[0]) && len(s) > 1 && isPrintable(s[1]) {
				n := 1
				for n < len(s)-stop-1 && isPrintable(s[n+1]) {
					n++
				}
				s, total = s[n:], total+n
			}
			length, columns := size, int(shape&widthBits)
			next, nextSize := shapeAt(s[size:])
			if shape&next&separate == 0 {
				if length, columns, err = firstGrapheme(s, whole-len(s)); err != nil {
					return 0, err
				}
				next, nextSize = shapeAt(s[length:])
			}
			if list != nil {
				*list, count = append(*list, s[:length]), count+1
			}
			s, total, shape, size = s[length:], total+columns, next, nextSize
		}
		err = check.at(count)
	}
	return total, err
}

func isPrintable(b byte) bool { return b >= ' ' && b < 0x7F }

// longestGrapheme bounds the work that cannot be stopped, since uniseg takes a grapheme in one call.
const longestGrapheme = 8 << 20

// firstGrapheme measures the grapheme that s begins with. offset is that of s in the whole text.
func firstGrapheme(s string, offset int) (length, columns int, err error) {
	if len(s) > longestGrapheme {
		s = s[:runeStart(s, longestGrapheme+1)]
	}
	grapheme, _, columns, _ := uniseg.FirstGraphemeClusterInString(s, -1)
	if len(grapheme) > longestGrapheme {
		return 0, 0, fault.New(fault.Limit, "a grapheme is longer than %d bytes; remove its combining marks",
			longestGrapheme).At(int64(offset))
	}
	return len(grapheme), correctWidth(grapheme, columns), nil
}

// Graphemes cuts s into extended grapheme clusters. check is given their number.
func Graphemes(s string, check Check) ([]string, error) {
	list := make([]string, 0, utf8.RuneCountInString(s[:min(len(s), stride)]))
	if _, err := walk(s, &list, check); err != nil {
		return nil, err
	}
	return list, nil
}

// Width returns the number of columns that s takes in a terminal.
func Width(s string, check Check) (int, error) { return walk(s, nil, check) }
