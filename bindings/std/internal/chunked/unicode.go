package chunked

import (
	"golang.org/x/text/unicode/norm"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/sys/unitext"
)

// limits checks a result that is made from s, and whose items have the given size. Short work needs no deadline.
func limits(caller *b.Instance, s string, size int) unitext.Check {
	if len(s) <= Size/8 {
		return func(count int) error { return caller.Reserve(count, size) }
	}
	return func(count int) error { return checkLimits(caller, count, size) }
}

// Normalize is text.Normalize. Like the functions below, it takes text that its argument's type has validated.
func Normalize(caller *b.Instance, s string, form norm.Form) (string, error) {
	return unitext.Normalize(s, form, limits(caller, s, 1))
}

// InCase gives text.Upper, text.Lower or text.Fold.
func InCase(c unitext.Case) func(*b.Instance, string) (string, error) {
	return func(caller *b.Instance, s string) (string, error) { return c.Map(s, limits(caller, s, 1)) }
}

// Graphemes is text.Graphemes.
func Graphemes(caller *b.Instance, s string) ([]string, error) {
	return unitext.Graphemes(s, limits(caller, s, StringSize))
}

// Width is text.Width.
func Width(caller *b.Instance, s string) (int, error) { return unitext.Width(s, limits(caller, s, 0)) }
