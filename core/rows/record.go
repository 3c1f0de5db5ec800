package rows

import (
	"bytes"
	"errors"
	"io"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/lines"
)

// record gives the next line, whose text is valid until the next call.
func (r *parser) record() (table.Line, error) {
	switch {
	case len(r.held) > 0:
		rec := r.held[0]
		r.held[0] = table.Line{}
		r.held = r.held[1:]
		return rec, nil
	case r.afterHeld != nil:
		return table.Line{}, r.afterHeld
	case r.pending != nil:
		r.extendHead()
		return r.record()
	}
	rec, err := readRecord(r.lines)
	if errors.Is(err, io.EOF) && r.moreLines != nil {
		block, err := r.moreLines()
		if err != nil {
			return table.Line{}, err
		}
		r.lines = block
		return r.record()
	}
	return rec, err
}

func readRecord(source *lines.Reader) (table.Line, error) {
	before, text, err := source.NextWithBreak()
	if err != nil {
		return table.Line{}, err
	}
	return table.Line{Text: text, Break: before, Number: source.Line(), Mark: source.Mark()}, nil
}

const spansInShard = "this quoted cell runs past the end of its line, where a shard may begin; " +
	"read the file without `start` and `stop`"

func (r *parser) completeRow(rec table.Line) (table.Line, error) {
	if r.options.Lines.Range != nil {
		if open := r.table.OpenQuote(rec.Text); open != nil {
			return rec, rec.Place(table.ErrorAt(open.At, fault.Format, spansInShard))
		}
	}
	rec, unused, err := r.table.Join(rec, &r.options.Lines, func() (table.Line, error) {
		next, err := r.record()
		if r.inBlock && errors.Is(err, io.EOF) { // which Join would take for the end of the file
			return next, rec.Refuse("only the next block can tell whether this quote is closed")
		}
		return next, err
	})
	if unused != nil {
		r.held = append(unused, r.held...)
	}
	if err != nil {
		return rec, err
	}
	return rec, rec.CheckWidth(r.table.Sep)
}

// parseUnusual is the slow path, for a line that the scanner has declined. It reports false for a line that is
// neither a row nor an error.
func (r *parser) parseUnusual(rec table.Line, row *Row) (isRow bool, err error) {
	t := r.table
	if t.Ignores(rec.Text) {
		if !t.HasCommentMark(rec.Text) {
			r.gapBefore = r.delivered + 1
		}
		return false, nil
	}
	var bad *table.LineError
	*row, bad = t.parse(rec.Text)
	switch {
	case bad == nil && table.OpensNote(rec.Text):
		return r.classifyNote(rec)
	case bad == nil:
		return true, nil
	case t.RepeatsTitle(rec.Text):
		return false, nil
	case t.HasCommentMark(rec.Text):
		bad.Err.Message += "; if this line is a comment, set `comment`"
	case r.delivered == 0 && t.Count < 0:
		bad.Err.Message += "; if this line is not a row, set `header` or `skip`"
	}
	refusal := rec.Place(bad)
	if r.skipFooter(rec) {
		return false, io.EOF
	}
	return false, refusal
}

// classifyNote decides whether a note that parses as a row is a row, or the start of the footer.
func (r *parser) classifyNote(rec table.Line) (isRow bool, err error) {
	if r.inBlock {
		return false, rec.Refuse("only the lines around this block can tell a row from a footer")
	}
	if r.isAfterGap() && r.skipFooter(rec) {
		return false, io.EOF
	}
	return true, nil
}

func (r *parser) isAfterGap() bool { return r.gapBefore == r.delivered+1 }

// skipFooter reports whether the input is only notes from this line on. If not, it puts back what it read.
func (r *parser) skipFooter(first table.Line) bool {
	shard := r.options.Lines.Range
	if r.inBlock || r.delivered == 0 && shard == nil || !r.table.BeginsFooter(first.Text, r.isAfterGap()) {
		return false
	}
	doubt := table.FooterDoubt(first)
	var seen []table.Line
	for size := 0; len(seen) < table.MaxFooterLines && size < headBytes; {
		rec, err := r.record()
		if err != nil {
			r.afterHeld = err
			if errors.Is(err, io.EOF) {
				r.doubts.add(doubt)
				return true
			}
			break
		}
		rec.Text = bytes.Clone(rec.Text)
		seen, size = append(seen, rec), size+len(rec.Text)
		if !r.table.Ignores(rec.Text) && !r.table.ContinuesFooter(rec.Text) {
			break
		}
	}
	r.held = append(seen, r.held...)
	return false
}
