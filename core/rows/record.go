package rows

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
)

// record is a line, or the lines that a quoted cell joins.
type record struct {
	text []byte
	line int
	mark lines.Mark
	more []continuation
}

type continuation struct {
	at   int // index in the record's text
	mark lines.Mark
}

// flaw is an error that knows its index in a record but not its place in the file.
type flaw struct {
	err      *fault.Error
	at       int
	unclosed bool // the line ends inside a quoted cell
}

func flawAt(at int, code fault.Code, format string, args ...any) *flaw {
	return &flaw{err: fault.New(code, format, args...), at: at}
}

func (rec record) place(f *flaw) *fault.Error {
	for _, c := range slices.Backward(rec.more) {
		if f.at >= c.at {
			return c.mark.Place(f.err, rec.text[c.at:], f.at-c.at)
		}
	}
	return rec.mark.Place(f.err, rec.text, f.at)
}

func (rec record) refuse(format string, args ...any) error {
	return rec.place(flawAt(0, fault.Format, format, args...))
}

// record gives the next line, whose text is valid until the next call.
func (r *parser) record() (record, error) {
	switch {
	case len(r.held) > 0:
		rec := r.held[0]
		r.held[0] = record{}
		r.held = r.held[1:]
		return rec, nil
	case r.afterHeld != nil:
		return record{}, r.afterHeld
	case r.pending != nil:
		return r.receive(<-r.pending)
	}
	rec, err := readRecord(r.lines)
	if errors.Is(err, io.EOF) && r.moreLines != nil {
		block, err := r.moreLines()
		if err != nil {
			return record{}, err
		}
		r.lines = block
		return r.record()
	}
	return rec, err
}

func readRecord(source *lines.Reader) (record, error) {
	text, err := source.Next()
	if err != nil {
		return record{}, err
	}
	return record{text: text, line: source.Line(), mark: source.Mark()}, nil
}

// maxRowLines keeps a stray quote from drawing the rest of the file into memory.
const maxRowLines = 10000

// openQuote gives the flaw of a line that ends inside a quoted cell, or nil.
func (t *table) openQuote(line []byte) *flaw {
	if t.Sep == spaces || bytes.IndexByte(line, '"') < 0 {
		return nil
	}
	if _, bad := t.split(line); bad != nil && bad.unclosed && !t.hasCommentMark(line) {
		return bad
	}
	return nil
}

// join adds lines from next to rec until its quotes are closed.
func (t *table) join(rec record, o *lines.Options, next func() (record, error)) (record, error) {
	open := t.openQuote(rec.text)
	if open == nil {
		return rec, nil
	}
	rec.text = bytes.Clone(rec.text)
	for limit := cmp.Or(o.MaxLine, lines.DefaultMaxLine); ; {
		part, err := next()
		switch {
		case errors.Is(err, io.EOF):
			return rec, rec.place(open)
		case err != nil:
			return rec, err
		case len(rec.more) == maxRowLines:
			return rec, rec.place(flawAt(open.at, fault.Limit, "this quote is still open after %d lines; close it", maxRowLines))
		case len(rec.text)+len(part.text) >= limit:
			return rec, rec.place(flawAt(open.at, fault.Limit, "this quote is still open after %d bytes; close it, or raise `max_line`", limit))
		}
		rec.text = append(rec.text, cmp.Or(o.Delimiter, "\n")...)
		rec.more = append(rec.more, continuation{len(rec.text), part.mark})
		rec.text = append(rec.text, part.text...)
		if t.openQuote(append([]byte{'"'}, part.text...)) == nil {
			return rec, nil
		}
	}
}

const spansInShard = "this quoted cell runs past the end of its line, where a shard may begin; read the file without `start` and `stop`"

func (r *parser) completeRow(rec record) (record, error) {
	t := r.table
	if r.options.Lines.Range != nil {
		if open := t.openQuote(rec.text); open != nil {
			return rec, rec.place(flawAt(open.at, fault.Format, spansInShard))
		}
	}
	rec, err := t.join(rec, &r.options.Lines, r.record)
	if err != nil || rec.more == nil {
		return rec, err
	}
	// Two stray quotes, such as ditto marks, would swallow the rows between them.
	first, last := rec.text[:rec.more[0].at], rec.text[rec.more[len(rec.more)-1].at:]
	if t.fitsUnquoted(bytes.TrimSuffix(first, []byte(cmp.Or(r.options.Lines.Delimiter, "\n")))) && t.fitsUnquoted(last) {
		return rec, rec.refuse("a quote here may begin a cell of %d lines, or each line may be a row; "+
			"write a cell that is one quote as four, or set `sep` to \" \" if tabs separate the cells", len(rec.more)+1)
	}
	return rec, nil
}

func (t *table) fitsUnquoted(line []byte) bool {
	row, bad := t.parse(bytes.ReplaceAll(line, []byte(`"`), []byte("'")))
	return bad == nil && len(row.Values.F64)+len(row.Values.F32) > 0
}
