package tensor

import (
	"context"
	"sync"

	"github.com/sennit/sennit/core/floats"
)

// A matrix product is cut into tiles, which fit the cache and are each one task. A tile is cut into patches, whose
// sums fit the registers. Every sum takes its terms in order, so the sizes have no effect on the result.
const (
	patchRows, patchColumns = 6, 8
	tileRows, tileColumns   = 43 * patchRows, 32 * patchColumns
	tileDepth               = 256
)

// tileSpace is the memory in which one tile is worked out.
type tileSpace struct {
	left  [tileRows * tileDepth]float64
	right [tileColumns * tileDepth]float64
	sums  [tileRows * tileColumns]float64
}

var tileSpaces = sync.Pool{New: func() any { return new(tileSpace) }}

// span is a range of the visits of a view.
type span struct{ first, count int }

func (c *contraction) multiplyTiles(ctx context.Context) error {
	rows, columns, depth := c.rows.out.count(), c.columns.out.count(), c.summed.left.count()
	down, across := pieces(rows, tileRows), pieces(columns, tileColumns)
	cost := min(rows, tileRows) * min(columns, tileColumns) * min(depth, tileDepth)
	return inParallel(ctx, c.batch.out.count()*down*across, cost, func(from, to int) {
		space := tileSpaces.Get().(*tileSpace)
		defer tileSpaces.Put(space)
		for tile := from; tile < to; tile++ {
			row, column := tile/across%down*tileRows, tile%across*tileColumns
			c.multiplyTile(ctx, space, tile/across/down,
				span{row, min(tileRows, rows-row)}, span{column, min(tileColumns, columns-column)})
		}
	})
}

func (c *contraction) multiplyTile(ctx context.Context, space *tileSpace, batch int, rows, columns span) {
	width := pieces(columns.count, patchColumns) * patchColumns
	sums := space.sums[:pieces(rows.count, patchRows)*patchRows*width]
	clear(sums)
	depth := c.summed.left.count()
	for at := 0; at < depth && ctx.Err() == nil; at += tileDepth {
		terms := span{at, min(tileDepth, depth-at)}
		pack(space.left[:], patchRows, c.left, c.batch.left.offset(batch), c.rows.left, rows, c.summed.left, terms)
		pack(space.right[:], patchColumns, c.right, c.batch.right.offset(batch), c.columns.right, columns,
			c.summed.right, terms)
		for j := 0; j < columns.count; j += patchColumns {
			for i := 0; i < rows.count; i += patchRows {
				multiplyPatch(sums[i*width+j:], width, space.left[i*terms.count:], space.right[j*terms.count:],
					terms.count)
			}
		}
	}
	for i := range rows.count {
		base := c.batch.out.offset(batch) + c.rows.out.offset(rows.first+i)
		c.columns.out.write(sums[i*width:][:columns.count], c.out, base, columns.first)
	}
}

// pack copies the terms of some lines, which are rows or columns, into panels of width lines each. A panel has the
// first term of each of its lines, then the second, and so on, which is how multiplyPatch reads them.
func pack(
	panels []float64, width int, values floats.Vector, base int, across view, lines span, along view, terms span,
) {
	var starts [max(patchRows, patchColumns)]int
	var offsets [tileDepth]int
	for k := range terms.count {
		offsets[k] = base + along.offset(terms.first+k)
	}
	for line := 0; line < lines.count; line += width {
		for i := range width {
			// The last line fills up the last panel. The sums that come of that are never used.
			starts[i] = across.offset(lines.first + min(line+i, lines.count-1))
		}
		if values.F32 != nil {
			packPanel(panels[line*terms.count:], values.F32, starts[:width], offsets[:terms.count])
		} else {
			packPanel(panels[line*terms.count:], values.F64, starts[:width], offsets[:terms.count])
		}
	}
}

func packPanel[T float](panel []float64, values []T, starts, offsets []int) {
	for k, offset := range offsets {
		term := panel[k*len(starts):][:len(starts)]
		for i, start := range starts {
			term[i] = float64(values[start+offset])
		}
	}
}
