package rows

import (
	"slices"

	"github.com/sennit/sennit/core/internal/table"
)

// rowFormat is a layout with all else that reading a row depends on.
type rowFormat struct {
	table.Table
	single   bool // 32-bit values
	firstRow int
	skipped  []int
}

func (t *rowFormat) isText(column int) bool { return t.IsText(column) }

// parse is the slow path for reading a row, and the only one that reports errors.
func (t *rowFormat) parse(line []byte) (row Row, bad *table.LineError) {
	if t.single {
		row.Labels, row.Values.F32, bad = table.Read[float32](&t.Table, line)
	} else {
		row.Labels, row.Values.F64, bad = table.Read[float64](&t.Table, line)
	}
	return row, bad
}

// describe gives the layout as callers see it, in memory of its own.
func (t *rowFormat) describe() Layout {
	l := Layout{
		Sep: t.Sep, Decimal: t.Decimal, Header: t.Header, LabelColumns: t.LabelColumns(), Width: t.Width(),
		Count: t.Count, Comment: t.Comment, Skipped: slices.Clone(t.skipped),
	}
	for i, name := range t.Names() {
		if t.IsText(i) {
			l.LabelNames = append(l.LabelNames, name)
		} else {
			l.Names = append(l.Names, name)
		}
	}
	for i, unit := range t.Units {
		if !t.IsText(i) {
			l.Units = append(l.Units, unit)
		}
	}
	return l
}

func (o *Options) forLayout() table.Options {
	return table.Options{
		Lines: o.Lines, Sep: o.Sep, Decimal: o.Decimal, Header: o.Header, Skip: o.Skip, Comment: o.Comment,
		Label: o.Label, Missing: o.Missing, Ragged: o.Ragged, LabelColumns: o.LabelColumns, Text: o.Text,
		Quote: o.Quote,
	}
}
