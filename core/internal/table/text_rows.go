package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Value is a cell of a table of text.
type Value struct {
	Text     string
	Number   float64
	IsNumber bool
}

// textBatch holds the cells of some rows, one row after another.
type textBatch struct {
	values    []Value
	ends      []int // of each row in values
	bad       error // of a line above all the rows
	gapBefore int   // which row, from 1, would follow the last blank line
	cells     []cell
}

// TextReader reads a table of text. It is the Format of its own pipeline.
type TextReader struct {
	options  TextOptions
	pipeline *Pipeline[textBatch]
	found    *Result // nil until the head has been read
	batch    textBatch
	given    int   // the index in the batch's values of the next row
	afterGap bool  // a blank line has come since the last row
	stop     error // with which OnError has ended the read
}

// NewTextReader reads nothing yet, and never closes src.
func NewTextReader(src io.Reader, o TextOptions) (r *TextReader, err error) {
	r = &TextReader{options: o}
	if r.pipeline, err = NewPipeline(src, o.Lines, o.Skip, r); err == nil {
		r.pipeline.KeepsGoing, r.pipeline.Comment = o.OnError != nil, *cmp.Or(o.Comment, new(""))
	}
	return r, err
}

// Layout reads the head, if that has not been done.
func (r *TextReader) Layout() (*Result, error) {
	err := r.pipeline.Start()
	return r.found, err
}

// Next returns a row that is valid until the next call, though the text in it may be kept.
func (r *TextReader) Next() ([]Value, error) {
	for r.stop == nil && (r.batch.bad != nil || len(r.batch.ends) == 0) {
		if bad := r.batch.bad; bad != nil {
			r.batch.bad = nil
			r.stop = cmp.Or(r.options.OnError(bad), r.stop)
			continue
		}
		b, err := r.pipeline.Next()
		if err != nil {
			return nil, err
		}
		r.batch, r.given, r.afterGap = *b, 0, b.gapBefore == len(b.ends)+1 || r.afterGap && len(b.ends) == 0
	}
	if r.stop != nil {
		return nil, r.stop
	}
	row := r.batch.values[r.given:r.batch.ends[0]]
	r.given, r.batch.ends = r.batch.ends[0], r.batch.ends[1:]
	return row, nil
}

// Close is as for a Pipeline.
func (r *TextReader) Close() {
	r.pipeline.Close()
	r.batch = textBatch{}
}

const textHeadRows = 100

// Infer implements Format.
func (r *TextReader) Infer(head []Line, ended bool) (Result, error) {
	if r.found != nil {
		return *r.found, nil // a pipe keeps the layout that its first rows were given under
	}
	// The first rows show all of the layout, except a decimal mark that first appears later. Inferring from the whole
	// head would parse a small file twice, so that is done only if the first rows are not enough.
	short := 0
	for rows := 0; short < len(head) && rows < textHeadRows; short++ {
		if text := head[short].Text; !mayBeComment(text, r.pipeline.Comment) {
			rows++
		}
	}
	found, err := inferText(head[:short], ended && short == len(head), r.options)
	hasMark := func(l Line) bool { return bytes.ContainsAny(l.Text, strings.ReplaceAll(`.,"`, found.Sep, "")) }
	markComesLate := found.decimalUnsure && slices.ContainsFunc(head[short:], hasMark)
	if short < len(head) && (err != nil || !found.HasRows || markComesLate) {
		return inferText(head, ended, r.options)
	}
	found.Settled = found.Settled || short < len(head)
	return found, err
}

// Adopt implements Format.
func (r *TextReader) Adopt(found *Result, _ []Line) error {
	r.found = cmp.Or(r.found, found)
	return nil
}

// Expects implements Format.
func (r *TextReader) Expects([]byte) bool { return true }

// Parse implements Format.
func (r *TextReader) Parse(c *Cursor, b *textBatch) error {
	clear(b.values)
	b.values, b.ends, b.gapBefore, b.bad = b.values[:0], b.ends[:0], 0, nil
	for t, most := &r.found.Table, math.MaxInt; len(b.values) < most && c.Next(); {
		if c.InOrder {
			most = 256 // nothing is gained by parsing far ahead on this goroutine
		}
		text, at, end, _ := c.Padded()
		if t.isOtherLine(text[at:end]) {
			continue
		}
		mayBeWhole := (at < end || c.Line().Err == nil) && bytes.Count(text[at:end], []byte(`"`))%2 == 0
		if mayBeWhole && r.addRow(b, bytes.Clone(text[at:end]), false) == nil {
			continue
		}
		if err := r.parseUnusual(c, b); err != nil {
			return err
		}
	}
	return nil
}

