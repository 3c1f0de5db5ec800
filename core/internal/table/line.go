package table

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
)

// Line is a line of the input, or the lines that a quoted cell joins.
type Line struct {
	Text   []byte
	Number int
	Mark   lines.Mark
	more   []continuation
}

type continuation struct {
	at   int // index in the joined text
	mark lines.Mark
}

// LineError is an error at an index in a line. Line.Place turns that index into a place in the file.
type LineError struct {
	Err      *fault.Error
	At       int
	unclosed bool // the line ends inside a quoted cell
}

// ErrorAt returns an error at an index of a line.
func ErrorAt(at int, code fault.Code, format string, args ...any) *LineError {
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
	return l.Place(ErrorAt(0, fault.Format, format, args...))
}

// MaxRowLines keeps a stray quote from drawing the rest of the file into memory.
const MaxRowLines = 10000

// OpenQuote returns the error for a line that ends inside a quoted cell, or nil.
func (t *Table) OpenQuote(line []byte) *LineError {
	if t.Sep == Spaces || bytes.IndexByte(line, '"') < 0 {
		return nil
	}
	if _, bad := t.split(line); bad != nil && bad.unclosed && !t.HasCommentMark(line) {
		return bad
	}
	return nil
}

// Join adds lines from next to l until its quotes are closed.
func (t *Table) Join(l Line, o *lines.Options, next func() (Line, error)) (Line, error) {
	open := t.OpenQuote(l.Text)
	if open == nil {
		return l, nil
	}
	l.Text = bytes.Clone(l.Text)
	for limit := cmp.Or(o.MaxLine, lines.DefaultMaxLine); ; {
		part, err := next()
		switch {
		case errors.Is(err, io.EOF):
			return l, l.Place(open)
		case err != nil:
			return l, err
		case len(l.more) == MaxRowLines:
			return l, l.Place(ErrorAt(open.At, fault.Limit,
				"this quote is still open after %d lines; close it", MaxRowLines))
		case len(l.Text)+len(part.Text) >= limit:
			return l, l.Place(ErrorAt(open.At, fault.Limit,
				"this quote is still open after %d bytes; close it, or raise `max_line`", limit))
		}
		l.Text = append(l.Text, cmp.Or(o.Delimiter, "\n")...)
		l.more = append(l.more, continuation{len(l.Text), part.Mark})
		l.Text = append(l.Text, part.Text...)
		if t.OpenQuote(append([]byte{'"'}, part.Text...)) == nil {
			return l, nil
		}
	}
}

// CheckJoined refuses joined lines that are each a row, as two stray quotes such as ditto marks would swallow them.
func (t *Table) CheckJoined(l Line, o *lines.Options) error {
	if l.more == nil {
		return nil
	}
	first, last := l.Text[:l.more[0].at], l.Text[l.more[len(l.more)-1].at:]
	if t.fitsUnquoted(bytes.TrimSuffix(first, []byte(cmp.Or(o.Delimiter, "\n")))) && t.fitsUnquoted(last) {
		return l.Refuse("a quote here may begin a cell of %d lines, or each line may be a row; "+
			"write a cell that is one quote as four, or set `sep` to \" \" if tabs separate the cells", len(l.more)+1)
	}
	return nil
}

func (t *Table) fitsUnquoted(line []byte) bool {
	_, values, bad := Read[float64](t, bytes.ReplaceAll(line, []byte(`"`), []byte("'")))
	return bad == nil && len(values) > 0
}
