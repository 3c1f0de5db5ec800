package rows

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
)

// parser is the table.Format of a table of numbers.
type parser struct {
	options Options
	format  *rowFormat
	finish  func(*Batch) // the last step of parsing a batch
	// lateText is nil unless a column that was empty in the head may still become text. It collects Batch.lateText.
	lateText map[int]error

	// These may be used only on the caller's goroutine, and in Parse only when Cursor.InOrder is set.
	warnings  []string
	delivered int
	lastLine  int
	afterGap  bool // a blank line has come since the last row
	footer    footer
	revised   *rowFormat // the format with its late text, if it has any
}

// Parse implements table.Format.
func (p *parser) Parse(c *table.Cursor, b *Batch) (err error) {
	b.Rows, b.gapBefore, b.labelCount = 0, 0, len(p.format.runs)
	b.labels, b.spans, b.groups = b.labels[:0], b.spans[:0], b.groups[:0]
	b.marked, b.totals, b.endsInStatistics, b.lateText = -1, nil, false, nil
	if p.options.Bits == 32 {
		b.Values.F32, err = parseRows(p, c, b, slices.Grow(b.Values.F32[:0], 1)) // never nil, which tells the width
	} else {
		b.Values.F64, err = parseRows(p, c, b, b.Values.F64[:0])
	}
	p.finish(b)
	return err
}

func parseRows[T number.Float](p *parser, c *table.Cursor, b *Batch, values []T) (_ []T, err error) {
	t := p.format
	f := fields{sep: t.sep, spaced: t.spaced, labels: b.labels}
	var texts lastTexts
	for c.Next() {
		var line int
		f.text, f.at, f.end, line = c.Padded()
		text, first := f.text[f.at:f.end], len(values)
		room := t.roomFor(text)
		values = slices.Grow(values, room)
		if n, ok := scan(t, &f, values[first:first+room]); ok {
			values = values[:first+n]
		} else {
			b.labels = f.labels[:b.Rows*b.labelCount]
			values, text, err = parseUnusual(p, c, b, values)
			if f.labels = b.labels; err != nil {
				break
			} else if text == nil {
				continue
			}
		}
		if b.labelCount > 0 {
			texts[uint8(b.Rows)] = text
		}
		b.Rows, b.spans = b.Rows+1, append(b.spans, rowSpan{line, len(values)})
	}
	if b.labels = f.labels; b.labelCount > 0 && t.MayHaveTotals() && *cmp.Or(p.options.Footer, new(1)) > 0 {
		markLastRow(p, b, values, &texts)
	}
	return values, err
}

// parseUnusual is the slow path, for a line that scan has declined. It gives the text of the row, if there is one.
func parseUnusual[T number.Float](p *parser, c *table.Cursor, b *Batch, values []T) (_ []T, text []byte, err error) {
	line, err := c.Row(&p.format.Table, (*linereader.Options)(&p.options.Lines))
	t := p.format
	if err != nil {
		return values, nil, err
	} else if t.Ignores(line.Text) {
		if !t.HasCommentMark(line.Text) {
			b.gapBefore = b.Rows + 1
		}
		return values, nil, nil
	}
	labels, row, bad := table.Read[T](&t.Table, line.Text)
	if bad != nil && t.RepeatsTitle(line.Text) {
		return values, nil, nil
	}
	if bad != nil && p.lateText != nil {
		var late map[int]*table.LineError
		if labels, row, late = table.ReadAroundText[T](&t.Table, line.Text); late != nil {
			bad = nil
			b.noteLateText(line, late)
		}
	}
	switch {
	case bad == nil && !table.OpensNote(line.Text):
	case !c.InOrder:
		err = table.ErrLater
	case bad != nil || p.afterGap:
		if err = p.endsAt(c, line); err == nil && bad != nil {
			err = p.refuseLine(line, bad)
		}
	}
	if err != nil {
		return values, nil, err
	}
	for _, label := range labels {
		b.labels = append(b.labels, []byte(label))
	}
	b.labels = append(b.labels, make([][]byte, b.labelCount-len(labels))...)
	return append(values, row...), line.Text, nil
}

func (p *parser) refuseLine(line table.Line, bad *table.LineError) error {
	switch {
	case p.format.HasCommentMark(line.Text):
		bad.Err.Message += "; if this line is a comment, set `comment`"
	case p.delivered == 0 && p.format.Count < 0:
		bad.Err.Message += "; if this line is not a row, set `header` or `skip`"
	}
	return line.Locate(bad)
}

// accept counts the rows of the next batch, and passes them to the footer. It refuses any rows past the number that
// word2vec's first line has promised.
func (p *parser) accept(b *Batch) (err error) {
	if room := p.format.Count - p.delivered; p.format.Count >= 0 && p.options.Lines.Range == nil && b.Rows > room {
		err = p.locate(b.Line(room), fault.New(fault.Format,
			"the first line promises %d rows, but there are more; correct it, or set `skip` to 1", p.format.Count))
		b = new(b.slice(0, room))
		b.marked = -1
	}
	if p.afterGap = b.gapBefore == b.Rows+1 || p.afterGap && b.Rows == 0; b.Rows > 0 {
		p.delivered, p.lastLine = p.delivered+b.Rows, b.Line(b.Rows-1)
	}
	for column, refusal := range b.lateText {
		p.lateText[column] = cmp.Or(p.lateText[column], refusal)
	}
	p.watch(b)
	return err
}

// checkEnd gives the error that ends the rows, or a refusal if they have ended too early.
func (p *parser) checkEnd(err error) error {
	if !errors.Is(err, io.EOF) || p.options.Lines.Range != nil || p.delivered >= p.format.Count {
		return err
	}
	return p.locate(max(p.lastLine, 1), fault.New(fault.Format, "the first line promises %d rows, but the file ends "+
		"after %d; it may be cut off: fetch it again, or set `skip` to 1", p.format.Count, p.delivered))
}

func (p *parser) locate(line int, e *fault.Error) error {
	e.Path, e.Line = p.options.Lines.Path, line
	return e
}
