// Package rows reads tables of numbers, working out their layout from the head
// of the file. What it cannot read with confidence it refuses.
package rows

import (
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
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
	// Doubts has a sentence for each guess that could be wrong, with the option that settles it.
	// It can grow while the rows are read.
	Doubts []string
}

// Reader delivers the rows of one table. It reads nothing until first asked.
type Reader struct {
	parser
	gate  gate
	_     cpu.CacheLinePad // the worker and the caller each write for every row
	ahead lookahead
	err   error
}

// parser reads rows one after another, on whichever goroutine has it.
type parser struct {
	src       io.Reader
	options   Options
	lines     *lines.Reader
	table     *rowFormat
	layoutErr error
	held      []table.Line // of the head, not yet delivered
	afterHeld error        // what ended the head, if not its size
	delivered int
	live      bool // the source cannot seek, so a read may wait for ever
	scanner   scanner
	// inBlock says that lines ends before the input does. moreLines, if set, then gives the next block.
	inBlock   bool
	moreLines func() (*lines.Reader, error)
	pending   chan readResult // a read that the head did not wait for
	partial   *head           // the head so far, while a pipe has yet to complete it
	start     *fileStart
	doubts    *doubtList
	gapBefore int // which row, from 1, would follow the last blank line
}

// NewReader returns a reader of src, which it never closes. For a shard, src
// must be an io.Seeker; one that cannot seek is taken for a pipe. The head of a
// pipe, and any input that proves long, is read on another goroutine, also between
// calls, so leave src alone until Close.
func NewReader(src io.Reader, o Options) (*Reader, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	whole := o.Lines
	whole.Range = nil
	if _, seeks := src.(io.Seeker); !seeks && o.Lines.Range != nil {
		return nil, fault.New(fault.Argument, "`start` and `stop` need a file that can seek; read this input whole")
	}
	r := &Reader{gate: gate{src: src}}
	start := &fileStart{gate: &r.gate}
	source, err := lines.NewReader(start, whole)
	if err != nil {
		return nil, err
	}
	r.parser = parser{src: &r.gate, options: o, lines: source, start: start, doubts: new(doubtList)}
	return r, nil
}

func (o *Options) check() error {
	problem := ""
	switch {
	case o.Bits != 0 && o.Bits != 32 && o.Bits != 64:
		problem = "`bits` must be 32 or 64"
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		problem = "`decimal` must be \".\" or \",\""
	case strings.ContainsAny(o.Sep, "\"\r\n0123456789.+-"):
		problem = "`sep` cannot hold a quote, a line end or part of a number"
	case o.Skip != nil && *o.Skip < 0:
		problem = "`skip` cannot be negative"
	case slices.ContainsFunc(o.LabelColumns, func(column int) bool { return column < 0 }):
		problem = "`label_columns` holds a position before the first column"
	case o.Lines.Range != nil && o.Lines.Range.Start < 0:
		problem = "`start` cannot be negative"
	default:
		return nil
	}
	return fault.New(fault.Argument, "%s", problem)
}

// Layout returns the layout, reading the head of the file if need be.
func (r *Reader) Layout() (Layout, error) {
	if err := r.prepare(); err != nil {
		return Layout{}, err
	}
	l := r.table.describe()
	l.Doubts = r.doubts.all()
	return l, nil
}

// Next returns the next row, or io.EOF. An error comes after all the good rows
// before it, and every later call repeats it.
func (r *Reader) Next() (Row, error) {
	if r.err != nil {
		return Row{}, r.err
	}
	var row Row
	if r.err = r.nextAhead(&row); r.err != nil {
		return Row{}, r.err
	}
	return row, nil
}

// Close stops reading and releases the buffers. It does not wait out a read that
// is blocked, but no other follows. Next then returns io.EOF.
func (r *Reader) Close() {
	r.gate.closed.Store(true)
	r.stopAhead()
	if r.err == nil {
		r.err = io.EOF
	}
	if r.table == nil && r.layoutErr == nil {
		r.layoutErr = fault.New(fault.Argument, "the reader was closed unread; ask for `layout` before `close`")
	}
}

func (r *parser) release() {
	r.closeLines()
	r.held, r.partial, r.scanner = nil, nil, scanner{}
}

// next reads one row, or leaves row in any state and gives an error.
func (r *parser) next(row *Row) error {
	if err := r.prepare(); err != nil {
		return err
	}
	for {
		var rec table.Line
		var err error
		scanned := false
		if len(r.held) > 0 || r.afterHeld != nil || r.pending != nil {
			rec, err = r.record()
			scanned = err == nil && r.scanner.scan(r.table, rec.Text, row)
		} else if rec.Text, err = r.lines.Next(); err == nil {
			rec.Number, scanned = r.lines.Line(), r.scanner.scan(r.table, rec.Text, row)
			if !scanned || r.delivered == r.table.Count { // only an error needs the mark
				rec.Mark = r.lines.Mark()
			}
		}
		if err != nil {
			return r.finishLines(err)
		}
		if !scanned {
			if rec, err = r.completeRow(rec); err != nil {
				return err
			}
			isRow, err := r.parseUnusual(rec, row)
			if err != nil {
				return err
			}
			if !isRow {
				continue
			}
		}
		if !r.inBlock && !r.accepts(1) {
			return rec.Place(table.ErrorAt(0, fault.Format,
				"the first line promises %d rows, but there are more; correct it, or set `skip` to 1", r.table.Count))
		}
		r.delivered++
		row.Line = rec.Number
		return nil
	}
}

func (r *parser) finishLines(err error) error {
	if r.inBlock || r.moreLines != nil {
		return err
	}
	return r.finish(err)
}

func (r *parser) finish(err error) error {
	if !errors.Is(err, io.EOF) || r.options.Lines.Range != nil || r.delivered >= r.table.Count {
		return err
	}
	e := fault.New(fault.Format, "the first line promises %d rows, but the file ends after %d; "+
		"it may be cut off: fetch it again, or set `skip` to 1", r.table.Count, r.delivered)
	e.Path, e.Line = r.options.Lines.Path, r.lines.Line()
	return e
}
