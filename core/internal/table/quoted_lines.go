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

// MaxRowLines keeps a stray quote from drawing the rest of the file into memory.
const MaxRowLines = 10000

// OpenQuote returns the error for a line that ends inside a quoted cell, or nil.
func (t *Table) OpenQuote(line []byte) *LineError {
	if t.quotes() == literal || bytes.IndexByte(line, '"') < 0 || t.HasCommentMark(line) || t.IsTooWide(line) {
		return nil
	}
	if _, open, _ := t.cutCells(line, nil, t.quoting); open >= 0 {
		return neverClosed(open)
	}
	return nil
}

// Join adds lines from next to l until its quotes are closed. If the quote proves to be a stray one, it returns l as it
// was, with the lines that it has taken and that the caller must put back.
func (t *Table) Join(l Line, o *lines.Options, next func() (Line, error)) (joined Line, unused []Line, err error) {
	open := t.OpenQuote(l.Text)
	if open == nil {
		return l, nil, nil
	}
	l.Text = bytes.Clone(l.Text)
	joined, stray := l, t.mayBeStray(l.Text, open.At)
	allRows := stray && t.isRowOfLiteralQuotes(l.Text)
	for count, limit := 0, cmp.Or(o.MaxLine, lines.DefaultMaxLine); ; count++ {
		part, err := next()
		if stray && err == nil {
			part.Text = bytes.Clone(part.Text)
			unused, allRows = append(unused, part), allRows && (len(part.Text) == 0 || t.isRowOfLiteralQuotes(part.Text))
		}
		tooLong, tooMany := len(joined.Text)+len(part.Text) >= limit, count == MaxRowLines
		switch {
		case stray && (errors.Is(err, io.EOF) || allRows && (tooLong || tooMany)):
			return l, unused, nil
		case errors.Is(err, io.EOF):
			return l, nil, l.Place(open)
		case err != nil:
			return l, nil, err
		case tooLong:
			return l, nil, l.Place(ErrorAt(open.At, fault.Limit,
				"this quote is still open after %d bytes; close it, raise `max_line`, or set `quote` to false", limit))
		case tooMany && !t.keepsBlanks:
			return l, nil, l.Place(ErrorAt(open.At, fault.Limit,
				"this quote is still open after %d lines; close it, or set `quote` to false", MaxRowLines))
		case tooMany:
			stray, unused = false, nil
		}
		if part.Break == t.newline {
			part.Break = "\n"
		}
		joined.Text = append(append(joined.Text, part.Break...), part.Text...)
		end := closingQuote(part.Text, t.quoting)
		if end < 0 {
			continue
		}
		joined.more = append(joined.more, continuation{len(joined.Text) - len(part.Text), part.Mark})
		_, endsCell := t.endsCell(part.Text, end+1)
		switch {
		case endsCell && t.OpenQuote(slices.Concat([]byte(`"`), part.Text[end:])) != nil:
		case stray && (!endsCell || allRows && !t.isAllQuoted(joined.Text)):
			return l, unused, nil
		case !endsCell:
			return l, nil, part.Place(ErrorAt(end+1, fault.Format, "text follows the quote that closes a cell of the "+
				"row from line %d; close that row's quote, write a quote inside a quoted cell twice, "+
				"or set `quote` to false", l.Number))
		case t.fitsUnquoted(l.Text) && t.fitsUnquoted(part.Text): // as between two ditto marks
			return l, nil, l.Refuse("a quote here may begin a cell of %d lines, or each line may be a row; "+
				"set `quote` to true or false to say which", count+2)
		default:
			return joined, nil, nil
		}
	}
}

func (t *Table) isAllQuoted(line []byte) bool {
	cells, _ := t.split(line)
	return countIf(cells, isQuoted) == len(cells)
}

// fitsUnquoted reports whether a line would be a row of numbers without its quotes, once the columns are known.
func (t *Table) fitsUnquoted(line []byte) bool {
	if t.Width() == 0 || t.keepsBlanks || t.strictQuotes {
		return false
	}
	_, values, bad := Read[float64](t, bytes.ReplaceAll(line, []byte(`"`), []byte("'")))
	return bad == nil && len(values) > 0
}

// findBackslashes takes a backslash for an escape inside quotes, if fewer lines then have an error.
func findBackslashes(d draft) draft {
	if d.quotes() != doubled || !d.mentions(`\"`) {
		return d
	}
	rival := d
	rival.quoting = backslashed
	if rival = rival.cutAt(d.Sep); rival.withJoinedLines().flaws() < d.withJoinedLines().flaws() {
		return rival
	}
	return d
}

// flaws counts the lines that cannot be cut, or that have a quote in a cell which is not quoted.
func (d draft) flaws() int {
	return len(d.unfinished) + countIf(d.head, func(s sample) bool {
		cells, _, bad := d.cutCells(s.Text, nil, d.quotes())
		return bad != nil ||
			slices.ContainsFunc(cells, func(c cell) bool { return !c.quoted && bytes.IndexByte(c.text, '"') >= 0 })
	})
}

func joinQuotedLines(d draft) (draft, error) {
	joined := d.withJoinedLines()
	d.usualCells, _, _ = joined.commonWidth()
	if d.Sep == "\t" && d.mentions(`"`) { // the width shows which quotes are stray ones
		joined = d.cutAt(d.Sep).withJoinedLines()
	}
	joined.usualCells = d.usualCells
	if len(joined.head) > 1 && !d.keepsBlanks && d.options.Lines.Delimiter == "" {
		joined.newline = joined.head[1].Break
	}
	if len(joined.rows) == 0 {
		return joined, joined.openQuote
	}
	return joined, nil
}

// withJoinedLines makes one sample of the lines that a quoted cell spans.
func (d draft) withJoinedLines() draft {
	head, at := slices.Clone(d.head[:d.first]), d.first
	next := func() (Line, error) {
		if at == len(d.source) {
			return Line{}, io.EOF
		}
		at++
		return d.source[at-1], nil
	}
	for at < len(d.source) {
		start := at
		at++
		joined, unused, err := d.Join(d.head[start].Line, &d.options.Lines, next)
		if err != nil {
			d.unfinished, d.openQuote = d.source[start:], err
			break
		}
		if at -= len(unused); joined.more == nil {
			head = append(head, d.head[start])
		} else {
			head = append(head, d.cut(joined))
		}
	}
	d.head = head
	return d.from(d.first)
}
