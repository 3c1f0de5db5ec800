package rows

import (
	"maps"
	"slices"

	"github.com/sennit/sennit/core/internal/table"
)

// A column that is empty in the head is taken for numbers. Rows that have been given cannot change their width, but
// Summarize gives nothing before the end, so there such a column may still prove to be text.

func (b *Batch) noteLateText(line table.Line, late map[int]*table.LineError) {
	if b.lateText == nil {
		b.lateText = map[int]error{}
	}
	for column, bad := range late {
		if b.lateText[column] == nil {
			b.lateText[column] = line.Place(bad)
		}
	}
}

// dropLateText takes those columns out of the groups and the layout. One that holds numbers too is refused.
func (p *parser) dropLateText(groups []*Group) error {
	if len(p.lateText) == 0 {
		return nil
	}
	late := slices.Sorted(maps.Keys(p.lateText))
	for _, group := range groups {
		missing := group.Stats.Missing().F64
		for _, column := range late {
			if int(missing[column]) < group.Stats.Count() {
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
	for _, group := range groups {
		if group.Stats = group.Stats.Columns(kept); group.Histograms != nil {
			for i, column := range kept {
				group.Histograms[i] = group.Histograms[column]
			}
			group.Histograms = group.Histograms[:len(kept)]
		}
	}
	p.revised = &format
	return nil
}