// parseUnusual reads a line that is not a whole row by itself: it begins a cell of several lines, or is a comment, a
// footer or an error.
func (r *TextReader) parseUnusual(c *Cursor, b *textBatch) error {
	t := &r.found.Table
	line, err := c.Row(t, &r.options.Lines)
	if err = cmp.Or(line.Err, err); err == nil {
		if line.more == nil { // else Join has made a copy
			line.Text = bytes.Clone(line.Text)
		}
		bad := r.addRow(b, line.Text, true)
		if bad == nil {
			return nil
		}
		switch asNumbers := new(t.asNumbers().Table); {
		case asNumbers.Text == nil || asNumbers.beginsWithTag(line.Text) && len(b.cells) == len(t.Text):
		case asNumbers.Ignores(line.Text) || asNumbers.RepeatsTitle(line.Text):
			return nil
		case !c.InOrder:
			return ErrLater
		case r.beginsNotes(c, asNumbers, line.Text):
			r.found.Warnings = append(r.found.Warnings, FooterWarning(line))
			return io.EOF
		}
		err = line.Locate(bad)
	}
	// An error of the input itself, such as a failed read, has no line to leave out.
	if failure, ok := errors.AsType[*fault.Error](err); ok && c.InOrder && r.options.OnError != nil &&
		!errors.Is(r.pipeline.end, failure) {
		b.bad = err
		return nil
	}
	return err
}

// beginsNotes reports whether a bad line begins notes that end the file. Unless it opens as a note does, with a word
// such as "Source:", it counts as a damaged row if OnError is set, or if a whole row follows it.
func (r *TextReader) beginsNotes(c *Cursor, asNumbers *Table, line []byte) bool {
	saysSo := noteOpening().Match(line)
	if !saysSo && r.options.OnError != nil || !asNumbers.beginsFooter(line, r.afterGap) ||
		!c.onlyNotesFollow(asNumbers) {
		return false
	}
	// The cursor now holds the rest of the file.
	return saysSo || !slices.ContainsFunc(c.held, func(l Line) bool {
		s := asNumbers.cut(l)
		return countIf(s.cells, isFilled) == len(asNumbers.Text) && !s.isProse()
	})
}

// isOtherLine reports whether a line is a comment, or the top of a second file that was joined to the first.
func (t *Table) isOtherLine(line []byte) bool {
	return t.HasCommentMark(line) || t.repeatsHeader(line) || len(t.above) > 0 && len(t.Text) > 1 &&
		slices.Contains(t.above, textOf(bytes.TrimPrefix(line, []byte(byteOrderMark))))
}

// textOf shares the memory of its argument.
func textOf(s []byte) string { return unsafe.String(unsafe.SliceData(s), len(s)) }

var unjoined = new(LineError)

// addRow adds the cells of a line to the batch, unless they are all blank. They are parts of the line, which must
// never change again. A quote may be left open only in a line that has been through Join.
func (r *TextReader) addRow(b *textBatch, line []byte, joined bool) (bad *LineError) {
	t, open := &r.found.Table, 0
	line = bytes.TrimPrefix(line, []byte(byteOrderMark))
	if b.cells, open, bad = t.splitInto(line, b.cells); open >= 0 && !joined {
		return unjoined
	} else if bad != nil {
		return bad
	} else if !slices.ContainsFunc(b.cells, isUsed) {
		b.gapBefore = len(b.ends) + 1
		return nil
	}
	cells, width := b.cells, len(t.Text)
	// Separators that end a line add no cells, unless the row is a list of any length.
	for len(cells) > width && !isUsed(cells[len(cells)-1]) && (t.Header || !t.Ragged) {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > r.options.MaxCells {
		return errorAt(0, fault.Limit, "the row has more than the %d cells that can be held at once; "+
			"check the option `sep`", r.options.MaxCells)
	} else if !t.Ragged && (len(cells) < width || len(cells) > width+t.padding) {
		return t.wrongTextWidth(line, cells)
	}
	values, escaped := b.values, !r.options.Raw && bytes.IndexByte(line, '\'') >= 0
	for i, c := range cells {
		var v Value
		if v.IsNumber = !t.IsText(i); v.IsNumber {
			if v.Number, bad = t.number(line, c, i, false); bad != nil {
				return bad
			}
		} else if v.Text = textOf(c.text); escaped {
			v.Text = UnescapeFormula(v.Text)
		}
		values = append(values, v)
	}
	b.values, b.ends = values, append(b.ends, len(values))
	return nil
}

func (t *Table) wrongTextWidth(line []byte, cells []cell) *LineError {
	model, at, width := "the header", len(line), len(t.Text)
	if !t.Header {
		model = "the first row"
	}
	fix := "set `ragged` to allow that, or `skip` if a title was taken for " + model
	if len(cells) > width {
		at, fix = cells[width].at, fmt.Sprintf("quote a cell that holds %s, or %s", fault.Quote(t.Sep), fix)
	}
	if bytes.HasPrefix(line, []byte("#")) {
		fix = "if it is a comment, set `comment` to \"#\""
	}
	return errorAt(at, fault.Format, "the row has %s, but %s has %d; %s",
		textutil.Counted(int64(len(cells)), "cell"), model, width, fix)
}
