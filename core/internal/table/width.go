package table

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/sennit/sennit/core/fault"
)

// MaxCells bounds the cells of one row. Each takes dozens of bytes to read, however short its text.
const MaxCells = 2_000_000

// TooManyCells returns the error for a row with more than MaxCells.
func TooManyCells() *fault.Error {
	return fault.New(fault.Format, "the row has more than %d cells; check the file's line ends and the option `sep`",
		MaxCells)
}

// IsTooWide reports whether sep cuts a line into more than MaxCells, and allocates nothing. While the separator is
// not known, sep is empty, and any that could be chosen counts.
func IsTooWide(line, sep string) bool {
	if len(line) < MaxCells {
		return false
	}
	if sep != "" {
		return countCells(line, sep, true, "") > MaxCells
	}
	all := strings.Join(delimiters, "")
	if !strings.ContainsAny(line, all) {
		return IsTooWide(line, Spaces)
	}
	return slices.ContainsFunc(delimiters, func(sep string) bool {
		return countCells(line, sep, true, all) > MaxCells
	})
}

// countCells lets a quote open a cell, if quoting is on, at the start of one or after one of the rival separators.
func countCells(line, sep string, quoting bool, rivals string) int {
	count, atStart := 1, true
	for i := 0; i < len(line) && count <= MaxCells; i++ {
		switch b := line[i]; {
		case sep == Spaces && isBlank(b):
			if !atStart {
				count++
			}
			atStart = true
		case b == sep[0] && strings.HasPrefix(line[i:], sep):
			count, atStart, i = count+1, true, i+len(sep)-1
		case b == '"' && atStart && quoting: // a doubled quote closes the cell and opens it again
			length := strings.IndexByte(line[i+1:], '"')
			if length < 0 {
				return count
			}
			i += length + 1
			atStart = strings.HasPrefix(line[i+1:], `"`)
		case !isBlank(b):
			atStart = strings.IndexByte(rivals, b) >= 0
		}
	}
	return count
}

func textOf(line []byte) string { return unsafe.String(unsafe.SliceData(line), len(line)) }

// IsTooWide reports whether a line has more than MaxCells.
func (t *Table) IsTooWide(line []byte) bool {
	// Stray quotes are not trusted to hide separators.
	quoting := t.quotes() != literal && t.Sep != "\t"
	return len(line) >= MaxCells && countCells(textOf(line), t.Sep, quoting, "") > MaxCells
}

// CheckWidth refuses a line that IsTooWide.
func (l Line) CheckWidth(sep string) error {
	if IsTooWide(textOf(l.Text), sep) {
		return l.Place(&LineError{Err: TooManyCells()})
	}
	return nil
}
