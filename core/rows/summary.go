package rows

import (
	"encoding/binary"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// Group is the rows that have the same cells in some text columns.
type Group struct {
	Key   []string
	Stats floats.Stats
}

// What a group takes, besides its key.
const (
	groupBytes          = 256
	bytesPerFourColumns = 320
)

// Summarize reads all the rows, and gives the statistics of each group in order of first appearance. by
// lists the text columns that tell groups apart, counted from 0 among the text columns. With none
// there is one group, even of no rows. Groups that would take more than maxBytes are an error with the code limit.
//
// The result is that of adding the rows one by one, to the last bit, however many cores there are.
func (r *Reader) Summarize(by []int, maxBytes int) ([]*Group, error) {
	layout, err := r.Layout()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(by, func(label int) bool { return label < 0 || label >= len(layout.LabelColumns) }) {
		return nil, fault.New(fault.Argument, "`by` names a column that is not text; the table has %d text columns", len(layout.LabelColumns))
	}
	s := &summary{by: by, width: layout.Width, spare: maxBytes, byKey: map[string]*Group{}, path: r.options.Lines.Path}
	if len(by) == 0 {
		s.groups = []*Group{{Key: []string{}}}
	}
	if err := r.Batches(s.add); err != nil {
		return nil, err
	}
	return s.groups, nil
}

type summary struct {
	by           []int
	width, spare int
	path         string
	groups       []*Group
	byKey        map[string]*Group
	joined       []byte
}

func (s *summary) add(b *Batch) error {
	for row := range b.Rows {
		group, err := s.groupOf(b, row)
		if err != nil {
			return err
		}
		var values floats.Vector
		if from, to := row*s.width, (row+1)*s.width; b.Values.F32 != nil {
			values.F32 = b.Values.F32[from:to]
		} else {
			values.F64 = b.Values.F64[from:to]
		}
		if err := group.Stats.Add(values); err != nil {
			return err
		}
	}
	return nil
}

func (s *summary) groupOf(b *Batch, row int) (*Group, error) {
	if len(s.by) == 0 {
		return s.groups[0], nil
	}
	key := b.Label(row, s.by[0])
	if len(s.by) > 1 {
		key = s.joined[:0]
		for _, label := range s.by {
			cell := b.Label(row, label)
			key = append(binary.AppendUvarint(key, uint64(len(cell))), cell...)
		}
		s.joined = key
	}
	if group := s.byKey[string(key)]; group != nil {
		return group, nil
	}
	s.spare -= groupBytes + 2*len(key) + (s.width+3)/4*bytesPerFourColumns
	if s.spare < 0 {
		refusal := fault.New(fault.Limit, "there are more than %d groups, which is too many to hold; "+
			"make `by` columns that have fewer different cells", len(s.groups))
		refusal.Path, refusal.Line = s.path, b.Line(row)
		return nil, refusal
	}
	group := new(Group)
	for _, label := range s.by {
		group.Key = append(group.Key, string(b.Label(row, label)))
	}
	s.groups, s.byKey[string(key)] = append(s.groups, group), group
	return group, nil
}
