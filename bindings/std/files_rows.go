package std

import (
	"math"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/rows"
)

type rowReading struct {
	reading
	rows.Options
}

var rowsOptions = b.Options("RowsOptions", append(tableFields(itself[rowReading]),
	b.NewField("ragged", "Let rows differ in width.", b.Bool, func(o *rowReading) *bool { return &o.Ragged }),
)...)

// absentIf is the type of an integer that a script sees as nil or null when it equals absent.
func absentIf(absent int) b.Type[int] {
	return b.Derive(b.Optional(b.Int), nil, func(number int) *int {
		if number == absent {
			return nil
		}
		return &number
	})
}

func lineField[S any](in func(*S) *int) b.Field[S] {
	return b.NewField("line", "The line number, from 1; absent in a shard.", absentIf(0), in)
}

var firstOrNone = b.Derive(b.Optional(b.String), nil, func(labels []string) *string {
	if len(labels) == 0 {
		return nil
	}
	return &labels[0]
})

var rowType = b.LazyRecord("Row",
	b.NewField("label", "The first text cell.", firstOrNone, func(r *rows.Row) *[]string { return &r.Labels }),
	b.NewField("labels", "All the text cells.", b.Strings, func(r *rows.Row) *[]string { return &r.Labels }),
	b.NewField("values", "The numbers.", b.Vector, func(r *rows.Row) *floats.Vector { return &r.Values }),
	lineField(func(r *rows.Row) *int { return &r.Line }),
)

var layoutType = b.Record("Layout",
	b.NewField("sep", `What stands between cells; " " means runs of spaces and tabs.`, b.String,
		func(l *rows.Layout) *string { return &l.Sep }),
	decimalField(func(l *rows.Layout) *byte { return &l.Decimal }),
	b.NewField("header", "Whether there is a line of names.", b.Bool, func(l *rows.Layout) *bool { return &l.Header }),
	b.NewField("names", "The names of the numeric columns; empty without a header.", b.Strings,
		func(l *rows.Layout) *[]string { return &l.Names }),
	b.NewField("label_names", "The names of the text columns; empty without a header.", b.Strings,
		func(l *rows.Layout) *[]string { return &l.LabelNames }),
	b.NewField("label_columns", "The positions of the text columns.", b.List(b.Position),
		func(l *rows.Layout) *[]int { return &l.LabelColumns }),
	b.NewField("width", "How many numbers a row has.", b.Int, func(l *rows.Layout) *int { return &l.Width }),
	b.NewField("count", "How many rows word2vec's first line promises.", absentIf(-1),
		func(l *rows.Layout) *int { return &l.Count }),
	b.NewField("comment", "What begins a comment line.", b.String, func(l *rows.Layout) *string { return &l.Comment }),
	b.NewField("skipped", "The numbers of the title, comment and empty lines before the first row.", b.List(b.Int),
		func(l *rows.Layout) *[]int { return &l.Skipped }),
	b.NewField("units", "The units of the numeric columns; empty unless a line of them follows the header.", b.Strings,
		func(l *rows.Layout) *[]string { return &l.Units }),
	b.NewField("doubts", "A warning for each guess that could be wrong, with the option that settles it.", b.Strings,
		func(l *rows.Layout) *[]string { return &l.Doubts }),
)

type rowSource struct{ opened[rows.Row, *rows.Reader] }

func (s *rowSource) layout() (rows.Layout, error) {
	s.input.note(true)
	return s.reader.Layout()
}

var rowsType = fileIterator("Rows", "The rows of a table.", "row", rowType,
	func(self b.Param[*rowSource]) []b.Member {
		return []b.Member{b.Func1("layout", "Tells what was worked out from the head of the file.",
			(*rowSource).layout, self, layoutType)}
	})

func (g *grants) rows(caller *b.Instance, path string, o rowReading) (*rowSource, error) {
	o.Lines = o.forFile(caller, path)
	source, err := openReader(g, caller, path, rows.NewReader, o.Options)
	return &rowSource{source}, err
}

// tableFields are the options of a call that reads a table whose rows all have one width.
func tableFields[S any](in func(*S) *rowReading) []b.Field[S] {
	return append(readingFields(func(o *S) *reading { return &in(o).reading }),
		bitsField(func(o *S) *int { return &in(o).Bits }),
		b.NewField("sep", `What stands between cells; " " means runs of spaces and tabs.`,
			nonEmptyString, func(o *S) *string { return &in(o).Sep }),
		decimalField(func(o *S) *byte { return &in(o).Decimal }),
		b.NewField("header", "Whether a line of names comes before the rows.",
			b.Optional(b.Bool), func(o *S) **bool { return &in(o).Header }),
		b.NewField("skip", "How many lines to drop from the top.",
			b.Optional(b.IntBetween(0, math.MaxInt)), func(o *S) **int { return &in(o).Skip }),
		b.NewField("footer", "How many rows to drop from the end; 0 keeps a row of totals.",
			b.Optional(b.IntBetween(0, math.MaxInt)), func(o *S) **int { return &in(o).Footer }),
		b.NewField("comment", `What begins a comment line; "" for none.`,
			b.Optional(b.String), func(o *S) **string { return &in(o).Comment }),
		quoteField(func(o *S) **bool { return &in(o).Quote }),
		b.NewField("label", "Whether the first column is text.",
			b.Optional(b.Bool), func(o *S) **bool { return &in(o).Label }),
		b.NewField("label_columns", "The positions of all the text columns, such as those of ids.",
			b.List(b.Position), func(o *S) *[]int { return &in(o).LabelColumns }),
		b.NewField("text", "The names of columns that are text, beside those inferred.",
			b.Strings, func(o *S) *[]string { return &in(o).Text }),
		b.NewField("missing", "The words that mean NaN, in place of the usual ones, such as NA.",
			b.Strings, func(o *S) *[]string { return &in(o).Missing }),
	)
}

func quoteField[S any](in func(*S) **bool) b.Field[S] {
	return b.NewField("quote", "With false, a quote is an ordinary character.", b.Optional(b.Bool), in)
}
