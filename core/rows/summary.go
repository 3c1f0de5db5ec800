package rows

import (
	"context"
	"encoding/binary"
	"hash/maphash"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/table"
)

// SummaryOptions say how Summarize groups rows, and what it gathers.
type SummaryOptions struct {
	// By names the columns that tell groups apart, as Options.Text does. They are read as text, whatever they hold.
	By []string
	// ByPosition refuses a table with a header, where a number in By would be taken for a name.
	ByPosition bool
	// Histograms asks for one of each numeric column in each group.
	Histograms bool
	// MaxBytes bounds the memory of the groups and of their results; 0 means no bound.
	MaxBytes int
}

// Group holds the statistics of the rows that have the same cells in some columns. Each vector has one value for each
// numeric column, as the method of [floats.Stats] with the same name gives it.
type Group struct {
	Key                               []string
	Count                             int // of rows
	Sum, Mean, Std, Min, Max, Missing floats.Vector
	Histograms                        []floats.Histogram // nil unless asked for

	stats *floats.Stats // the running statistics, until the last row has been added
}

// finish turns the running statistics into results, and lets go of them so that both are never held for all groups.
func (g *Group) finish() {
	s := g.stats
	g.Count, g.stats = s.Count(), nil
	g.Sum, g.Mean, g.Std, g.Min, g.Max, g.Missing = s.Sum(), s.Mean(), s.Std(), s.Min(), s.Max(), s.Missing()
}

// These estimate the bytes that a group takes besides its key, including the copy of its results that a script gets.
const (
	groupBytes     = 2048
	columnBytes    = 128
	histogramBytes = 256
)

// Summarize reads all the rows, and gives the statistics of each group in order of first appearance. With no o.By there
// is one group, even of no rows. Groups that would pass o.MaxBytes are an error with the code limit. Call it in place
// of Next. Ask for the Layout only afterwards, since o.By changes it, and a column that is empty in the head may prove
// to be text.
//
// The result is that of adding the rows one by one, to the last bit, however many cores there are.
func (r *Reader) Summarize(ctx context.Context, o SummaryOptions) ([]*Group, error) {
	by, err := r.findKeyColumns(o)
	if err != nil {
		return nil, err
	}
	s := &summary{
		options: o, by: by, width: r.parser.format.width, path: r.parser.options.Lines.Path,
		seed: maphash.MakeSeed(), byKey: map[string]*keyedGroup{},
	}
	if len(by) > 0 {
		s.cache = make([]atomic.Pointer[keyedGroup], cachedGroups)
	} else if _, err := s.newGroup(nil, []string{}, 0); err != nil {
		return nil, err
	}
	if r.parser.lateText = map[int]error{}; r.parser.options.Bits != 32 {
		r.parser.footer.ownSums = s.sums
	}
	err = r.batches(s.findCachedGroups, func(b *Batch) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return s.add(b)
	})
	if err != nil {
		return nil, table.WithoutRaggedAdvice(err)
	}
	for _, group := range s.groups {
		group.finish()
	}
	if err := r.parser.dropLateText(s.groups); err != nil {
		return nil, err
	}
	return s.groups, nil
}

type summary struct {
	options SummaryOptions
	// by has the positions of the key columns, counted among the text columns alone.
	by    []int
	width int
	path  string
	seed  maphash.Seed
	// cache holds groups by the hash of their keys, so that the goroutines which parse ahead can look them up without a
	// lock.
	cache []atomic.Pointer[keyedGroup]

	// Only the caller's goroutine may use these.
	usedBytes int
	groups    []*Group
	byKey     map[string]*keyedGroup
}

type keyedGroup struct {
	key   string
	group *Group
}

const cachedGroups = 1 << 14

// keyOf is valid until the next call for the same batch.
func (s *summary) keyOf(b *Batch, row int) []byte {
	if len(s.by) == 1 {
		return b.Label(row, s.by[0])
	}
	key := b.joinedKey[:0]
	for _, label := range s.by {
		cell := b.Label(row, label)
		key = append(binary.AppendUvarint(key, uint64(len(cell))), cell...)
	}
	b.joinedKey = key
	return key
}

func (s *summary) cacheSlot(key []byte) *atomic.Pointer[keyedGroup] {
	return &s.cache[maphash.Bytes(s.seed, key)%cachedGroups]
}

func (s *summary) findCachedGroups(b *Batch) {
	if len(s.by) == 0 {
		return
	}
	for row := range b.Rows {
		key := s.keyOf(b, row)
		var group *Group
		if slot := s.cacheSlot(key).Load(); slot != nil && slot.key == string(key) {
			group = slot.group
		}
		b.groups = append(b.groups, group)
	}
}

func (s *summary) add(b *Batch) (err error) {
	for row := range b.Rows {
		var group *Group
		if len(s.by) == 0 {
			group = s.groups[0]
		} else if row < len(b.groups) {
			group = b.groups[row]
		}
		if group == nil {
			if group, err = s.groupOf(b, row); err != nil {
				return err
			}
		}
		from, to := row*s.width, (row+1)*s.width
		if err := group.stats.Add(b.Values.Slice(from, to)); err != nil {
			return err
		}
		for i := range group.Histograms {
			group.Histograms[i].Add(b.Values.At(from + i))
		}
	}
	return nil
}

// sums returns the sum of each column over all the groups, for the check of a row of totals.
func (s *summary) sums() []table.Sum {
	sums := make([]table.Sum, s.width)
	for _, group := range s.groups {
		addUp(sums, group.stats.Sum().F64, s.width)
	}
	return sums
}

func (s *summary) groupOf(b *Batch, row int) (_ *Group, err error) {
	key := s.keyOf(b, row)
	found, ok := s.byKey[string(key)]
	if !ok {
		cells := make([]string, len(s.by))
		for i, label := range s.by {
			cells[i] = string(b.Label(row, label))
		}
		if found, err = s.newGroup(key, cells, b.Line(row)); err != nil {
			return nil, err
		}
	}
	s.cacheSlot(key).Store(found)
	return found.group, nil
}

func (s *summary) newGroup(key []byte, cells []string, line int) (*keyedGroup, error) {
	s.usedBytes += groupBytes + 3*len(key) + s.width*columnBytes
	if s.options.Histograms {
		s.usedBytes += s.width * histogramBytes
	}
	if s.options.MaxBytes > 0 && s.usedBytes > s.options.MaxBytes {
		refusal := fault.New(fault.Limit, "more than %d groups would pass the limit of %d bytes; "+
			"set `by` to columns that have fewer different cells", len(s.groups), s.options.MaxBytes)
		if len(s.groups) == 0 {
			refusal = fault.New(fault.Limit, "the statistics of %d columns would pass the limit of %d bytes; "+
				"split the table", s.width, s.options.MaxBytes)
		}
		refusal.Path, refusal.Line = s.path, line
		return nil, refusal
	}
	made := &keyedGroup{string(key), &Group{Key: cells, stats: floats.NewStats(s.width)}}
	if s.options.Histograms {
		made.group.Histograms = make([]floats.Histogram, s.width)
	}
	s.groups, s.byKey[made.key] = append(s.groups, made.group), made
	return made, nil
}
