// Package records reads and writes tables whose cells are text, and reads JSON Lines.
package records

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/lines"
)

// Options say how to read a table. With the zero value its layout is worked out, and every cell is text.
type Options struct {
	Lines    lines.Options // MaxLine also bounds a row of several lines
	Sep      string        // " " means runs of spaces and tabs
	NoHeader bool
	Skip     *int   // how many lines to drop from the top, in place of the titles that are found
	Comment  string // lines that begin with this are dropped
	Ragged   bool   // rows may differ in width
	Numbers  []Column
	Decimal  byte     // '.' or ','; 0 works it out
	Missing  []string // the words that mean NaN; nil means NA, N/A, #N/A and null
	MaxBytes int      // bounds the list of one row's cells; 0 is no limit
}

// Column picks a column by its name, or by its position from 0.
type Column struct {
	Name       string
	Position   int
	ByPosition bool
}

// Layout is what was worked out from the head of a file.
type Layout struct {
	Sep     string
	Decimal byte
	Header  bool
	Names   []string // all different; empty without a header
	Skipped []int    // the numbers of the lines above the table
	Doubts  []string // a sentence for each guess that could be wrong
}

// Cell is exact text, or a number if Options.Numbers lists its column.
type Cell struct {
	Text     string
	Number   float64
	IsNumber bool
}

// Record is a row.
type Record struct {
	// Names has a name for each cell, or is nil without a header. Records share it, so it must not be changed.
	Names []string
	// Cells is valid until the next record is read. The text in it may be kept.
	Cells []Cell
}

// Reader gives the records of one table in order.
type Reader struct {
	src     io.Reader
	options Options
	rows    scanner
	started bool
	layout  Layout
	names   keySet
	width   int          // how many cells a row must have; 0 until it is known
	padding int          // how many more the header has room for
	listed  map[int]bool // the positions of the columns of numbers
	numeric []bool       // the same, for as many columns as a row has had
	format  numberFormat
	cells   []Cell
	headErr error
	err     error
}

// NewReader reads a table from src, which it never closes. It reads no row until Next or Layout.
func NewReader(src io.Reader, o Options) (*Reader, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	source, err := lines.NewReader(src, o.Lines)
	if err != nil {
		return nil, err
	}
	rows := scanner{source: source, comment: o.Comment, maxRow: cmp.Or(o.Lines.MaxLine, lines.DefaultMaxLine)}
	rows.maxCells = cmp.Or(o.MaxBytes, math.MaxInt) / cellSize
	return &Reader{src: src, options: o, rows: rows}, nil
}

func (o *Options) check() error {
	if o.Decimal != 0 && grouped[o.Decimal] == nil {
		return fault.New(fault.Argument, "`decimal` must be \".\" or \",\"")
	}
	for _, column := range o.Numbers {
		if o.NoHeader && !column.ByPosition {
			return fault.New(fault.Argument, "without a header no column is named %s; list positions in `numbers`",
				fault.Quote(column.Name))
		}
	}
	return checkSeparator(o.Sep)
}

func checkSeparator(sep string) error {
	if strings.ContainsAny(sep, "\"\r\n") {
		return fault.New(fault.Argument, "`sep` cannot hold a quote or a line end, as %s does", fault.Quote(sep))
	}
	return nil
}

// Layout reads the head of the file, if that has not been done.
func (r *Reader) Layout() (Layout, error) {
	if !r.started {
		r.started = true
		if r.options.Lines.Range != nil {
			r.headErr = r.startShard()
		} else {
			r.headErr = r.start()
		}
		r.err = cmp.Or(r.headErr, r.err)
	}
	return r.layout, r.headErr
}

// readHead holds the first lines, not counting those that are empty or may be comments. An error among them comes
// again once the lines before it have been given.
func (r *Reader) readHead() {
	o := &r.options
	wanted := headLines
	if o.Sep != "" && o.Skip != nil && (o.Decimal != 0 || len(o.Numbers) == 0) {
		wanted = 1 // nothing is left to work out, so a pipe's rows need not wait
	}
	for count, size := 0, 0; count < wanted && (size < headBytes || len(r.rows.held) < 3); {
		next, err := readLine(r.rows.source)
		if err != nil {
			return
		}
		r.rows.held, size = append(r.rows.held, next), size+len(next.text)+1
		if wanted == 1 || next.text != "" && next.text[0] != '#' {
			count++
		}
	}
}

