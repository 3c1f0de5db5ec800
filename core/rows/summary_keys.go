package rows

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// findKeyColumns works out the layout with the columns of o.By as text, and gives their places among the text columns.
func (r *Reader) findKeyColumns(o SummaryOptions) ([]int, error) {
	text := r.parser.options.Text
	r.parser.options.Text = slices.Concat(text, o.By)
	layout, err := r.Layout()
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Code == fault.Argument {
		isUnknownKey := func(name string) bool {
			return !slices.Contains(text, name) && strings.HasPrefix(refusal.Message, "`text` names "+fault.Quote(name))
		}
		if slices.ContainsFunc(o.By, isUnknownKey) {
			if o.ByPosition {
				return nil, r.refuseKey(positionRefusal)
			}
			refusal.Message = strings.Replace(refusal.Message, "`text`", "`by`", 1)
		}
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
