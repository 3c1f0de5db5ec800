package records

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/internal/sys/compression"
)

// WriteOptions say how to write a table.
type WriteOptions struct {
	Path    string // for errors, and for the separator; a name such as x.json is refused
	Sep     string // by default a tab if Path names a .tsv or .tab file, and else a comma
	Newline string // LF by default
	Raw     bool   // leave text that a spreadsheet would run as a formula as it is
}

// Encoder writes the lines of one table, with quotes as in RFC 4180.
type Encoder struct {
	options   WriteOptions
	columns   []string
	positions map[string]int
	special   string    // the characters that put a row's cell in quotes
	inSpecial [256]bool // the bytes of special
	names     []byte    // the header, without its line end
	rows      int
	firstRow  []byte
	line      []byte
	cells     []Cell // WriteMap's list, which it uses again
}

const blanks = " \t"

// anySeparator holds all that a reader might take for the separator.
const anySeparator = " \t;|,"

// NewEncoder checks the columns and options, so that a caller can do so before it creates a file.
func NewEncoder(columns []string, o WriteOptions) (*Encoder, error) {
	if len(columns) == 0 {
		return nil, fault.New(fault.Argument, "the list of columns is empty; give at least one name")
	}
	if err := cmp.Or(checkSeparator(o.Sep), refuseOtherFormat(o.Path)); err != nil {
		return nil, err
	}
	o.Sep, o.Newline = cmp.Or(o.Sep, separatorFor(o.Path)), cmp.Or(o.Newline, "\n")
	e := &Encoder{options: o, columns: slices.Clone(columns), positions: map[string]int{}, special: "\"\r\n" + o.Sep}
	if len(columns) == 1 {
		e.special += anySeparator // no separator in the header shows which one is meant
	} else if o.Sep == table.Spaces {
		e.special += blanks
	}
	for i := range len(e.special) {
		e.inSpecial[e.special[i]] = true
	}
	for i, name := range columns {
		if _, repeated := e.positions[name]; repeated {
			return nil, fault.New(fault.Argument, "the column %s is repeated; give each a name of its own",
				fault.Quote(name))
		}
		e.positions[name] = i
	}
	e.names = e.header()
	firstLine, _, _ := strings.Cut(strings.ReplaceAll(string(e.names), "\r", "\n"), "\n")
	if table.SeparatorHint([]byte(firstLine)) != "" {
		return nil, fault.New(fault.Argument, "the column %s would be read as Excel's line that names the separator; "+
			"rename it", fault.Quote(columns[0]))
	}
	return e, nil
}

// WriteHeader writes the line of names.
func (e *Encoder) WriteHeader(out io.Writer) error {
	_, err := out.Write(append(slices.Clip(e.names), e.options.Newline...))
	return err
}

// header quotes more than a row needs, so that a reader has only one way to find the layout.
func (e *Encoder) header() (line []byte) {
	spansTabs := e.options.Sep == "\t" && strings.ContainsAny(strings.Join(e.columns, ""), "\r\n")
	for i, name := range e.columns {
		if i > 0 {
			line = append(line, e.options.Sep...)
		}
		name = e.escapeFormula(name)
		ambiguous := name == "" || spansTabs || strings.ContainsAny(name, "\t;|,\x00\ufeff") || i == 0 && name[0] == '#'
		line = table.AppendCell(line, name, ambiguous || e.needsQuotes(name))
	}
	return line
}

// WriteList writes a cell for each column. A row that is refused leaves nothing in out.
func (e *Encoder) WriteList(out io.Writer, cells []Cell) error {
	if len(cells) != len(e.columns) {
		return e.refusal(fault.New(fault.Mismatch, "the row's length is %d, but the table has %d columns; "+
			"give \"\" for an empty cell, or give a map", len(cells), len(e.columns)))
	}
	for i, c := range cells {
		if !utf8.ValidString(c.Text) {
			return e.refusal(fault.New(fault.Encoding,
				"in the column %s, %s is not UTF-8; read its source with `encoding`",
				fault.Quote(e.columns[i]), fault.Quote(c.Text)))
		}
	}
	if e.formatRow(cells, false); e.misleads() {
		if e.formatRow(cells, true); bytes.Equal(e.line, e.names) {
			e.line = append(e.line, ' ') // it has no other way to differ from a header that is all quoted
		}
	}
	if e.rows++; e.rows == 1 {
		e.firstRow = bytes.Clone(e.line)
	}
	e.line = append(e.line, e.options.Newline...)
	_, err := out.Write(e.line)
	return err
}

