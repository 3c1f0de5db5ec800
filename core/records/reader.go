// Package records reads and writes tables whose cells are text, such as CSV (https://www.rfc-editor.org/rfc/rfc4180),
// and reads JSON Lines (https://jsonlines.org/). For a table of numbers, package rows is faster.
package records

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Options say how to read a table. With the zero value its layout is worked out, and every cell is text.
type Options struct {
	Lines    lines.Options // MaxLine also bounds a row of several lines
	Sep      string        // " " means runs of spaces and tabs
	NoHeader bool
	Skip     *int // how many lines to drop from the top, in place of the titles that are found
	// Comment begins the lines to drop, and "" drops none. If it is nil, a line that begins with # is dropped only in a
	// table with numbers, and only if it does not fit as a row.
	Comment  *string
	Ragged   bool // rows may differ in width
	Numbers  []Column
	Decimal  byte     // in the Numbers columns: '.' or ','; 0 works it out. It is refused if Numbers is nil
	Missing  []string // the words that mean NaN there; nil means the usual ones, such as NA. It needs Numbers too
	MaxBytes int      // bounds the list of one row's cells; 0 is no limit
	Quote    *bool    // whether a quote can enclose a cell; if false, it is an ordinary character
	Raw      bool     // leave the apostrophes that an Encoder puts before formulas
	// OnError, if set, is given the error of each bad row. The reader then goes on, unless OnError returns an error,
	// which Next returns.
	OnError func(error) error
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
	Doubts  []string // a warning for each guess that could be wrong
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
	rows  *table.TextReader
	names *keySet
	cells []Cell
}

// cellSize is about the least that a cell costs in a script.
const cellSize = 16

// NewReader reads a table from src, which it never closes. It reads no row until Next or Layout. The head of a pipe,
// and any input that proves long, is read on another goroutine, also between calls, so leave src alone until Close.
func NewReader(src io.Reader, o Options) (*Reader, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	text := table.TextOptions{Raw: o.Raw, MaxCells: cmp.Or(o.MaxBytes, math.MaxInt) / cellSize, OnError: o.OnError}
	text.Options = table.Options{
		Lines: linereader.Options(o.Lines), Sep: o.Sep, Header: new(!o.NoHeader), Skip: o.Skip, Ragged: o.Ragged,
		Decimal: o.Decimal, Missing: o.Missing, Quote: o.Quote, Comment: o.Comment,
	}
	if len(o.Numbers) > 0 {
		text.Numbers = o.findNumbers
	}
	rows, err := table.NewTextReader(src, text)
	if err != nil {
		return nil, err
	}
	return &Reader{rows: rows}, nil
}

func (o *Options) check() error {
	if o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',' {
		return fault.New(fault.Argument, "`decimal` must be \".\" or \",\"")
	}
	const needsNumbers = "`%s` applies only to the columns in `numbers`; list them there, or leave it out"
	if o.Numbers == nil && o.Decimal != 0 {
		return fault.New(fault.Argument, needsNumbers, "decimal")
	}
	if o.Numbers == nil && o.Missing != nil {
		return fault.New(fault.Argument, needsNumbers, "missing")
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

// findNumbers turns Numbers into a test of a column's position.
func (o *Options) findNumbers(names []string, width int) (func(int) bool, error) {
	keys, listed := newKeySet(names).keys, map[int]bool{}
	for _, column := range o.Numbers {
		var err *fault.Error
		if !column.ByPosition {
			column.Position = slices.Index(keys, column.Name)
		}
		switch {
		case column.Position >= 0 && (column.Position < width || o.NoHeader && o.Ragged):
			listed[column.Position] = true
			continue
		case column.ByPosition:
			err = fault.New(fault.Argument, "a position is past the last of the %d columns", width)
		default:
			err = noColumn(column.Name, keys)
		}
		err.Path, err.Message = o.Lines.Path, "in `numbers`, "+err.Message
		return nil, err
	}
	return func(position int) bool { return listed[position] }, nil
}

// Layout reads the head of the file, if that has not been done.
func (r *Reader) Layout() (Layout, error) {
	found, err := r.rows.Layout()
	if err != nil {
		return Layout{}, err
	}
	names := found.Names()
	l := Layout{
		Sep: found.Sep, Decimal: found.Decimal, Header: found.Header, Names: newKeySet(names).keys,
		Skipped: slices.Clone(found.Skipped), Doubts: slices.Clone(found.Warnings),
	}
	for i, key := range l.Names {
		if key != names[i] {
			l.Doubts = append(l.Doubts, fmt.Sprintf("the name %s is repeated, so a later column is called %s; "+
				"set `header` to false to read lists", fault.Quote(names[i]), fault.Quote(key)))
			break
		}
	}
	return l, nil
}

// Next returns the next record, or io.EOF. After an error every call returns that error.
func (r *Reader) Next() (Record, error) {
	row, err := r.rows.Next()
	if err != nil {
		return Record{}, err
	}
	r.cells = r.cells[:0]
	for _, value := range row {
		r.cells = append(r.cells, Cell(value))
	}
	if r.names == nil {
		found, _ := r.rows.Layout() // a row has been read, so it cannot fail
		r.names = new(newKeySet(found.Names()))
	}
	if len(r.names.used) == 0 {
		return Record{Cells: r.cells}, nil
	}
	for len(r.names.keys) < len(r.cells) {
		r.names.add("")
	}
	return Record{Names: slices.Clip(r.names.keys[:len(r.cells)]), Cells: r.cells}, nil
}

// Close stops reading and releases the buffers. It leaves the source open.
func (r *Reader) Close() { r.rows.Close() }

// keySet gives each column a key of its own, since a map would keep only one of two cells with the same name.
type keySet struct {
	keys []string
	// used holds every name and key. Its value is the last suffix that the name was given, or 0 before it is a key.
	used map[string]int
}

func newKeySet(names []string) keySet {
	set := keySet{used: make(map[string]int, len(names))}
	for _, name := range names {
		set.used[name] = 0
	}
	for _, name := range names {
		set.add(name)
	}
	return set
}

// add takes the name itself the first time, and then name_2, name_3 and so on.
func (s *keySet) add(name string) {
	key, suffix := name, s.used[name]+1
	for ; suffix > 1; suffix++ {
		key = name + "_" + strconv.Itoa(suffix)
		if _, taken := s.used[key]; !taken {
			break
		}
	}
	s.used[key], s.used[name] = 1, suffix
	s.keys = append(s.keys, key)
}

// noColumn is the error for a name that is not among names.
func noColumn(name string, names []string) *fault.Error {
	if nearest, found := fault.Nearest(name, names); found {
		return fault.New(fault.Argument, "there is no column %s; did you mean %s?", fault.Quote(name),
			fault.Quote(nearest))
	}
	const mostShown = 10
	return fault.New(fault.Argument, "there is no column %s; the columns are %s",
		fault.Quote(name), textutil.QuoteFirst(names, mostShown, ", ..."))
}
