package rows

import (
	"slices"
	"unsafe"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/table"
)

// Batch is some rows of a table side by side. It is valid only until the function that was given it returns.
type Batch struct {
	Rows int
	// Values holds the numbers of all the rows, one row after another. Each row has Layout.Width of them.
	Values floats.Vector
	// labels holds the text cells of all the rows, one row after another, with nil for those that a ragged row lacks.
	labels     [][]byte
	labelCount int
	spans      []rowSpan
	gapBefore  int // which row, from 1, would follow the last blank line

	marked           int           // the last row above any notes and statistics, or -1
	totals           *table.Totals // that row, if it is labelled as one
	endsInStatistics bool          // rows such as Average follow that one

	rows      []Row    // for Next
	groups    []*Group // for Summarize: nil for each row whose group is not yet known
	joinedKey []byte
	lateText  map[int]error // for Summarize: the first text in each numeric column that was empty in the head
}

// rowSpan is the line number of a row, and the index in Batch.Values at which its numbers end.
type rowSpan struct{ line, end int }

// Label gives a row's cell in a text column. Both count from 0, the second among the text columns alone.
func (b *Batch) Label(row, label int) []byte { return b.labels[row*b.labelCount+label] }

// Line gives a row's line number, or 0 in a shard.
func (b *Batch) Line(row int) int { return b.spans[row].line }

// slice returns some of the rows, in the same memory. Its Values are wrong for ragged rows, so use its rows for those.
func (b *Batch) slice(from, to int) Batch {
	width := b.Values.Len() / max(b.Rows, 1)
	part := Batch{
		Rows: to - from, labels: b.labels[from*b.labelCount : to*b.labelCount], labelCount: b.labelCount,
		spans: b.spans[from:to], rows: within(b.rows, from, to), groups: within(b.groups, from, to),
	}
	from, to = from*width, to*width
	part.Values = floats.Vector{F64: within(b.Values.F64, from, to), F32: within(b.Values.F32, from, to)}
	return part
}

func within[T any](list []T, from, to int) []T { return list[min(from, len(list)):min(to, len(list))] }

// detach moves the rows to memory of their own, and tells roughly how many bytes that is.
func (b *Batch) detach() (size int) {
	b.Values.F64, b.Values.F32 = slices.Clone(b.Values.F64), slices.Clone(b.Values.F32)
	b.labels, b.spans, b.rows = slices.Clone(b.labels), slices.Clone(b.spans), slices.Clone(b.rows)
	b.groups = nil
	size = 8*b.Values.Len() + 16*b.Rows + 80*len(b.rows)
	var text slab[byte]
	for i, label := range b.labels {
		b.labels[i], size = text.clone(label), size+24+len(label)
	}
	return size
}

// makeRows copies the rows into memory that they can keep.
func (b *Batch) makeRows() {
	var (
		wide   slab[float64]
		narrow slab[float32]
		labels slab[string]
		text   slab[byte]
	)
	b.rows = slices.Grow(b.rows[:0], b.Rows)[:b.Rows]
	from := 0
	for i, at := range b.spans {
		row := &b.rows[i]
		if *row = (Row{Line: at.line}); b.Values.F32 != nil {
			row.Values.F32 = narrow.clone(b.Values.F32[from:at.end])
		} else {
			row.Values.F64 = wide.clone(b.Values.F64[from:at.end])
		}
		from = at.end
		cells, long := b.labels[i*b.labelCount:][:b.labelCount], false
		for j := range cells {
			if cells[j] == nil {
				cells = cells[:j]
				break
			}
			long = long || len(cells[j]) > slabBytes/16
		}
		if long { // in a slab, its neighbours would keep a long label alive
			row.Labels = make([]string, len(cells))
		} else if len(cells) > 0 {
			row.Labels = labels.take(len(cells))
		}
		for j, cell := range cells {
			row.Labels[j] = unsafe.String(unsafe.SliceData(text.clone(cell)), len(cell))
		}
	}
}

// slabBytes is the size of the allocation that small rows share. Keeping one row alive therefore keeps at most
// that much for its labels, and as much for its values.
const slabBytes = 512

// slab saves narrow rows an allocation each.
type slab[T any] []T

func (s *slab[T]) take(n int) []T {
	if len(*s) < n || *s == nil {
		size := slabBytes / int(unsafe.Sizeof(*new(T)))
		*s = make([]T, max(n, size-size%max(n, 1)))
	}
	taken := (*s)[:n:n]
	*s = (*s)[n:]
	return taken
}

func (s *slab[T]) clone(from []T) []T {
	kept := s.take(len(from))
	copy(kept, from)
	return kept
}
