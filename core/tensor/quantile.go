package tensor

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
)

// Quantile returns the value that the share q of those along dim lie below, and drops that axis. It interpolates
// linearly between the two nearest, which is NumPy's default and type 7 of Hyndman and Fan. A NaN or an empty axis
// gives NaN. Beside an infinity it gives the limit, where NumPy gives NaN.
func (t *Tensor) Quantile(ctx context.Context, dim string, q float64) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	if q < 0 || q > 1 || math.IsNaN(q) {
		return nil, fault.New(fault.Argument, "cannot take the quantile %g; give a share from 0 to 1, "+
			"such as 0.5 for the median", q)
	}
	kept := replaced(t.axes, at, 1)
	out, err := allocate(ctx, t.Bits(), kept)
	if err != nil {
		return nil, err
	}
	length, stride := t.axes[at].size, stridesOf(t.axes)[at]
	if _, err := number.Reserve(ctx, t.Bits(), min(out.Len(), 1), length); err != nil { // each lane is copied
		return nil, err
	}
	values, err := t.data.dense(ctx)
	if err != nil {
		return nil, err
	}
	if values.Bits() == 32 {
		err = quantiles(ctx, out, values.F32, length, stride, q)
	} else {
		err = quantiles(ctx, out, values.F64, length, stride, q)
	}
	if err != nil {
		return nil, err
	}
	return newTensor(kept, out), nil
}

func quantiles[T float](ctx context.Context, out floats.Vector, values []T, length, stride int, q float64) error {
	rank, share := math.Modf(q * float64(length-1))
	return inParallel(ctx, out.Len(), length, func(from, to int) {
		lane := make([]T, length)
		for i := from; i < to; i++ {
			if length == 0 || !copyNumbers(ctx, lane, values[i/stride*stride*length+i%stride:], stride) {
				out.Set(i, math.NaN())
				continue
			}
			selectRank(ctx, lane, int(rank))
			result := float64(lane[int(rank)])
			if share > 0 && ctx.Err() == nil {
				result = interpolate(result, float64(slices.Min(lane[int(rank)+1:])), share)
			}
			if result == 0 { // Which of -0 and 0 was selected is a matter of chance.
				result = 0
			}
			out.Set(i, result)
		}
	})
}

// copyNumbers fills lane with values that are stride apart. It reports false at a NaN, or if the context ends.
func copyNumbers[T float](ctx context.Context, lane, values []T, stride int) bool {
	for from := 0; from < len(lane); from += taskCost {
		if from > 0 && ctx.Err() != nil {
			return false
		}
		for i := from; i < min(from+taskCost, len(lane)); i++ {
			if lane[i] = values[i*stride]; isNaN(lane[i]) {
				return false
			}
		}
	}
	return true
}

// selectRank puts at rank the value that sorting would, with none less after it. This is quickselect, and its pivots
// are random so that no input is slow.
func selectRank[T float](ctx context.Context, values []T, rank int) {
	for len(values) > 1 && (len(values) < taskCost || ctx.Err() == nil) {
		random, size := rand.Uint64(), uint64(len(values))
		a, b, c := values[random%size], values[random>>16%size], values[random>>32%size]
		pivot := max(min(a, b), min(max(a, b), c))
		split := moveToFront(ctx, values, pivot, false)
		if split == 0 { // The pivot is the least value, so only setting aside its equals makes progress.
			if split = moveToFront(ctx, values, pivot, true); rank < split {
				return
			}
		}
		if rank < split {
			values = values[:split]
		} else {
			values, rank = values[split:], rank-split
		}
	}
}

// moveToFront moves the values that are less than pivot, or else those equal to it, and counts them. This is Lomuto's
// partition with no branch on the values.
func moveToFront[T float](ctx context.Context, values []T, pivot T, equal bool) (count int) {
	for from := 0; from < len(values) && (from == 0 || ctx.Err() == nil); from += taskCost {
		part := values[from:min(from+taskCost, len(values))]
		if equal {
			for i, x := range part {
				part[i], values[count] = values[count], x
				count += oneIf(x == pivot)
			}
			continue
		}
		for i, x := range part {
			part[i], values[count] = values[count], x
			count += oneIf(x < pivot)
		}
	}
	return count
}

// interpolate works from the nearer end, as NumPy does. The conversions forbid fusing, which only some processors do.
func interpolate(low, high, share float64) float64 {
	switch gap := high - low; {
	case math.IsInf(gap, 0) || math.IsNaN(gap):
		return float64(low*(1-share)) + float64(high*share)
	case share < 0.5:
		return low + float64(gap*share)
	default:
		return high - float64(gap*(1-share))
	}
}
