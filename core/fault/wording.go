package fault

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxQuoteLength keeps a message readable when the input is a megabyte on one line.
const maxQuoteLength = 60

// Quote puts a user's text in double quotes for a message, cut short when it is
// long, with control characters and bad bytes escaped.
func Quote[T string | []byte](text T) string {
	if len(text) <= maxQuoteLength {
		return strconv.Quote(string(text))
	}
	end := maxQuoteLength
	for end > maxQuoteLength-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return strconv.Quote(string(text[:end])) + "..."
}

// Printable escapes whatever in text a terminal would act on or hide, and leaves
// the rest, tabs and backslashes included, as it is.
func Printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == '\t' || strconv.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(text[:size])
		} else {
			quoted := strconv.Quote(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return out.String()
}

// Nearest returns the candidate that word is most likely a misspelling of.
func Nearest(word string, candidates []string) (nearest string, found bool) {
	if len(word) > maxQuoteLength {
		return "", false
	}
	folded := fold(word)
	best := min(len(folded), len(folded)/3+2)
	for _, candidate := range candidates {
		if candidate == word || len(candidate) > 2*maxQuoteLength {
			continue
		}
		if distance := editDistance(folded, fold(candidate)); distance < best {
			nearest, found, best = candidate, true, distance
		}
	}
	return nearest, found
}

// fold makes max_line and maxLine the same word.
func fold(word string) string {
	return strings.ToLower(strings.ReplaceAll(word, "_", ""))
}

// editDistance counts two swapped neighbours, the commonest slip, as one edit.
func editDistance(a, b string) int {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] && a[i] == b[i+1] && a[i+1] == b[i] && a[:i] == b[:i] && a[i+2:] == b[i+2:] {
			return 1
		}
	}
	return levenshtein.ComputeDistance(a, b)
}