func (e *Encoder) formatRow(cells []Cell, quoteAll bool) {
	e.line = e.line[:0]
	var formula table.OpenFormula
	for i, c := range cells {
		if i > 0 {
			e.line = append(e.line, e.options.Sep...)
		}
		text := e.escapeFormula(c.Text)
		if c.IsNumber {
			text = formatNumber(c.Number)
		}
		e.line = table.AppendCell(e.line, text, quoteAll || !e.options.Raw && formula.Add(text) || e.needsQuotes(text))
	}
	// A line of only separators would be passed over as empty.
	if len(e.line) == (len(cells)-1)*len(e.options.Sep) {
		e.line = slices.Insert(e.line, 0, '"', '"')
	}
}

// misleads reports whether the line needs all its cells quoted to be read back as one row. Otherwise a reader would
// take it for the header of a second file, or for several rows with stray quotes, or would take the row above it for a
// line of units.
func (e *Encoder) misleads() bool {
	return bytes.Equal(e.line, e.names) || bytes.HasPrefix(e.line, []byte("\ufeff")) ||
		e.options.Sep == "\t" && bytes.ContainsAny(e.line, "\r\n") ||
		e.rows == 1 && table.MayBeUnits(e.firstRow, e.line, e.options.Sep)
}

// WriteMap writes cells by the names of their columns, and leaves the other columns empty.
func (e *Encoder) WriteMap(out io.Writer, cells map[string]Cell) error {
	e.cells = append(e.cells[:0], make([]Cell, len(e.columns))...)
	var unknown []string
	for name, c := range cells {
		if i, known := e.positions[name]; known {
			e.cells[i] = c
		} else {
			unknown = append(unknown, name)
		}
	}
	if len(unknown) > 0 {
		return e.refusal(noColumn(slices.Min(unknown), e.columns))
	}
	return e.WriteList(out, e.cells)
}

func (e *Encoder) refusal(err *fault.Error) error {
	err.Path = e.options.Path
	return err
}

func (e *Encoder) needsQuotes(text string) bool {
	if text == "" {
		return e.options.Sep == table.Spaces
	}
	if first, last := text[0], text[len(text)-1]; first == ' ' || first == '\t' || last == ' ' || last == '\t' {
		return true
	}
	for i := range len(text) {
		if e.inSpecial[text[i]] { // a byte of a longer character may belong to another one
			return text[i] < utf8.RuneSelf || strings.ContainsAny(text, e.special)
		}
	}
	return false
}

func formatNumber(number float64) string {
	if math.IsNaN(number) { // as a reader of numbers takes an empty cell
		return ""
	}
	return string(table.AppendNumbers(nil, floats.Vector{F64: []float64{number}}, ""))
}

func (e *Encoder) escapeFormula(text string) string {
	if e.options.Raw {
		return text
	}
	return table.EscapeFormula(text)
}

// otherFormats has the endings that promise something other than a table of text, by what to do instead.
var otherFormats = map[string][]string{
	", or write the text of `json.encode` with `files.create`": {".json", ".jsonl", ".ndjson", ".geojson"},
	", or use `tensor.save`":                                   {".npy", ".npz", ".safetensors"},
	", which spreadsheets open":                                {".xlsx", ".xls", ".xlsm", ".xlsb", ".ods", ".numbers"},
	"": {
		".parquet", ".pq", ".arrow", ".feather", ".orc", ".avro", ".h5", ".hdf5", ".nc", ".mat", ".pkl", ".pickle", ".pt",
		".rds", ".rdata", ".dta", ".sav", ".sas7bdat", ".dbf", ".db", ".sqlite", ".sqlite3", ".duckdb",
		".xml", ".html", ".yaml", ".yml", ".toml", ".pdf", ".docx", ".tar", ".tgz",
	},
}

func separatorFor(name string) string {
	if ending := compression.InnerSuffix(name); ending == ".tsv" || ending == ".tab" {
		return "\t"
	}
	return ","
}

func refuseOtherFormat(name string) error {
	ending := compression.InnerSuffix(name)
	for otherFix, endings := range otherFormats {
		if slices.Contains(endings, ending) {
			err := fault.New(fault.Argument, "a table is written as CSV, which a %s file is not; "+
				"end the name in .csv or .tsv%s", ending, otherFix)
			err.Path = name
			return err
		}
	}
	return nil
}
