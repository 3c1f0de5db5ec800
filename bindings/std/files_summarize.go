package std

import (
	"cmp"
	"strconv"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/rows"
)

// keyColumn picks a column to group by.
type keyColumn = b.Either[string, int]

type summarizing struct {
	rowReading
	by         b.Either[string, []keyColumn]
	sparklines bool
}

var summarizeOptions = b.Options("SummarizeOptions", append(
	tableFields(func(o *summarizing) *rowReading { return &o.rowReading }),
	b.NewField("by", "The columns that tell groups apart: names, or positions if there is no header. "+
		"They are read as text.",
		b.OneOf(nonEmptyString, b.List(b.OneOf(b.String, b.Position))),
		func(o *summarizing) *b.Either[string, []keyColumn] { return &o.by }),
	b.NewField("sparklines", "Also draw a small histogram of each column.", b.Bool,
		func(o *summarizing) *bool { return &o.sparklines }),
)...)

type summary struct {
	names  []string
	groups []*rows.Group
	layout rows.Layout
}

var sparklinesType = b.Derive(b.Optional(b.Strings), nil, func(histograms []floats.Histogram) *[]string {
	if histograms == nil {
		return nil
	}
	drawn := make([]string, len(histograms))
	for i := range histograms {
		drawn[i] = histograms[i].String()
	}
	return &drawn
})

var groupType = b.Derive(b.Record("Group",
	b.NewField("key", "The group's cells in the `by` columns.", b.Strings,
		func(g *rows.Group) *[]string { return &g.Key }),
	b.NewField("count", "How many rows it has.", b.Int, func(g *rows.Group) *int { return &g.Count }),
	b.NewField("sum", "Each column's total.", b.Vector, func(g *rows.Group) *floats.Vector { return &g.Sum }),
	b.NewField("mean", "Each column's mean.", b.Vector, func(g *rows.Group) *floats.Vector { return &g.Mean }),
	b.NewField("std", "Each column's sample standard deviation.", b.Vector,
		func(g *rows.Group) *floats.Vector { return &g.Std }),
	b.NewField("min", "Each column's least value.", b.Vector, func(g *rows.Group) *floats.Vector { return &g.Min }),
	b.NewField("max", "Each column's greatest value.", b.Vector, func(g *rows.Group) *floats.Vector { return &g.Max }),
	b.NewField("missing", "How many values each column lacks.", b.Vector,
		func(g *rows.Group) *floats.Vector { return &g.Missing }),
	b.NewField("sparklines", "Each column's histogram in block characters, if asked for.", sparklinesType,
		func(g *rows.Group) *[]floats.Histogram { return &g.Histograms }),
), nil, func(group *rows.Group) rows.Group { return *group })

var summaryType = b.Record("Summary",
	b.NewField("names", "The names of the numeric columns; empty without a header.", b.Strings,
		func(s *summary) *[]string { return &s.names }),
	b.NewField("groups", "The groups, in order of first appearance. Without `by` there is one.", b.List(groupType),
		func(s *summary) *[]*rows.Group { return &s.groups }),
	b.NewField("layout", "How the file was read.", layoutType, func(s *summary) *rows.Layout { return &s.layout }),
)

func (g *grants) summarizeMember() b.Member {
	return b.Func3("summarize",
		"Gives the statistics of a table's numeric columns, in groups or as a whole, using every core.",
		g.summarize, b.Caller, pathArg, summarizeOptions.Arg("options"), summaryType).Example(`"table.csv"`)
}

// maxGroupBytes applies when MaxBytes is higher, as on the command line, so that grouping by an id is refused
// quickly.
const maxGroupBytes = 512 << 20

func (o *summarizing) summaryOptions(maxBytes int) rows.SummaryOptions {
	options := rows.SummaryOptions{Histograms: o.sparklines, MaxBytes: min(maxBytes, maxGroupBytes)}
	if o.by.First != "" {
		options.By = []string{o.by.First}
	}
	for _, column := range o.by.Second {
		name := column.First
		if column.IsSecond {
			name, options.ByPosition = strconv.Itoa(column.Second+1), true
		}
		options.By = append(options.By, name)
	}
	return options
}

func (g *grants) summarize(caller *b.Instance, path string, o summarizing) (result summary, err error) {
	o.Lines = o.forFile(caller, path)
	source, err := openReader(g, caller, path, rows.NewReader, o.Options)
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, source.Close()) }()
	result.groups, err = source.reader.Summarize(caller.Context(), o.summaryOptions(caller.MaxBytes()))
	source.input.note(err != nil)
	if err != nil {
		return result, err
	}
	result.layout, err = source.reader.Layout()
	result.names = result.layout.Names
	return result, err
}
