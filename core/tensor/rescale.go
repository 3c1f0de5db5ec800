package tensor

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
)

// Softmax returns the exponentials of the values, scaled to add up to 1 along dim. A value of -Inf gets 0.
func (t *Tensor) Softmax(ctx context.Context, dim string) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	return t.rescale(ctx, at, func(l lanes, out floats.Vector) error {
		if out.F32 != nil {
			return softmaxSlabs(ctx, l, out.F32)
		}
		return softmaxSlabs(ctx, l, out.F64)
	})
}

// Normalize scales the vectors along dim to length 1. A vector of zeros stays as it is.
//
// Along the last axis of a 32-bit tensor, the result shares t's memory for as long as it is only picked from, as by
// Get and Take, or contracted over that axis with a vector.
func (t *Tensor) Normalize(ctx context.Context, dim string) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	if width := t.axes[at].size; t.Bits() == 32 && at == len(t.axes)-1 && width > 0 && width <= widestRow {
		if result, err := t.normalizeRows(ctx, width); result != nil || err != nil {
			return result, err
		}
	}
	return t.rescale(ctx, at, func(l lanes, out floats.Vector) error {
		return l.tally(ctx, SpreadNaN, addToLength, func(first int, tallies []tally, buffer []float64) {
			l.eachBlock(ctx, first, len(tallies), buffer, func(i, from int, block []float64) {
				if length := tallies[i].length(); length != 0 {
					for k := range block {
						block[k] /= length
					}
				}
				l.along.write(block, out, l.starts.offset(first+i), from)
			})
		})
	})
}

// normalizeRows computes only the lengths, and leaves the division for later; see contents. It returns nil if a length
// does not fit in 32 bits.
func (t *Tensor) normalizeRows(ctx context.Context, width int) (*Tensor, error) {
	count, err := number.Reserve(ctx, 32, shapeOf(t.axes)...)
	if err != nil || count == 0 {
		return nil, err
	}
	values, err := t.data.dense(ctx)
	if err != nil {
		return nil, err
	}
	const leastNormal = 0x1p-126
	var unfit atomic.Bool
	divisors := make([]float32, count/width)
	err = inParallel(ctx, len(divisors), width, func(from, to int) {
		var buffer [blockSize]float64
		for ; from < to; from += blockSize {
			squares := buffer[:min(blockSize, to-from)]
			squareRows(squares, values.F32[from*width:], width)
			for i, square := range squares {
				length := math.Sqrt(square)
				if length == 0 {
					length = 1
				} else if length < leastNormal || length > math.MaxFloat32 {
					unfit.Store(true)
				}
				divisors[from+i] = float32(length)
			}
		}
	})
	if err != nil || unfit.Load() {
		return nil, err
	}
	return &Tensor{axes: t.axes, data: &storage{contents: contents{values, divisors, width}}}, nil
}

// rescale has work fill a result of t's shape from the lanes along an axis, unless that is empty.
func (t *Tensor) rescale(ctx context.Context, at int, work func(lanes, floats.Vector) error) (*Tensor, error) {
	out, err := allocate(ctx, t.Bits(), t.axes)
	if err != nil {
		return nil, err
	}
	if out.Len() == 0 {
		return newTensor(t.axes, out), nil
	}
	l, _ := lanesOf(t.axes, func(position int) bool { return position == at })
	if l.values, err = t.data.dense(ctx); err != nil {
		return nil, err
	}
	if err := work(l, out); err != nil {
		return nil, err
	}
	return newTensor(t.axes, out), nil
}
