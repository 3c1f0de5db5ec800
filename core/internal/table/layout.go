// Package table reads tables of numbers and of text for the packages rows and records, and has the rules that a writer
// must share with a reader.
//
// [Infer] works out a table's layout (its separator, header, text columns and so on) from the head of its file. It
// reads nothing and waits for nothing: the same lines and options always give the same result. A [Pipeline] then turns
// the input into batches of rows.
//
//   - rules.go lists the stages of inference in order, and layout.go has the draft that they work on.
//   - The stages are in separator.go, quoted_lines.go, quoted_text.go, columns.go, tally.go, titles.go, header.go,
//     units.go, embeddings.go, decimal.go and other_formats.go, and end with refusals.go and warnings.go.
//   - table.go is the result. cells.go splits a line by it, and read.go reads a row. spelling.go classifies single
//     cells.
//   - other_lines.go, footer.go and totals.go recognise the lines that are not rows.
//   - head.go, pipeline.go and cursor.go read the input.
//   - text.go, text_header.go and text_rows.go adapt all this to a table that need hold no number.
//   - write.go formats cells, and advice.go words the fixes in errors.
package table

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sennit/sennit/core/internal/linereader"
)

// Options override parts of the layout. They mean what those of package rows do.
type Options struct {
	Lines        linereader.Options
	Sep          string
	Decimal      byte
	Header       *bool
	Skip         *int
	Comment      *string
	Label        *bool
	Missing      []string
	Ragged       bool
	Quote        *bool
	LabelColumns []int
	Text         []string
}

func (o *Options) fixesLabels() bool { return o.Label != nil || o.LabelColumns != nil }

// Result is what the head of a file shows.
type Result struct {
	Table
	FirstRow int      // the number of the first line that is left to the reader of rows
	HasRows  bool     // a whole row begins there
	Skipped  []int    // the lines above it, other than the header, the units and the count line
	Warnings []string // a warning for each guess that could be wrong
	Spanning *Line    // the first row with a quoted cell that spans lines, if there is one
	// Settled says that more lines are unlikely to change the layout, so that a slow input need not be waited for.
	Settled bool
}

// Infer works out the layout of a table from its first lines. ended says that no more follow.
func Infer(head []Line, ended bool, o Options) (Result, error) {
	d := newDraft(head, ended, &o)
	err := d.checkWidths()
	if err == nil {
		d, err = apply(rules, d)
	}
	return d.result(), err
}

func (d draft) checkWidths() error {
	for _, l := range d.source {
		if err := l.checkWidth(cmp.Or(d.Sep, SeparatorHint(d.source[0].Text))); err != nil {
			return err
		}
	}
	return nil
}

func apply(rules []rule, d draft) (draft, error) {
	for _, r := range rules {
		if r.needsRows && len(d.rows) == 0 {
			continue
		}
		next, err := r.apply(d)
		if err != nil {
			return draft{}, err
		}
		d = next
	}
	return d, nil
}

// draft is a candidate layout. It is passed by value, and its slices are never written to once they are in it,
// so a rule can try a change and drop it.
type draft struct {
	Table
	options *Options
	source  []Line
	ended   bool

	head            []sample // the source, as this candidate cuts it
	first           int      // index in head of the first line not yet accounted for
	rows            []sample // the lines from there on that hold a number
	unfinished      []Line   // the lines after head, from a quote that none of them closes
	quoteErr        error    // why they are unfinished
	skipped         []int
	warnings        []string
	topLine         int // the number of the header's line, or else of the first row's
	unitsLine       int
	unitsMayBeRow   bool // that line would suit a table of text as a row
	namesAreComment bool
	hinted          bool    // a "sep=" line gave the separator
	pointsAmbiguous bool    // every point could also separate thousands
	fixed           []bool  // by column: the options or the count line say whether it is text
	tallies         []tally // by column
}

// sample is a line of the head with its cells.
type sample struct {
	Line
	cells      []cell
	numeric    bool // some cell is a number
	hadComment bool // a comment was taken off its end
}

