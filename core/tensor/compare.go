package tensor

import (
	"context"

	"github.com/sennit/sennit/core/floats"
)

// Gt returns 1 where t is greater than other, and else 0. The axes and the width are those of [Tensor.Add].
// Every comparison with NaN gives 0.
func (t *Tensor) Gt(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.compare(ctx, other, isGreater)
}

// Ge returns 1 where t is at least other; see [Tensor.Gt].
func (t *Tensor) Ge(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.compare(ctx, other, isAtLeast)
}

// Lt returns 1 where t is less than other; see [Tensor.Gt].
func (t *Tensor) Lt(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.compare(ctx, other, isLess)
}

// Le returns 1 where t is at most other; see [Tensor.Gt].
func (t *Tensor) Le(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.compare(ctx, other, isAtMost)
}

// Eq returns 1 where t equals other; see [Tensor.Gt].
func (t *Tensor) Eq(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.compare(ctx, other, isEqual)
}

// Maximum returns the greater of each pair of values, or NaN if either is; see [Tensor.Add].
func (t *Tensor) Maximum(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.compare(ctx, other, keepGreater)
}

// Minimum returns the lesser of each pair of values, or NaN if either is; see [Tensor.Add].
func (t *Tensor) Minimum(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.compare(ctx, other, keepLesser)
}

type comparison int

const (
	isGreater comparison = iota
	isAtLeast
	isLess
	isAtMost
	isEqual
	keepGreater
	keepLesser
)

func (t *Tensor) compare(ctx context.Context, other *Tensor, how comparison) (*Tensor, error) {
	return t.pairRuns(ctx, "compare", other, func(all pairedViews, left, right, out floats.Vector, from, to int) {
		a, b := spreadValues{left, all.left}, spreadValues{right, all.right}
		if out.F32 != nil {
			compareRun(how, out.F32[:to], a, b, from)
		} else {
			compareRun(how, out.F64[:to], a, b, from)
		}
	})
}

func compareRun[T float](how comparison, out []T, left, right spreadValues, from int) {
	a, b := blockReader[T]{spreadValues: left}, blockReader[T]{spreadValues: right}
	for ; from < len(out); from += blockSize {
		count := min(blockSize, len(out)-from)
		compareBlock(how, out[from:][:count], a.block(from, count), b.block(from, count))
	}
}

// compareBlock looks its answers up, since a branch on the values would be mispredicted half of the time.
func compareBlock[T float](how comparison, out, a, b []T) {
	if how == isLess || how == isAtMost {
		a, b = b, a
	}
	a, b = a[:len(out)], b[:len(out)]
	answers := [2]T{0, 1}
	switch how {
	case isGreater, isLess:
		for i := range out {
			out[i] = answers[oneIf(a[i] > b[i])]
		}
	case isAtLeast, isAtMost:
		for i := range out {
			out[i] = answers[oneIf(a[i] >= b[i])]
		}
	case isEqual:
		for i := range out {
			out[i] = answers[oneIf(a[i] == b[i])]
		}
	case keepGreater:
		for i := range out {
			out[i] = max(a[i], b[i])
		}
	case keepLesser:
		for i := range out {
			out[i] = min(a[i], b[i])
		}
	}
}

// oneIf compiles to no branch.
func oneIf(condition bool) (bit int) {
	if condition {
		bit = 1
	}
	return bit & 1
}
