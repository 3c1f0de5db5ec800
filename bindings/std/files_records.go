package std

import (
	"math"
	"slices"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/records"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/plainjson"
)

func (g *grants) recordMembers() []b.Member {
	return []b.Member{
		b.Func3("records", "Reads a table of text, such as any CSV file. Each row is a map by column name.", g.records,
			b.Caller, pathArg, recordsOptions.Arg("options"), recordsType).Example(`"table.csv"`),
		b.Func3("jsonl", "Reads a JSON value from each line that is not blank.", g.jsonl,
			b.Caller, pathArg, jsonlOptions.Arg("options"), jsonlType).Example(`"events.jsonl"`),
		b.Func4("create_table", "Begins a CSV file with these columns, to be written a row at a time, all or nothing.",
			g.createTable, b.Caller, pathArg, b.Strings.Arg("columns"), tableOptions.Arg("options"), tableWriterType).
			Example(`"out.csv", ["name", "age"]`),
	}
}

type recordReading struct {
	reading
	records.Options
	header  *bool
	onError *errorHandler
}

var nameOrPosition = b.Derive(b.OneOf(b.String, b.Position), b.Pure1(func(given b.Either[string, int]) records.Column {
	return records.Column{Name: given.First, Position: given.Second, ByPosition: given.IsSecond}
}), nil)

const sepDoc = `What stands between cells; " " means runs of spaces and tabs.`

var recordsOptions = b.Options("RecordsOptions", append(
	readingFields(func(o *recordReading) *reading { return &o.reading }),
	b.NewField("sep", sepDoc, nonEmptyString, func(o *recordReading) *string { return &o.Sep }),
	b.NewField("header", "With false, no line is names, and each row is a list.", b.Optional(b.Bool),
		func(o *recordReading) **bool { return &o.header }),
	b.NewField("skip", "How many lines to drop from the top.", b.Optional(b.IntBetween(0, math.MaxInt)),
		func(o *recordReading) **int { return &o.Skip }),
	b.NewField("comment", `What begins a comment line; "" for none.`, b.Optional(b.String),
		func(o *recordReading) **string { return &o.Comment }),
	b.NewField("ragged", "Let rows differ in width.", b.Bool, func(o *recordReading) *bool { return &o.Ragged }),
	quoteField(func(o *recordReading) **bool { return &o.Quote }),
	b.NewField("raw", "Leave the apostrophe that keeps a spreadsheet from running a formula.", b.Bool,
		func(o *recordReading) *bool { return &o.Raw }),
	b.NewField("numbers", "The names or positions of the columns to give as numbers.", b.List(nameOrPosition),
		func(o *recordReading) *[]records.Column { return &o.Numbers }),
	decimalField(func(o *recordReading) *byte { return &o.Decimal }),
	b.NewField("missing", "The words that mean NaN in those columns, in place of the usual ones, such as NA.", b.Strings,
		func(o *recordReading) *[]string { return &o.Missing }),
	onErrorField(func(o *recordReading) **errorHandler { return &o.onError }),
)...)

var recordsLayoutType = b.Record("RecordsLayout",
	b.NewField("sep", sepDoc, b.String, func(l *records.Layout) *string { return &l.Sep }),
	decimalField(func(l *records.Layout) *byte { return &l.Decimal }),
	b.NewField("header", "Whether there is a line of names.", b.Bool,
		func(l *records.Layout) *bool { return &l.Header }),
	b.NewField("names", "The keys of a record, in the file's order; empty without a header.", b.Strings,
		func(l *records.Layout) *[]string { return &l.Names }),
	b.NewField("skipped", "The numbers of the lines above the table.", b.List(b.Int),
		func(l *records.Layout) *[]int { return &l.Skipped }),
	b.NewField("doubts", "A warning for each guess that could be wrong, with the option that settles it.", b.Strings,
		func(l *records.Layout) *[]string { return &l.Doubts }),
)

// textRecordType is plain data, since the options decide whether it is a map or a list, and which cells are numbers.
var textRecordType = b.Derive(b.Data, nil, func(source *recordSource) any { return source })

var recordsType = fileIterator("Records", "The rows of a table of text.", "row", textRecordType,
	func(self b.Param[*recordSource]) []b.Member {
		return []b.Member{b.Func1("layout", "Tells what was worked out from the head of the file.",
			(*recordSource).layout, self, recordsLayoutType)}
	})

// recordSource is both the iterator and the item that it gives. WriteScript converts the last record, which always
// happens before the next is read, so no record is copied in between.
type recordSource struct {
	opened[records.Record, *records.Reader]
	last   records.Record
	binary bool
}

func (s *recordSource) Next() (_ *recordSource, err error) {
	s.last, err = s.opened.Next()
	return s, err
}

// WriteScript builds the script's value for the last record directly, which is faster than going through [b.Pairs].
func (s *recordSource) WriteScript(f bridge.Frame) (_ bridge.Value, err error) {
	values := make([]bridge.Value, len(s.last.Cells))
	for i, cell := range s.last.Cells {
		if cell.IsNumber {
			values[i] = f.NewNumber(cell.Number)
		} else if values[i], err = f.NewText(cell.Text); err != nil {
			return nil, err
		}
	}
	// Frame.NewRecord is cheaper than NewMap, but it searches its keys one by one, and assumes that they are UTF-8.
	const mostRecordKeys = 32
	switch {
	case s.last.Names == nil:
		return f.NewList(values), nil
	case len(values) > mostRecordKeys || s.binary:
		return f.NewMap(s.last.Names, values)
	}
	return f.NewRecord(s.last.Names, values), nil
}

func (s *recordSource) layout() (records.Layout, error) {
	s.input.note(true)
	return s.reader.Layout()
}

func (g *grants) records(caller *b.Instance, path string, o recordReading) (*recordSource, error) {
	o.Lines, o.MaxBytes, o.NoHeader = o.forFile(caller, path), caller.MaxBytes(), o.header != nil && !*o.header
	o.OnError = o.onError.function(caller)
	source, err := openReader(g, caller, path, records.NewReader, o.Options)
	source.onError = o.onError
	return &recordSource{opened: source, binary: o.Lines.Binary}, err
}

type jsonlReading struct {
	reading
	decoding plainjson.Options
	onError  *errorHandler
}

var (
	jsonlOptions = b.Options("JsonlOptions", slices.Concat(
		readingFields(func(o *jsonlReading) *reading { return &o.reading }),
		jsonDecodingFields(func(o *jsonlReading) *plainjson.Options { return &o.decoding }),
		[]b.Field[jsonlReading]{onErrorField(func(o *jsonlReading) **errorHandler { return &o.onError })},
	)...)
	jsonlType = fileIterator[any, *jsonlSource]("JsonLines", "The values of a JSON Lines file.", "value", b.Data, nil)
)

type jsonlSource = opened[any, *records.JSONReader[any]]

func (g *grants) jsonl(caller *b.Instance, path string, o jsonlReading) (*jsonlSource, error) {
	o.decoding.Replace = o.replace
	limit := jsonLimit(caller)
	source, err := openReader(g, caller, path, records.NewJSONReader[any], records.JSONOptions[any]{
		Lines:   o.forFile(caller, path),
		Decode:  func(line []byte) (any, error) { return plainjson.ParseBorrowed(line, o.decoding, limit) },
		OnError: o.onError.function(caller),
	})
	source.onError = o.onError
	return &source, err
}
