package table

import (
	"errors"
	"iter"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
)

// ErrLater is what Format.Parse returns for a line that it cannot judge while parsing ahead. The pipeline then gives it
// that line again, with Cursor.InOrder set.
var ErrLater = errors.New("this line must be parsed in order")

// Cursor gives Format.Parse the lines of one batch. Their text lasts as long as the batch does.
type Cursor struct {
	// InOrder says that all the lines above this one have been delivered, and that this is the caller's goroutine. It
	// is true only of the first line of a batch, and only then may Parse use state that changes.
	InOrder bool

	held       []Line             // these come before the lines of block
	block      *linereader.Reader // nil once it has given all its lines
	padded     []byte
	delimiter  string
	onlyHeld   bool                 // the lines of block must go through the head first
	fetch      func() (Line, error) // gives the line after held; nil when parsing ahead
	afterShard iter.Seq2[Line, error]
	started    bool
	at, end    int    // of the last line of block, in padded
	taken      []Line // the line that Next gave, if it was held or has been asked for, and those that More gave
}

// Next moves to the line that may begin the next row. It reports false when the batch should end.
func (c *Cursor) Next() bool {
	c.InOrder, c.started, c.taken = c.fetch != nil && !c.started, true, c.taken[:0]
	if len(c.held) > 0 {
		c.takeHeld()
		return true
	}
	return !c.onlyHeld && c.block != nil && c.advance()
}

// advance moves to the next line of block, which must not be nil.
func (c *Cursor) advance() bool {
	if c.at, c.end = c.block.NextPadded(); c.at == 0 {
		c.block = nil
	}
	return c.at > 0
}

func (c *Cursor) takeHeld() Line {
	line := c.held[0]
	c.held[0] = Line{}
	c.held, c.taken = c.held[1:], append(c.taken, line)
	return line
}

// Padded returns the line that Next gave without building a Line. It is text[at:end], and the bytes around it may be
// read too, as vector loads do. Call it before Line and More.
func (c *Cursor) Padded() (text []byte, at, end, number int) {
	if len(c.taken) > 0 {
		return c.taken[0].Text, 0, len(c.taken[0].Text), c.taken[0].Number
	}
	return c.padded, c.at, c.end, c.block.Line()
}

// Line returns the line that Next gave, with its position.
func (c *Cursor) Line() Line {
	if len(c.taken) == 0 {
		c.taken = append(c.taken, c.blockLine())
	}
	return c.taken[0]
}

func (c *Cursor) blockLine() Line {
	line := Line{Text: c.padded[c.at:c.end:c.end], Number: c.block.Line(), Mark: c.block.Mark(), Break: c.delimiter}
	switch before := c.padded[:c.at]; {
	case c.delimiter != "":
	case before[len(before)-1] == '\r':
		line.Break = "\r"
	case before[len(before)-2] == '\r':
		line.Break = "\r\n"
	default:
		line.Break = "\n"
	}
	return line
}

// More takes a further line, for a quoted cell or to look ahead. With InOrder set it may wait for the input, and
// returns io.EOF at its end. Otherwise it returns ErrLater at the end of the block.
func (c *Cursor) More() (line Line, err error) {
	c.Line()
	switch {
	case len(c.held) > 0:
		return c.takeHeld(), nil
	case c.InOrder:
		line, err = c.fetch()
	case !c.onlyHeld && c.block != nil && c.advance():
		line = c.blockLine()
	default:
		err = ErrLater
	}
	if err == nil {
		c.taken = append(c.taken, line)
	}
	return line, err
}

// putBack undoes the last calls of More that gave a line.
func (c *Cursor) putBack(count int) {
	if kept := len(c.taken) - count; count > 0 {
		c.held, c.taken = slices.Concat(c.taken[kept:], c.held), c.taken[:kept]
	}
}

// Row returns the line that Next gave, joined with any others that its quoted cells span.
func (c *Cursor) Row(t *Table, o *linereader.Options) (Line, error) {
	if line := c.Line(); o.Range != nil {
		if open := t.openQuote(line.Text); open >= 0 {
			return line, line.Locate(errorAt(open, fault.Format, spansInShard))
		}
	}
	line, unused, err := t.Join(c.Line(), o, c.More)
	if c.putBack(unused); err != nil {
		return line, err
	}
	return line, line.checkWidth(t.Sep)
}

func (c *Cursor) hasLines() bool { return len(c.held) > 0 || c.block != nil && !c.onlyHeld }

func (c *Cursor) enter(block *linereader.Block) { c.block, c.padded = block.Reader(), block.Padded }

// Line is a line of the input, or several lines that a quoted cell has joined.
type Line struct {
	Text   []byte
	Break  string // the line end between the line above and this one
	Number int
	Mark   linereader.Mark
	Err    error // why the line has no text, in a Pipeline that KeepsGoing
	more   []continuation
}

// continuation is a later line of a joined Line on which a quoted cell ends. The lines between hold only quoted text,
// so no error can point into them.
type continuation struct {
	at   int // index in the joined text
	mark linereader.Mark
}

// LineError is an error at an index in a line. Line.Locate turns that index into a position in the file.
type LineError struct {
	Err *fault.Error
	At  int
}

// errorAt returns an error at an index of a line.
func errorAt(at int, code fault.Code, format string, args ...any) *LineError {
	return &LineError{Err: fault.New(code, format, args...), At: at}
}

// Locate returns the error of f, with its position in the file.
func (l Line) Locate(f *LineError) *fault.Error {
	for _, c := range slices.Backward(l.more) {
		if f.At >= c.at {
			return c.mark.Locate(f.Err, l.Text[c.at:], f.At-c.at)
		}
	}
	return l.Mark.Locate(f.Err, l.Text, f.At)
}

// Refuse returns a format error about the whole line.
func (l Line) Refuse(format string, args ...any) error {
	return l.Locate(errorAt(0, fault.Format, format, args...))
}
