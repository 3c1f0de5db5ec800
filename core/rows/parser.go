package rows

import (
	"errors"
	"io"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
)

// parser is the table.Format of a table of numbers.
type parser struct {
	options Options
	format  *rowFormat
	finish  func(*Batch) // the last step of parsing a batch

	// These may be used only in turn.
	doubts    []string
	delivered int
	lastLine  int
	afterGap  bool // a blank line has come since the last row
}

// Parse implements table.Format.
func (p *parser) Parse(c *table.Cursor, b *Batch) (err error) {
	b.Rows, b.gapBefore, b.labelCount = 0, 0, len(p.format.runs)
	b.labels, b.places, b.groups = b.labels[:0], b.places[:0], b.groups[:0]
	if p.options.Bits == 32 {
		b.Values.F32, err = parseRows(p, c, b, slices.Grow(b.Values.F32[:0], 1)) // never nil, which tells the width
	} else {
		b.Values.F64, err = parseRows(p, c, b, b.Values.F64[:0])
	}
	p.finish(b)
	return err
}

func parseRows[T number.Float](p *parser, c *table.Cursor, b *Batch, values []T) ([]T, error) {
	var f fields
	for c.Next() {
		var line int
		f.text, f.at, f.end, line = c.Padded()
		if more, labels, ok := scan(p.format, &f, values, b.labels); ok {
			values, b.labels = more, labels
		} else if labels, row, err := parseUnusual[T](p, c, b); err != nil {
			return values, err
		} else if row == nil {
			continue
		} else {
			values = append(values, row...)
			for _, label := range labels {
				b.labels = append(b.labels, []byte(label))
			}
			b.labels = append(b.labels, make([][]byte, b.labelCount-len(labels))...)
		}
		b.Rows, b.places = b.Rows+1, append(b.places, place{line, len(values)})
	}
	return values, nil
}

// parseUnusual is the slow path, for a line that scan has declined. Its values are nil if the line is not a row.
func parseUnusual[T number.Float](p *parser, c *table.Cursor, b *Batch) (labels []string, values []T, err error) {
	line, err := c.Row(&p.format.Table, &p.options.Lines)
	t := p.format
	if err != nil {
		return nil, nil, err
	} else if t.Ignores(line.Text) {
		if !t.HasCommentMark(line.Text) {
			b.gapBefore = b.Rows + 1
		}
		return nil, nil, nil
	}
	labels, values, bad := table.Read[T](&t.Table, line.Text)
	switch {
	case bad == nil && !table.OpensNote(line.Text):
		return labels, values, nil
	case bad != nil && t.RepeatsTitle(line.Text):
		return nil, nil, nil
	case !c.InTurn:
		return nil, nil, table.ErrLater
	case (bad != nil || p.afterGap) && p.skipFooter(c, line):
		return nil, nil, io.EOF
	case bad == nil:
		return labels, values, nil
	case t.HasCommentMark(line.Text):
		bad.Err.Message += "; if this line is a comment, set `comment`"
	case p.delivered == 0 && t.Count < 0:
		bad.Err.Message += "; if this line is not a row, set `header` or `skip`"
	}
	return nil, nil, line.Place(bad)
}

// skipFooter reports whether the input is only notes from this line on.
func (p *parser) skipFooter(c *table.Cursor, first table.Line) (ended bool) {
	if p.delivered == 0 && p.options.Lines.Range == nil || !p.format.BeginsFooter(first.Text, p.afterGap) {
		return false
	}
	ended = c.OnlyNotesFollow(&p.format.Table)
	if doubt := table.FooterDoubt(first); ended && !slices.Contains(p.doubts, doubt) {
		p.doubts = append(p.doubts, doubt)
	}
	return ended
}

// accept counts a batch in its turn. It cuts off the rows past those that a count line has promised.
func (p *parser) accept(b *Batch) (err error) {
	if room := p.format.Count - p.delivered; p.format.Count >= 0 && p.options.Lines.Range == nil && b.Rows > room {
		err = p.refuse(b.Line(room), "the first line promises %d rows, but there are more; "+
			"correct it, or set `skip` to 1", p.format.Count)
		b.keep(room)
	}
	if p.afterGap = b.gapBefore == b.Rows+1 || p.afterGap && b.Rows == 0; b.Rows > 0 {
		p.delivered, p.lastLine = p.delivered+b.Rows, b.Line(b.Rows-1)
	}
	return err
}

// checkEnd gives the error that ends the rows, or a refusal if they have ended too early.
func (p *parser) checkEnd(err error) error {
	if !errors.Is(err, io.EOF) || p.options.Lines.Range != nil || p.delivered >= p.format.Count {
		return err
	}
	return p.refuse(max(p.lastLine, 1), "the first line promises %d rows, but the file ends after %d; "+
		"it may be cut off: fetch it again, or set `skip` to 1", p.format.Count, p.delivered)
}

func (p *parser) refuse(line int, format string, args ...any) error {
	e := fault.New(fault.Format, format, args...)
	e.Path, e.Line = p.options.Lines.Path, line
	return e
}
