package text

import (
	"golang.org/x/text/unicode/norm"

	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/unitext"
)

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
