package rows

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
)

// rowFormat is a layout with all else that reading a row depends on. It never changes, so any goroutine may use it.
type rowFormat struct {
	table.Table
	firstRow int
	skipped  []int

	scans, spaced bool
	sep           byte
	syntax        number.Syntax
	runs          []int // how many numbers stand before each text column
	width         int   // numbers in all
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
		Lines: linereader.Options(o.Lines), Sep: o.Sep, Decimal: o.Decimal, Header: o.Header, Skip: o.Skip,
		Comment: o.Comment, Label: o.Label, Missing: o.Missing, Ragged: o.Ragged, LabelColumns: o.LabelColumns,
		Text: o.Text, Quote: o.Quote,
	}
}

// Infer implements table.Format.
func (p *parser) Infer(head []table.Line, ended bool) (table.Result, error) {
	if ended && p.footerRows() > 0 {
		above := table.WithoutFooter(head, p.footerRows(), p.options.Comment)
		if found, err := table.Infer(above, true, p.options.forLayout()); found.HasRows && err == nil {
			return found, nil
		}
	}
	return table.Infer(head, ended, p.options.forLayout())
}

// Expects implements table.Format.
func (p *parser) Expects(line []byte) bool {
	return p.format.Ignores(line) || p.format.Fits(line) && !p.format.HasAmbiguousPoint(line)
}

// Adopt implements table.Format.
func (p *parser) Adopt(found *table.Result, given []table.Line) error {
	revised := &rowFormat{Table: found.Table, firstRow: found.FirstRow, skipped: found.Skipped}
	revised.prepareScan(p.options.Lines.Delimiter)
	if early := p.format; early != nil {
		was, is := early.describe(), revised.describe()
		was.Decimal = is.Decimal // the values show whether it matters
		sameColumns := reflect.DeepEqual(was, is) && early.firstRow == revised.firstRow
		for _, line := range given {
			if line.Number >= early.firstRow && (!sameColumns || early.reading(line) != revised.reading(line)) {
				return line.Refuse("this row was read while the input paused, but later lines show another layout; " +
					"read it from a file, or set `sep`, `decimal`, `header` and `text` to suit it")
			}
		}
	}
	p.format, p.warnings = revised, found.Warnings
	return nil
}

// reading formats the result of parsing a line as a string, so that two results can be compared even if they hold NaN.
func (t *rowFormat) reading(line table.Line) string {
	labels, values, bad := table.Read[float64](&t.Table, line.Text)
	return fmt.Sprint(t.Ignores(line.Text), bad == nil, labels, values)
}