func newDraft(head []Line, ended bool, o *Options) draft {
	d := draft{options: o, source: head, ended: ended}
	d.Table = Table{Sep: o.Sep, Decimal: '.', Count: -1, Comment: "#", Ragged: o.Ragged}
	d.Missing = slices.Clone(o.Missing)
	if o.Missing == nil {
		d.Missing = []string{"NA", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL"}
	}
	if d.strictQuotes = o.Quote != nil; d.strictQuotes && !*o.Quote {
		d.quoting = literal
	}
	if o.Comment != nil {
		d.Comment, d.strictComment = *o.Comment, true
	}
	for o.Skip != nil && len(d.source) > 0 && d.source[0].Number <= *o.Skip {
		d.skipped, d.source = append(d.skipped, d.source[0].Number), d.source[1:]
	}
	return d
}

func (d draft) result() Result {
	r := Result{Table: d.Table, FirstRow: math.MaxInt, Skipped: d.skipped, Warnings: d.warnings, Settled: d.isSettled()}
	r.HasRows = d.first < len(d.head)
	if r.HasRows {
		r.FirstRow = d.head[d.first].Number
	} else if len(d.unfinished) > 0 {
		r.FirstRow = d.unfinished[0].Number
	}
	if at := slices.IndexFunc(d.head[d.first:], func(s sample) bool { return s.more != nil }); at >= 0 {
		r.Spanning = new(d.head[d.first+at].Line)
	}
	return r
}

func (d draft) isSettled() bool {
	switch {
	case len(d.rows) == 0 || d.pointsAmbiguous && d.Sep != "," || len(d.head) == 1 && d.head[0].more != nil:
		return false
	case len(d.rows) > 2:
		return true
	case slices.ContainsFunc(d.rows, func(s sample) bool { return !d.Fits(s.Text) }):
		return false
	case len(d.rows) == 2 || d.Header || d.Count >= 0 || d.options.Header != nil:
		return true
	}
	only := d.rows[0]
	mayBeTitle := d.IsText(0) && d.Width() == 1 && !d.options.fixesLabels()
	return !mayBeTitle && !countLine().Match(only.Text) && !d.holdsYears(only)
}

// cut splits a line into cells, and removes a comment that follows a number. It ignores errors, which the reader
// of rows reports later.
func (t *Table) cut(l Line) sample {
	s := sample{Line: l}
	s.Text = t.withoutByteOrderMark(s.Text)
	if before, found := t.beforeComment(s.Text); found {
		cells, _ := t.split(before)
		if t.Sep != Spaces && len(cells) > 0 {
			cells = cells[len(cells)-1:]
		}
		s.hadComment = countNumeric(cells) > 0
		if s.hadComment {
			s.Text = before
		}
	}
	s.cells, _ = t.split(s.Text)
	s.numeric = slices.ContainsFunc(s.cells, func(c cell) bool { return isNumeric(c.text) })
	return s
}

// cutAt returns the candidate layout that uses this separator. Lines that a quoted cell spans are not yet
// joined.
func (d draft) cutAt(sep string) draft {
	d.Sep, d.head = sep, make([]sample, len(d.source))
	for i, l := range d.source {
		d.head[i] = d.cut(l)
	}
	return d.from(d.first)
}

// from gives the candidate whose rows begin at an index of the head.
func (d draft) from(first int) draft {
	var plain, marked []sample
	tagsFrom := d.lastUnmarked() + 1
	for i := first; i < len(d.head); i++ {
		switch s := d.head[i]; {
		case !s.numeric || d.repeatsHeader(s.Text):
		case !d.HasCommentMark(s.Text) || d.IsMissing(s.cells[0].text):
			if len(plain) == i-first { // most heads are all rows, and need no copy
				plain = d.head[first : i+1 : i+1]
			} else {
				plain = append(slices.Grow(plain, len(d.head)-i), s)
			}
		case d.strictComment:
		case len(s.cells) > 2 && countNumeric(s.cells) == len(s.cells)-1,
			i >= tagsFrom && d.Sep != Spaces && !bytes.HasPrefix(s.cells[0].text, []byte(d.Comment+" ")):
			marked = append(marked, s)
		}
	}
	d.first, d.rows = first, plain
	if len(plain) == 0 {
		d.rows = marked
	}
	return d
}

// lastUnmarked finds the last line with text and no comment mark. Where only marked
// lines follow, they may be rows that begin with a hashtag or a colour.
func (d draft) lastUnmarked() int {
	for i, rec := range slices.Backward(d.head) {
		if !d.HasCommentMark(rec.Text) && !d.isGap(rec) {
			return i
		}
	}
	return -1
}

// skipTo passes over the lines before an index of the head.
func (d draft) skipTo(end int) draft {
	if end == d.first {
		return d
	}
	d.skipped, d.above = slices.Clone(d.skipped), slices.Clone(d.above)
	for _, s := range d.head[d.first:end] {
		d.skipped = append(d.skipped, s.Number)
		if !d.Ignores(s.Text) {
			d.above = append(d.above, string(s.Text))
		}
	}
	return d.from(end)
}

func (d draft) withWarning(format string, args ...any) draft {
	d.warnings = append(slices.Clip(d.warnings), fmt.Sprintf(format, args...))
	return d
}
