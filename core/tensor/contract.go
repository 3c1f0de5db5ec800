package tensor

import (
	"context"
	"math"

	"github.com/sennit/sennit/core/floats"
)

// Contract returns the product of t and other, summed over dims, without building the product. The axes are those
// that [Pair] gives. The result is 32 bits wide only if both operands are. It adds up in 64 bits, except that a
// product of 32-bit matrices first adds up each 256 terms in 32.
func (t *Tensor) Contract(ctx context.Context, other *Tensor, dims ...string) (*Tensor, error) {
	p, err := pair("contract", t.axes, other.axes, dims)
	if err != nil {
		return nil, err
	}
	axes := p.result()
	out, err := allocate(ctx, max(t.Bits(), other.Bits()), axes)
	if err != nil {
		return nil, err
	}
	if err := contract(ctx, p, t.data, other.data, out); err != nil {
		return nil, err
	}
	return newTensor(axes, out), nil
}

// contraction is a batch of matrix products, whatever the order of the axes.
type contraction struct {
	left, right, out floats.Vector
	summed           pairedViews
	batch            pairedViews // the other axes that both operands have
	rows, columns    pairedViews // the axes that only the left has, and only the right
}

// contract fills out, which starts as zeros, by the method that suits the shapes.
func contract(ctx context.Context, p *pairing, left, right *storage, out floats.Vector) (err error) {
	c := contraction{
		out:     out,
		summed:  p.views(func(a pairedAxis) bool { return a.summed }),
		batch:   p.views(func(a pairedAxis) bool { return !a.summed && a.inLeft != absent && a.inRight != absent }),
		rows:    p.views(func(a pairedAxis) bool { return a.inRight == absent }),
		columns: p.views(func(a pairedAxis) bool { return a.inLeft == absent }),
	}
	depth, rows, columns := c.summed.left.count(), c.rows.out.count(), c.columns.out.count()
	if out.Len() == 0 || depth == 0 {
		return nil
	}
	if depth <= widestRow && c.summed.left.isContiguous() && c.summed.right.isContiguous() {
		switch out.Len() {
		case rows:
			return search(ctx, left, right, out)
		case columns:
			return search(ctx, right, left, out)
		}
	}
	if c.left, err = left.dense(ctx); err != nil {
		return err
	}
	if c.right, err = right.dense(ctx); err != nil {
		return err
	}
	const thinnestTile = 4
	if min(rows, columns) >= thinnestTile {
		if out.F32 != nil {
			return multiplyTiles[float32](ctx, &c)
		}
		return multiplyTiles[float64](ctx, &c)
	}
	return c.multiplyLanes(ctx, p.views(func(a pairedAxis) bool { return !a.summed }))
}

// multiplyLanes works out each value of the result as a sum of its own.
func (c *contraction) multiplyLanes(ctx context.Context, kept pairedViews) error {
	count, depth := c.out.Len(), c.summed.left.count()
	return inParallel(ctx, pieces(count, laneGroup), min(depth, taskCost)*laneGroup, func(from, to int) {
		var a, b [blockSize]float64
		for group := from; group < to; group++ {
			var space [laneGroup]float64
			first := group * laneGroup
			sums := space[:min(laneGroup, count-first)]
			for at := 0; at < depth && !ended(ctx, at); at += blockSize {
				length := min(blockSize, depth-at)
				for i, sum := range sums {
					c.summed.left.read(a[:length], c.left, kept.left.offset(first+i), at)
					c.summed.right.read(b[:length], c.right, kept.right.offset(first+i), at)
					for k, x := range a[:length] {
						sum = math.FMA(x, b[k], sum)
					}
					sums[i] = sum
				}
			}
			kept.out.write(sums, c.out, 0, first)
		}
	})
}

// widestRow bounds the rows that a kernel takes whole, so that none runs long past a deadline.
const widestRow = taskCost

// search sets out to the inner product of each row of a table with a vector, in one pass over the table.
func search(ctx context.Context, table, vector *storage, out floats.Vector) error {
	values, err := vector.dense(ctx)
	if err != nil {
		return err
	}
	width := values.Len()
	query := make([]float64, width)
	inOrder(width).read(query, values, 0, 0)
	c := table.load()
	if c.divisors != nil && c.width != width {
		if c.values, err = table.dense(ctx); err != nil {
			return err
		}
		c.divisors = nil
	}
	results := inOrder(out.Len())
	return inParallel(ctx, out.Len(), width, func(from, to int) {
		var buffer [blockSize]float64
		for ; from < to; from += blockSize {
			sums := buffer[:min(blockSize, to-from)]
			switch {
			case c.divisors != nil:
				dotDividedRows(sums, c.values.F32[from*width:], query, c.divisors[from:])
			case c.values.F32 != nil:
				dotRows32(sums, c.values.F32[from*width:], query)
			default:
				dotRows64(sums, c.values.F64[from*width:], query)
			}
			results.write(sums, out, 0, from)
		}
	})
}
