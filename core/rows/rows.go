// Package rows reads tables of numbers, working out their layout from the head of the file. What it cannot read with
// confidence it refuses. It also reads the sparse formats libsvm and MultiSlot.
//
// For those who read the source: rows.go has the Reader, and layout.go connects it to the inference in
// core/internal/table. parser.go fills the batches of batch.go, with the fast path in scan.go, and footer.go holds back
// the rows that may be totals. The summary files compute statistics. libsvm.go and slots.go share sparse_tokens.go.
package rows

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/lines"
)

// Options override parts of the layout. The zero value infers all of it.
type Options struct {
	Lines   lines.Options
	Bits    int      // 32 or 64; 0 means 64
	Sep     string   // " " means runs of spaces and tabs
	Decimal byte     // '.' or ','
	Header  *bool    // whether a line of names comes before the rows
	Skip    *int     // lines to drop from the top, in place of looking for titles
	Footer  *int     // rows to drop from the end, in place of looking for a row of totals
	Comment *string  // what begins a comment line; "" for none
	Label   *bool    // whether the first column is text
	Missing []string // words that mean NaN, as an empty cell does; nil for the usual ones, such as NA
	Ragged  bool     // rows may differ in width
	Quote   *bool    // whether a quote can enclose a cell; if false, it is an ordinary character
	// LabelColumns lists all the text columns, from 0. Label has the last word on the first.
	LabelColumns []int
	// Text names columns that are text beside those inferred. A position, from 1, will do for a name.
	Text []string
}

// Row is one line of a table. It shares no memory with the reader.
type Row struct {
	Labels []string // the cells of the text columns
	Values floats.Vector
	Line   int // from 1; 0 in a shard
}

// Layout is how a file is being read.
type Layout struct {
	Sep          string
	Decimal      byte
	Header       bool
	Names        []string // of the numeric columns; nil without a header
	LabelNames   []string // of the text columns; nil without a header
	LabelColumns []int    // from 0
	Width        int      // numbers in a row; the usual count if rows are ragged
	Count        int      // rows promised by word2vec's first line, else -1
	Comment      string
	Skipped      []int // lines before the first row, other than the header and count line
	// Units has the unit of each numeric column, if a line of them follows the header; else it is nil.
	Units []string
	// Doubts has a warning for each guess that could be wrong, with the option that settles it. It can grow while the
	// rows are read.
	Doubts []string
}

// Reader delivers the rows of one table. It reads nothing until first asked.
type Reader struct {
	parser   parser
	pipeline *table.Pipeline[Batch]
	rows     []Row // of the last batch, not yet given
	begun    bool  // rows have been asked for
	err      error
}

// NewReader returns a reader of src, which it never closes. For a shard, src
// must be an io.Seeker; one that cannot seek is taken for a pipe. The head of a
// pipe, and any input that proves long, is read on another goroutine, also between
// calls, so leave src alone until Close.
func NewReader(src io.Reader, o Options) (_ *Reader, err error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	r := &Reader{parser: parser{options: o, finish: (*Batch).makeRows}}
	if r.pipeline, err = table.NewPipeline(src, linereader.Options(o.Lines), o.Skip, &r.parser); err != nil {
		return nil, err
	}
	r.pipeline.Comment = *cmp.Or(o.Comment, new(""))
	return r, nil
}

func (o *Options) check() error {
	problem := ""
	switch {
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		problem = "`decimal` must be \".\" or \",\""
	case strings.ContainsAny(o.Sep, "\"\r\n0123456789.+-"):
		problem = "`sep` cannot hold a quote, a line end or part of a number"
	case o.Skip != nil && *o.Skip < 0:
		problem = "`skip` cannot be negative"
	case o.Footer != nil && *o.Footer < 0:
		problem = "`footer` cannot be negative"
	case slices.ContainsFunc(o.LabelColumns, func(column int) bool { return column < 0 }):
		problem = "`label_columns` holds a position before the first column"
	case o.Lines.Range != nil && o.Lines.Range.Start < 0:
		problem = "`start` cannot be negative"
	default:
		return number.CheckBits(cmp.Or(o.Bits, 64))
	}
	return fault.New(fault.Argument, "%s", problem)
}

// Layout returns the layout, reading the head of the file if need be.
func (r *Reader) Layout() (Layout, error) {
	if err := r.pipeline.Start(); err != nil {
		return Layout{}, err
	}
	l := cmp.Or(r.parser.revised, r.parser.format).describe()
	l.Doubts = slices.Clone(r.parser.warnings)
	return l, nil
}

// Next returns the next row, or io.EOF. An error comes after all the good rows
// before it, and every later call repeats it.
func (r *Reader) Next() (row Row, err error) {
	for len(r.rows) == 0 {
		b, err := r.nextBatch()
		if err != nil {
			return Row{}, err
		}
		r.rows = b.rows[:b.Rows]
	}
	row, r.rows[0] = r.rows[0], Row{}
	r.rows = r.rows[1:]
	return row, nil
}

// Batches gives all the rows to use, in order and one batch at a time. It parses on every core, and gives the same
// rows and the same error as Next. Call it in place of Next.
func (r *Reader) Batches(use func(*Batch) error) error { return r.batches(func(*Batch) {}, use) }

// batches also calls finish on each batch as soon as it is parsed, on several goroutines at once. A batch that was
// parsed ahead may be dropped after that, so finish must have no other effect.
func (r *Reader) batches(finish func(*Batch), use func(*Batch) error) error {
	if r.parser.options.Ragged {
		return fault.New(fault.Argument, "all rows must have one width for this; leave out `ragged`")
	} else if r.begun {
		return fault.New(fault.Argument, "the rows have been read already")
	}
	r.parser.finish, r.pipeline.EveryCore = finish, true
	defer func() { r.parser.footer, r.err = footer{}, io.EOF }()
	for {
		b, err := r.nextBatch()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = use(b)
		}
		if err != nil {
			return err
		}
	}
}

func (r *Reader) nextBatch() (*Batch, error) {
	r.begun = true
	for p := &r.parser; ; {
		if b := p.release(); b != nil {
			return b, nil
		} else if r.err = cmp.Or(r.err, p.detach()); r.err != nil {
			return nil, r.err
		}
		b, err := r.pipeline.Next()
		if err == nil {
			err = p.accept(b)
		}
		if err != nil {
			r.err = p.settle(p.checkEnd(err), r.pipeline)
		}
	}
}

// Close stops reading and releases the buffers. It does not wait for a read that is blocked, but the source is not read
// again after that. Next then returns io.EOF.
func (r *Reader) Close() {
	r.pipeline.Close()
	r.rows, r.parser.footer, r.begun, r.err = nil, footer{}, true, cmp.Or(r.err, io.EOF)
}
