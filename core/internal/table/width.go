package table

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/sennit/sennit/core/fault"
)

// MaxCells bounds the cells of one row. Each takes dozens of bytes to read, however short its text.
const MaxCells = 2_000_000

func tooManyCells() *LineError {
	return errorAt(0, fault.Format, "the row has more than %d cells; check the file's line ends and the option `sep`",
		MaxCells)
}

// IsTooWide reports whether a line has more than MaxCells, without keeping them.
func (t *Table) IsTooWide(line []byte) bool {
	if len(line) < MaxCells {
		return false
	}
	_, count, _, bad := t.walkCells(line, nil, t.quotes(), false)
	if bad != nil || t.Sep == "\t" { // quotes that may be escaped or stray are not trusted to hide separators
		_, count, _, _ = t.walkCells(line, nil, literal, false)
	}
	return count > MaxCells
}

// checkWidth refuses a line that is too wide. While sep is empty, any separator that could be chosen counts.
func (l Line) checkWidth(sep string) error {
	if len(l.Text) < MaxCells {
		return nil
	}
	isAbsent := func(s string) bool { return !bytes.Contains(l.Text, []byte(s)) }
	rivals := slices.DeleteFunc(slices.Clone(delimiters), isAbsent)
	if sep != "" || len(rivals) == 0 {
		rivals = []string{cmp.Or(sep, Spaces)}
	}
	wide := countIf(rivals, func(s string) bool { return (&Table{Sep: s, QuotedWords: true}).IsTooWide(l.Text) })
	// The wrong delimiter would cut a quoted cell.
	if wide == len(rivals) || wide > 0 && bytes.IndexByte(l.Text, '"') < 0 {
		return l.Place(tooManyCells())
	}
	return nil
}
