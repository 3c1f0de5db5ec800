package std

import (
	"math"

	b "github.com/sennit/sennit/bindings"
)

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
