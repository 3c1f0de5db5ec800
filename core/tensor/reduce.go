package tensor

import (
	"context"
	"math"
	"slices"

	"github.com/sennit/sennit/core/floats"
)

// NaNPolicy says what a reduction does with NaN.
type NaNPolicy bool

// The policies for NaN.
const (
	SpreadNaN NaNPolicy = false // a NaN makes the result NaN
	SkipNaN   NaNPolicy = true  // a NaN counts as missing
)

// Sum adds up the values along dims, or along every axis if none is given, and drops those axes. Like the other
// reductions it works in 64 bits, and rounds the result to t's width.
func (t *Tensor) Sum(ctx context.Context, nan NaNPolicy, dims ...string) (*Tensor, error) {
	return t.reduce(ctx, nan, dims, sumOf, addToSum, (*tally).sum)
}

// Mean is [Tensor.Sum] for the mean, which is NaN for no values.
func (t *Tensor) Mean(ctx context.Context, nan NaNPolicy, dims ...string) (*Tensor, error) {
	return t.reduce(ctx, nan, dims, meanOf, addToSum, (*tally).average)
}

// Std is [Tensor.Sum] for the sample standard deviation, which is NaN for fewer than two values.
func (t *Tensor) Std(ctx context.Context, nan NaNPolicy, dims ...string) (*Tensor, error) {
	return t.reduce(ctx, nan, dims, deviationOf, addToSpread, (*tally).deviation)
}

// Min is [Tensor.Sum] for the least value, which is NaN for no values.
func (t *Tensor) Min(ctx context.Context, nan NaNPolicy, dims ...string) (*Tensor, error) {
	return t.reduce(ctx, nan, dims, leastOf, addToLeast, (*tally).extremeValue)
}

// Max is [Tensor.Sum] for the greatest value, which is NaN for no values.
func (t *Tensor) Max(ctx context.Context, nan NaNPolicy, dims ...string) (*Tensor, error) {
	return t.reduce(ctx, nan, dims, greatestOf, addToGreatest, (*tally).extremeValue)
}

// Norm is [Tensor.Sum] for the Euclidean length.
func (t *Tensor) Norm(ctx context.Context, nan NaNPolicy, dims ...string) (*Tensor, error) {
	return t.reduce(ctx, nan, dims, lengthOf, addToLength, (*tally).length)
}

// reduce lets the kernels try first. A lane that they cannot take, or for which they give NaN, is tallied.
func (t *Tensor) reduce(
	ctx context.Context, nan NaNPolicy, dims []string,
	what statistic, add func(*tally, []float64), result func(*tally) float64,
) (*Tensor, error) {
	positions, err := t.findAll(dims)
	if err != nil {
		return nil, err
	}
	l, kept := lanesOf(t.axes, func(position int) bool { return len(dims) == 0 || slices.Contains(positions, position) })
	out, err := allocate(ctx, t.Bits(), kept)
	if err != nil {
		return nil, err
	}
	if l.values, err = t.data.dense(ctx); err != nil {
		return nil, err
	}
	if l.areSlabs() {
		if out.F32 != nil {
			err = reduceSlabs(ctx, l, what, out.F32)
		} else {
			err = reduceSlabs(ctx, l, what, out.F64)
		}
		if err != nil {
			return nil, err
		}
		l.isDone = func(lane int) bool { return !math.IsNaN(out.At(lane)) }
	}
	err = l.tally(ctx, nan, add, func(first int, tallies []tally, _ []float64) {
		for i := range tallies {
			if !l.areDone(first+i, 1) {
				out.Set(first+i, result(&tallies[i]))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return newTensor(kept, out), nil
}

// lanes splits values into lanes, each of which a statistic turns into one number.
type lanes struct {
	values floats.Vector
	starts view // visits the first value of each lane
	along  view // visits a lane, relative to its start

	isDone func(lane int) bool // If set, it lets tally skip the tasks that need no more work.
}

func (l lanes) areDone(first, count int) bool {
	for lane := first; lane < first+count; lane++ {
		if l.isDone == nil || !l.isDone(lane) {
			return false
		}
	}
	return true
}

// laneGroup is how many lanes advance together, so that the columns of a table share each line of the cache.
const laneGroup = 16

func lanesOf(axes []axis, reduced func(position int) bool) (l lanes, kept []axis) {
	for i, stride := range stridesOf(axes) {
		if reduced(i) {
			l.along.nest(axes[i].size, stride)
		} else {
			l.starts.nest(axes[i].size, stride)
			kept = append(kept, axes[i])
		}
	}
	return l, kept
}

// tally adds up each lane, and hands finish each group's first lane, its tallies and a block to work in.
func (l lanes) tally(
	ctx context.Context, nan NaNPolicy, add func(*tally, []float64), finish func(int, []tally, []float64),
) error {
	count := l.starts.count()
	return inParallel(ctx, pieces(count, laneGroup), min(l.along.count()+1, taskCost)*laneGroup, func(from, to int) {
		if l.areDone(from*laneGroup, min((to-from)*laneGroup, count-from*laneGroup)) {
			return
		}
		space, buffer := make([]tally, laneGroup), make([]float64, blockSize)
		for group := from; group < to; group++ {
			first := group * laneGroup
			tallies := space[:min(laneGroup, count-first)]
			clear(tallies)
			l.eachBlock(ctx, first, len(tallies), buffer, func(i, _ int, block []float64) {
				if nan == SkipNaN {
					block = slices.DeleteFunc(block, math.IsNaN)
				}
				if len(block) > 0 {
					add(&tallies[i], block)
					tallies[i].count += float64(len(block))
				}
			})
			finish(first, tallies, buffer)
		}
	})
}

// eachBlock reads count lanes into buffer, a block at a time. It gives use the index of the lane among them, the offset
// of the block in the lane, and the block.
func (l lanes) eachBlock(ctx context.Context, first, count int, buffer []float64, use func(int, int, []float64)) {
	length := l.along.count()
	for at := 0; at < length && !ended(ctx, at); at += blockSize {
		block := buffer[:min(blockSize, length-at)]
		for i := range count {
			l.along.read(block, l.values, l.starts.offset(first+i), at)
			use(i, at, block)
		}
	}
}
