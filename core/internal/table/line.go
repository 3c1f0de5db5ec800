package table

import (
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
)

// Line is a line of the input, or the lines that a quoted cell joins.
type Line struct {
	Text   []byte
	Break  string // the line end between the line above and this one
	Number int
	Mark   lines.Mark
	Err    error // why the line has no text, in a Pipeline that KeepsGoing
	more   []continuation
}

// continuation is a later line on which a quoted cell ends. No error can lie on any other.
type continuation struct {
	at   int // index in the joined text
	mark lines.Mark
}

// LineError is an error at an index in a line. Line.Place turns that index into a place in the file.
type LineError struct {
	Err *fault.Error
	At  int
}

// errorAt returns an error at an index of a line.
func errorAt(at int, code fault.Code, format string, args ...any) *LineError {
	return &LineError{Err: fault.New(code, format, args...), At: at}
}

// Place returns the error of f, with its place in the file.
func (l Line) Place(f *LineError) *fault.Error {
	for _, c := range slices.Backward(l.more) {
		if f.At >= c.at {
			return c.mark.Place(f.Err, l.Text[c.at:], f.At-c.at)
		}
	}
	return l.Mark.Place(f.Err, l.Text, f.At)
}

// Refuse returns a format error about the whole line.
func (l Line) Refuse(format string, args ...any) error {
	return l.Place(errorAt(0, fault.Format, format, args...))
}