// skipTo drops lines until count of them have been taken.
func (r *Reader) skipTo(count int) error {
	for r.rows.taken < count {
		if err := r.rows.takeLine(); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) start() error {
	o := &r.options
	r.layout = Layout{Sep: cmp.Or(o.Sep, ","), Decimal: cmp.Or(o.Decimal, '.')}
	err := r.skipTo(*cmp.Or(o.Skip, new(0)))
	if err == nil {
		err = r.findLayout()
	}
	if errors.Is(err, io.EOF) {
		r.err = err
		return nil
	}
	return err
}

func (r *Reader) findLayout() error {
	o := &r.options
	r.readHead()
	r.rows.sep = o.Sep
	if len(r.rows.held) > 0 {
		if hint, found := separatorHint(r.rows.held[0].text); found {
			r.rows.sep = cmp.Or(o.Sep, hint)
			r.rows.last, r.rows.held, r.rows.taken = r.rows.held[0], r.rows.held[1:], r.rows.taken+1
		}
	}
	if r.rows.sep == "" {
		for _, held := range r.rows.held {
			if table.IsTooWide(held.text, "") {
				return held.place(0, table.TooManyCells())
			}
		}
		r.rows.sep = findSeparator(r.rows)
		if r.rows.sep == spaces {
			r.doubt("spaces are taken to separate the cells; if each line is one cell, set `sep` to \",\"")
		}
	}
	r.layout.Sep = r.rows.sep
	head := r.rows.samples(r.rows.sep)
	if o.Skip == nil {
		if titles := countTitles(head, o); titles > 0 {
			r.doubt("the text above line %d is taken for a title; if the table begins higher, set `skip`",
				head[titles].index+1)
			head = head[titles:]
		}
	}
	if len(head) > 0 {
		if err := r.skipTo(head[0].index); err != nil {
			return err
		}
	}
	for number := range r.rows.taken {
		r.layout.Skipped = append(r.layout.Skipped, number+1)
	}
	if !o.NoHeader {
		head = head[min(1, len(head)):]
		if err := r.readHeader(head); err != nil {
			return err
		}
	}
	return r.findNumbers(head)
}

func (r *Reader) doubt(format string, args ...any) {
	r.layout.Doubts = append(r.layout.Doubts, fmt.Sprintf(format, args...))
}

func (r *Reader) readHeader(below []sample) error {
	if err := r.rows.next(); err != nil {
		return err
	}
	header := r.rows.cells
	for _, c := range header {
		if !c.quoted && strings.Contains(c.text, "\x00") {
			return r.rows.first.place(c.at, fault.New(fault.Format, "the header has a NUL byte, so it is not text"))
		}
	}
	names := namesOf(header, below)
	r.names, r.padding = newKeySet(names), countPadding(header, below)
	r.width = len(names) - r.padding
	r.layout.Header, r.layout.Names = true, slices.Clone(r.names.keys[:r.width])
	for i, key := range r.layout.Names {
		if key != names[i] {
			r.doubt("the name %s is repeated, so a later column is called %s; set `header` to false to read lists",
				fault.Quote(names[i]), fault.Quote(key))
			break
		}
	}
	if hasNumber(sample{cells: header}) {
		r.doubt("line %d is taken for the header, but holds a number; if it is a row, set `header` to false",
			r.rows.index+1)
	}
	return nil
}

func (r *Reader) findNumbers(head []sample) error {
	o := &r.options
	width := r.width
	if o.NoHeader {
		for _, row := range head {
			width = max(width, len(row.cells))
		}
	}
	if o.NoHeader && (o.Ragged || width == 0) {
		width = math.MaxInt // the head does not show how wide a row can be
	}
	r.listed = map[int]bool{}
	for _, column := range o.Numbers {
		var err *fault.Error
		if !column.ByPosition {
			column.Position = slices.Index(r.layout.Names, column.Name)
		}
		switch {
		case column.Position >= 0 && column.Position < width:
			r.listed[column.Position] = true
			continue
		case column.ByPosition:
			err = fault.New(fault.Argument, "a position is past the last of the %d columns", width)
		default:
			err = noColumn(column.Name, r.layout.Names)
		}
		err.Path, err.Message = o.Lines.Path, "in `numbers`, "+err.Message
		return err
	}
	r.format = numberFormat{decimal: o.Decimal, certain: true, missing: o.Missing}
	if o.Missing == nil {
		r.format.missing = defaultMissing
	}
	if o.Decimal == 0 {
		r.format.decimal, r.format.certain = findDecimal(head, r.listed)
	}
	r.layout.Decimal = r.format.decimal
	return nil
}

// startShard takes the layout from the top of the file, and then goes to the rows of the range.
func (r *Reader) startShard() error {
	o := r.options.Lines
	span := *o.Range
	if _, err := r.src.(io.Seeker).Seek(0, io.SeekStart); err != nil {
		return err
	}
	o.Range = nil
	if err := r.reopen(o); err != nil {
		return err
	}
	if err := r.start(); err != nil || r.err != nil {
		return err
	}
	if r.rows.taken > 0 {
		lastAbove := r.rows.last.mark.Place(new(fault.Error), nil, 0).Offset
		span.Start = max(span.Start, lastAbove+1)
	}
	if span.Stop >= 0 {
		span.Stop = max(span.Stop, span.Start)
	}
	o.Range, r.rows.held, r.rows.inShard = &span, nil, true
	return r.reopen(o)
}

func (r *Reader) reopen(o lines.Options) error {
	source, err := lines.NewReader(r.src, o)
	if err == nil {
		r.rows.source.Close()
		r.rows.source = source
	}
	return err
}

// Next returns the next record, or io.EOF. After an error every call returns that error.
func (r *Reader) Next() (Record, error) {
	if !r.started {
		_, _ = r.Layout() // its error is kept in err
	}
	if r.err == nil {
		r.err = r.readCells()
	}
	if r.err != nil {
		return Record{}, r.err
	}
	if r.options.NoHeader {
		return Record{Cells: r.cells}, nil
	}
	for len(r.names.keys) < len(r.cells) {
		r.names.add("")
	}
	return Record{Names: slices.Clip(r.names.keys[:len(r.cells)]), Cells: r.cells}, nil
}

func (r *Reader) readCells() error {
	if err := r.rows.next(); err != nil {
		return err
	}
	row := r.rows.cells
	r.width = cmp.Or(r.width, len(row))
	// Separators that end a line add no cells, unless the row is a list of any length.
	for len(row) > r.width && row[len(row)-1].isBlank() && (!r.options.Ragged || !r.options.NoHeader) {
		row = row[:len(row)-1]
	}
	if !r.options.Ragged && (len(row) < r.width || len(row) > r.width+r.padding) {
		return r.wrongWidth(row)
	}
	for len(r.numeric) < len(row) {
		r.numeric = append(r.numeric, r.listed[len(r.numeric)])
	}
	r.cells = r.cells[:0]
	for i, c := range row {
		if !r.numeric[i] {
			r.cells = append(r.cells, Cell{Text: c.text})
			continue
		}
		number, err := r.format.parse(c.text)
		if err != nil {
			if r.layout.Header {
				err.Message = "in the column " + fault.Quote(r.layout.Names[i]) + ", " + err.Message
			}
			return r.rows.first.place(c.at, err)
		}
		r.cells = append(r.cells, Cell{Number: number, IsNumber: true})
	}
	return nil
}

func (r *Reader) wrongWidth(row []cell) error {
	model, at := "the header", len(r.rows.first.text)
	if r.options.NoHeader {
		model = "the first row"
	}
	cure := "set `ragged` to allow that, or `skip` if a title was taken for " + model
	if len(row) > r.width {
		at, cure = row[r.width].at, "quote a cell that holds "+fault.Quote(r.rows.sep)+", or "+cure
	}
	if strings.HasPrefix(r.rows.first.text, "#") {
		cure = "if it is a comment, set `comment` to \"#\""
	}
	count := fmt.Sprintf("%d cells", len(row))
	if len(row) == 1 {
		count = "1 cell"
	}
	return r.rows.first.place(at,
		fault.New(fault.Format, "the row has %s, but %s has %d; %s", count, model, r.width, cure))
}

// Close releases the buffers. It leaves the source open.
func (r *Reader) Close() {
	r.rows.source.Close()
	r.rows.held = nil
}
