package tensor

import (
	"context"
	"sync"
	"unsafe"

	"github.com/sennit/sennit/core/floats"
)

// A matrix product is cut into tiles, which fit the cache and are each one task. A tile is cut into patches, whose
// sums fit the registers. Every sum takes its terms in order, so only tileDepth affects the result, and in 32 bits.
const (
	patchRows, patchBytes = 6, 64
	tileRows, tileColumns = 3 * bandRows, 512
	tileDepth             = 256
	bandRows              = 15 * patchRows // Only so many rows are packed at once, which stay in the second-level cache.
)

func patchColumns[T float]() int { return patchBytes / int(unsafe.Sizeof(T(0))) }

// tileSpace is the memory in which one tile is worked out.
type tileSpace[T float] struct {
	left  [bandRows * tileDepth]T
	right [tileColumns * (tileDepth + 1)]T
	sums  [tileRows * tileColumns]float64
}

// tileSpaces has a pool for each width.
var tileSpaces [2]sync.Pool

// span is a range of the visits of a view.
type span struct{ first, count int }

func multiplyTiles[T float](ctx context.Context, c *contraction) error {
	rows, columns, depth := c.rows.out.count(), c.columns.out.count(), c.summed.left.count()
	down, across := pieces(rows, tileRows), pieces(columns, tileColumns)
	cost := min(rows, tileRows) * min(columns, tileColumns) * min(depth, tileDepth)
	return inParallel(ctx, c.batch.out.count()*down*across, cost, func(from, to int) {
		pool := &tileSpaces[c.out.Bits()/64]
		space, ok := pool.Get().(*tileSpace[T])
		if !ok {
			space = new(tileSpace[T])
		}
		defer pool.Put(space)
		for tile := from; tile < to; tile++ {
			row, column := tile/across%down*tileRows, tile%across*tileColumns
			space.multiply(ctx, c, tile/across/down,
				span{row, min(tileRows, rows-row)}, span{column, min(tileColumns, columns-column)})
		}
	})
}

func (space *tileSpace[T]) multiply(ctx context.Context, c *contraction, batch int, rows, columns span) {
	step := patchColumns[T]()
	width := pieces(columns.count, step) * step
	sums := space.sums[:pieces(rows.count, patchRows)*patchRows*width]
	clear(sums)
	depth := c.summed.left.count()
	for at := 0; at < depth && ctx.Err() == nil; at += tileDepth {
		terms := span{at, min(tileDepth, depth-at)}
		packColumns(space.right[:],
			panelSource{c.right, c.batch.right.offset(batch), c.columns.right, c.summed.right, columns, terms})
		for row := 0; row < rows.count; row += bandRows {
			band := span{rows.first + row, min(bandRows, rows.count-row)}
			packRows(space.left[:], panelSource{c.left, c.batch.left.offset(batch), c.rows.left, c.summed.left, band, terms})
			for j := 0; j < columns.count; j += step {
				for i := 0; i < band.count; i += patchRows {
					multiplyPatch(sums[(row+i)*width+j:], width, space.left[i*tileDepth:],
						space.right[j*(terms.count+1):], terms.count)
				}
			}
		}
	}
	for i := range rows.count {
		base := c.batch.out.offset(batch) + c.rows.out.offset(rows.first+i)
		c.columns.out.write(sums[i*width:][:columns.count], c.out, base, columns.first)
	}
}

// panelSource is some terms of some lines of an operand, which are its rows or columns. They are copied into panels,
// each with the lines of one patch. The last line fills up the last panel; the sums that come of that are never used.
type panelSource struct {
	values        floats.Vector
	base          int
	across, along view
	lines, terms  span
}

func (s *panelSource) start(line int) int {
	return s.base + s.across.offset(s.lines.first+min(line, s.lines.count-1))
}

// packRows makes panels that have one line after another, tileDepth apart.
func packRows[T float](panels []T, s panelSource) {
	if !s.along.isContiguous() {
		pack(panels, s, patchRows, patchRows*tileDepth, tileDepth, 1)
		return
	}
	for line := range pieces(s.lines.count, patchRows) * patchRows {
		readAs(s.along, panels[line*tileDepth:][:s.terms.count], s.values, s.start(line), s.terms.first)
	}
}

// packColumns makes panels that have the first term of each line, then the second, and so on. Each has room for
// one more term, or else they would all start in the same set of the cache.
func packColumns[T float](panels []T, s panelSource) {
	width, room := patchColumns[T](), s.terms.count+1
	if values := valuesAs[T](s.values); values != nil && s.across.isContiguous() {
		const piece = 8
		whole := s.lines.count / width * width
		for k := range s.terms.count {
			term := values[s.start(0)+s.along.offset(s.terms.first+k):][:whole]
			for line := 0; line < whole; line += width {
				to := panels[line*room+k*width:]
				for i := 0; i < width; i += piece {
					held := [piece]T(term[line+i:]) // Through a variable, this is a few moves and not a call.
					*(*[piece]T)(to[i:]) = held
				}
			}
		}
		panels, s.lines = panels[whole*room:], span{s.lines.first + whole, s.lines.count - whole}
	}
	pack(panels, s, width, width*room, 1, width)
}

// pack makes panels of width lines, from any layout. The strides are those of the panels.
func pack[T float](panels []T, s panelSource, width, panelStride, lineStride, termStride int) {
	var space [tileDepth]int
	offsets := space[:s.terms.count]
	for k := range offsets {
		offsets[k] = s.along.offset(s.terms.first + k)
	}
	for line := 0; line < pieces(s.lines.count, width)*width; line += 2 {
		to, a, b := panels[line/width*panelStride+line%width*lineStride:], s.start(line), s.start(line+1)
		if s.values.F32 != nil {
			packPair(to, s.values.F32[a:], s.values.F32[b:], offsets, lineStride, termStride)
		} else {
			packPair(to, s.values.F64[a:], s.values.F64[b:], offsets, lineStride, termStride)
		}
	}
}

func packPair[To, From float](to []To, a, b []From, offsets []int, lineStride, termStride int) {
	for k, offset := range offsets {
		to[k*termStride], to[k*termStride+lineStride] = To(a[offset]), To(b[offset])
	}
}
