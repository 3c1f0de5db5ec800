package rows

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/table"
)

// findKeyColumns works out the layout with the columns of o.By as text, and returns their positions among the text
// columns.
func (r *Reader) findKeyColumns(o SummaryOptions) ([]int, error) {
	text := r.parser.options.Text
	r.parser.options.Text = slices.Concat(text, o.By)
	layout, err := r.Layout()
	if unknown, ok := errors.AsType[table.UnknownColumn](err); ok && !slices.Contains(text, unknown.Name) {
		if o.ByPosition {
			return nil, r.refuseKey(positionRefusal)
		}
		refusal, _ := errors.AsType[*fault.Error](err)
		refusal.Message = "`by` " + unknown.Error()
	}
	if err != nil {
		return nil, err
	}
	if o.ByPosition && layout.Header {
		return nil, r.refuseKey(positionRefusal)
	}
	names := layout.LabelNames
	if !layout.Header {
		names = nil
		for _, column := range layout.LabelColumns {
			names = append(names, strconv.Itoa(column+1))
		}
	}
	labels := make([]int, len(o.By))
	for i, name := range o.By {
		labels[i] = slices.Index(names, name)
		switch {
		case labels[i] < 0 && layout.Width+len(layout.LabelColumns) == 0: // the input is empty
		case labels[i] < 0:
			return nil, r.refuseKey("`by` names " + fault.Quote(name) + ", which is no text column; check the name, and `label`")
		case slices.Contains(names[labels[i]+1:], name):
			return nil, r.refuseKey("`by` names " + fault.Quote(name) + ", but several columns have that name; rename one")
		}
	}
	return labels, nil
}

const positionRefusal = "`by` holds a position, but the table has a header or no such column; " +
	"give a column's name where there is a header"

func (r *Reader) refuseKey(message string) error {
	refusal := fault.New(fault.Argument, "%s", message)
	refusal.Path = r.parser.options.Lines.Path
	return refusal
}

// noteLateText records the first text in each column that was empty in the head, and so was taken for numbers. Next
// must refuse such text, since earlier rows have been delivered with that column as a number. Summarize delivers
// nothing before the end, so it can still make the column text.

func (b *Batch) noteLateText(line table.Line, late map[int]*table.LineError) {
	if b.lateText == nil {
		b.lateText = map[int]error{}
	}
	for column, bad := range late {
		if b.lateText[column] == nil {
			b.lateText[column] = line.Locate(bad)
		}
	}
}

// dropLateText takes the columns that have proved to be text out of the groups and the layout. A column that holds
// numbers too is refused.
func (p *parser) dropLateText(groups []*Group) error {
	if len(p.lateText) == 0 {
		return nil
	}
	late := slices.Sorted(maps.Keys(p.lateText))
	for _, group := range groups {
		for _, column := range late {
			if int(group.Missing.F64[column]) < group.Count {
				return p.lateText[column]
			}
		}
	}
	format, number, kept := *p.format, 0, []int(nil)
	format.Text = slices.Clone(format.Text)
	for column, isText := range format.Text {
		if isText {
			continue
		}
		if format.Text[column] = p.lateText[number] != nil; !format.Text[column] {
			kept = append(kept, number)
		}
		number++
	}
	if kept == nil {
		return p.lateText[late[0]]
	}
	for _, g := range groups {
		for _, vector := range []*floats.Vector{&g.Sum, &g.Mean, &g.Std, &g.Min, &g.Max, &g.Missing} {
			vector.F64 = keepOnly(vector.F64, kept)
		}
		if g.Histograms != nil {
			g.Histograms = keepOnly(g.Histograms, kept)
		}
	}
	p.revised = &format
	return nil
}

// keepOnly moves the items at some rising indices to the front of list, and drops the rest.
func keepOnly[T any](list []T, indices []int) []T {
	for to, from := range indices {
		list[to] = list[from]
	}
	return list[:len(indices)]
}
