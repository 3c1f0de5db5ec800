package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
)

// MaxRowLines keeps a stray quote from drawing the rest of the file into memory.
const MaxRowLines = 10000

// maxTextRowLines is the same for a table of text, whose cells may be whole documents.
const maxTextRowLines = 1_000_000

// openQuote gives the index of the quote of a cell that a line does not close, or -1.
func (t *Table) openQuote(line []byte) int {
	if t.quotes() == literal || bytes.IndexByte(line, '"') < 0 || t.HasCommentMark(line) || t.IsTooWide(line) {
		return -1
	}
	var room [16]cell
	_, open, _ := t.cutCells(line, room[:], t.quoting)
	return open
}

// Join adds lines from next to l until its quotes are closed. After an error, or if the quote proves to be a stray one,
// it returns l as it was, with the count of lines that it has taken and that the caller must put back.
func (t *Table) Join(l Line, o *linereader.Options, next func() (Line, error)) (joined Line, unused int, err error) {
	open := t.openQuote(l.Text)
	if open < 0 {
		return l, 0, nil
	}
	joined, stray := l, t.mayBeStray(l.Text, open)
	joined.Text = slices.Clip(l.Text)
	allRows := stray && t.isRowOfLiteralQuotes(l.Text)
	maxBytes, maxLines := cmp.Or(o.MaxLine, linereader.DefaultMaxLine), MaxRowLines
	if t.exact {
		maxLines = maxTextRowLines
	}
	for count, room := 1, t.mostSpanningCells(); ; count++ {
		part, err := next()
		allRows = allRows && (len(part.Text) == 0 || t.isRowOfLiteralQuotes(part.Text))
		switch tooLong := len(joined.Text)+len(part.Text) >= maxBytes; {
		case errors.Is(err, io.EOF) && stray && (allRows || !errors.Is(err, errHeadEnds)):
			return l, count - 1, nil
		case errors.Is(err, io.EOF):
			return l, count - 1, l.Locate(neverClosed(open))
		case err != nil:
			return l, count - 1, err
		case part.Err != nil && stray:
			return l, count, nil
		case part.Err != nil:
			return l, count, l.Refuse("a quoted cell that begins here runs into a line that cannot be read")
		case allRows && (tooLong || count > MaxRowLines):
			return l, count, nil
		case tooLong:
			return l, count, l.Locate(errorAt(open, fault.Limit,
				"this quote is still open after %d bytes; close it, raise `max_line`, or set `quote` to false",
				maxBytes))
		case count > maxLines:
			return l, count, l.Locate(errorAt(open, fault.Limit,
				"this quote is still open after %d lines; close it, or set `quote` to false", maxLines))
		}
		if part.Break == t.newline && t.newline != "" {
			part.Break = "\n"
		}
		joined.Text = slices.Grow(joined.Text, len(part.Break)+len(part.Text))
		joined.Text = append(append(joined.Text, part.Break...), part.Text...)
		end := closingQuote(part.Text, t.quoting)
		if end < 0 {
			continue
		}
		joined.more = append(joined.more, continuation{len(joined.Text) - len(part.Text), part.Mark})
		_, endsCell := t.endsCell(part.Text, end+1)
		switch {
		case endsCell && bytes.IndexByte(part.Text[end+1:], '"') >= 0 &&
			t.openQuote(slices.Concat([]byte(`"`), part.Text[end:])) >= 0:
			if room--; room == 0 && stray {
				return l, count, nil
			} else if room == 0 {
				return l, count, l.Locate(errorAt(open, fault.Format, "the quotes from here on join lines into more "+
					"cells than a row has; close this one, or set `quote` to false"))
			}
		case stray && (!endsCell || allRows && !t.isAllQuoted(joined.Text)):
			return l, count, nil
		case !endsCell:
			return l, count, part.Locate(errorAt(end+1, fault.Format, "text follows the quote that closes a cell "+
				"of the row from line %d; close that row's quote, write a quote inside a quoted cell twice, "+
				"or set `quote` to false", l.Number))
		case t.fitsUnquoted(l.Text) && t.fitsUnquoted(part.Text): // as between two ditto marks
			return l, count, l.Refuse("a quote here may begin a cell of %d lines, or each line may be a row; "+
				"set `quote` to true or false to say which", count+1)
		default:
			return joined, 0, nil
		}
	}
}

// mostSpanningCells bounds the cells of one row that span lines, or gives 0 while the width is unknown. Without it,
// lines that each close one quote and open another would each be joined to all the rest.
func (t *Table) mostSpanningCells() int {
	const raggedRoom = 100
	width := max(len(t.Text)+t.padding, t.usualCells)
	if t.Ragged && width > 0 {
		return width + raggedRoom
	}
	return width
}

func (t *Table) isAllQuoted(line []byte) bool {
	cells, _ := t.split(line)
	return countIf(cells, isQuoted) == len(cells)
}

// fitsUnquoted reports whether a line would be a row of numbers without its quotes, once the columns are known.
func (t *Table) fitsUnquoted(line []byte) bool {
	if t.exact || t.strictQuotes || t.Width() == 0 {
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
		if bytes.IndexByte(s.Text, '"') < 0 {
			return false
		}
		cells, open, bad := d.cutCells(s.Text, nil, d.quotes())
		return bad != nil || open >= 0 ||
			slices.ContainsFunc(cells, func(c cell) bool { return !c.quoted && bytes.IndexByte(c.text, '"') >= 0 })
	})
}

func joinQuotedLines(d draft) (draft, error) {
	joined := d.joinQuoted()
	if len(joined.head) > 1 && joined.head[1].Break != "\n" && d.options.Lines.Delimiter == "" {
		d.newline = joined.head[1].Break
		joined = d.joinQuoted()
	}
	if len(joined.rows) == 0 {
		return joined, joined.quoteErr
	}
	return joined, nil
}

// joinQuoted joins lines twice between tabs, since it takes the table's width to tell which quotes are stray ones.
func (d draft) joinQuoted() draft {
	joined := d.withJoinedLines()
	joined.usualCells, _, _ = joined.commonWidth()
	if d.usualCells = joined.usualCells; d.Sep == "\t" && d.mentions(`"`) {
		return d.cutAt(d.Sep).withJoinedLines()
	}
	return joined
}

// errHeadEnds says that the file goes on, and may yet close a quote.
var errHeadEnds = fmt.Errorf("the head ends: %w", io.EOF)

// withJoinedLines makes one sample of the lines that a quoted cell spans.
func (d draft) withJoinedLines() draft {
	if !d.mentions(`"`) {
		return d
	}
	head, at := append(make([]sample, 0, len(d.head)), d.head[:d.first]...), d.first
	next := func() (Line, error) {
		if at == len(d.source) && !d.ended {
			return Line{}, errHeadEnds
		} else if at == len(d.source) {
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
			d.unfinished, d.quoteErr = d.source[start:], err
			break
		}
		if at -= unused; joined.more == nil {
			head = append(head, d.head[start])
		} else {
			head = append(head, d.cut(joined))
		}
	}
	d.head = head
	return d.from(d.first)
}
