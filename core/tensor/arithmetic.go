package tensor

import (
	"context"
	"math"

	"github.com/sennit/sennit/core/floats"
)

// Add returns t + other, with the axes that [Pair] gives. It is 32 bits wide only if both are. [Scalar] makes an
// operand of a number.
func (t *Tensor) Add(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.arithmetic(ctx, "add", other, opAdd)
}

// Sub returns t - other; see [Tensor.Add].
func (t *Tensor) Sub(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.arithmetic(ctx, "subtract", other, opSub)
}

// Mul returns t times other, value by value; see [Tensor.Add].
func (t *Tensor) Mul(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.arithmetic(ctx, "multiply", other, opMul)
}

// Div returns t divided by other; see [Tensor.Add].
func (t *Tensor) Div(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.arithmetic(ctx, "divide", other, opDiv)
}

// Pow returns t to the power of other; see [Tensor.Add].
func (t *Tensor) Pow(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.combine(ctx, "take the power of", other, func(a, b []float64) {
		for i := range a {
			a[i] = math.Pow(a[i], b[i])
		}
	})
}

// Neg returns each value with the opposite sign.
func (t *Tensor) Neg(ctx context.Context) (*Tensor, error) { return t.unary(ctx, opNeg) }

// Exp returns e to the power of each value.
func (t *Tensor) Exp(ctx context.Context) (*Tensor, error) {
	return t.mapRuns(ctx, exponentiate[float32], exponentiate[float64])
}

// Log returns the natural logarithm of each value.
func (t *Tensor) Log(ctx context.Context) (*Tensor, error) { return t.apply(ctx, math.Log) }

// Sqrt returns the square root of each value.
func (t *Tensor) Sqrt(ctx context.Context) (*Tensor, error) { return t.unary(ctx, opSqrt) }

// Abs returns the magnitude of each value.
func (t *Tensor) Abs(ctx context.Context) (*Tensor, error) { return t.unary(ctx, opAbs) }

func (t *Tensor) unary(ctx context.Context, op operator) (*Tensor, error) {
	return t.mapRuns(ctx,
		func(out, values []float32) { operate(op, out, values, values) },
		func(out, values []float64) { operate(op, out, values, values) })
}

func (t *Tensor) apply(ctx context.Context, function func(float64) float64) (*Tensor, error) {
	return t.mapRuns(ctx, eachValue[float32](function), eachValue[float64](function))
}

func eachValue[T float](function func(float64) float64) func(out, values []T) {
	return func(out, values []T) {
		for i, x := range values {
			out[i] = T(function(float64(x)))
		}
	}
}

// mapRuns has the function for t's width fill each run of the result from that run of t.
func (t *Tensor) mapRuns(
	ctx context.Context, narrow func(out, values []float32), wide func(out, values []float64),
) (*Tensor, error) {
	out, err := allocate(ctx, t.Bits(), t.axes)
	if err != nil {
		return nil, err
	}
	values, err := t.data.dense(ctx)
	if err != nil {
		return nil, err
	}
	err = inParallel(ctx, out.Len(), 1, func(from, to int) {
		if out.F32 != nil {
			narrow(out.F32[from:to], values.F32[from:to])
		} else {
			wide(out.F64[from:to], values.F64[from:to])
		}
	})
	if err != nil {
		return nil, err
	}
	return newTensor(t.axes, out), nil
}

func (t *Tensor) arithmetic(ctx context.Context, verb string, other *Tensor, op operator) (*Tensor, error) {
	return t.pairRuns(ctx, verb, other, func(all pairedViews, left, right, out floats.Vector, from, to int) {
		if out.F32 != nil {
			operateOnRun(op, all, left, right, out.F32[:to], from)
		} else {
			operateOnRun(op, all, left, right, out.F64[:to], from)
		}
	})
}

func operateOnRun[T float](op operator, all pairedViews, left, right floats.Vector, out []T, from int) {
	var a, b [2 * blockSize]T
	var x, y []T
	for ; from < len(out); from += len(a) {
		count := min(len(a), len(out)-from)
		// A single number fills its block just once.
		if x == nil || left.Len() > 1 {
			x = borrow(all.left, a[:count], left, from)
		}
		if y == nil || right.Len() > 1 {
			y = borrow(all.right, b[:count], right, from)
		}
		operate(op, out[from:][:count], x, y)
	}
}

// combine has replace turn each block of left values into the result. It works in 64 bits at either width.
func (t *Tensor) combine(
	ctx context.Context, verb string, other *Tensor, replace func(a, b []float64),
) (*Tensor, error) {
	return t.pairRuns(ctx, verb, other, func(all pairedViews, left, right, out floats.Vector, from, to int) {
		var a, b [blockSize]float64
		for ; from < to; from += blockSize {
			count := min(blockSize, to-from)
			all.left.read(a[:count], left, 0, from)
			all.right.read(b[:count], right, 0, from)
			replace(a[:count], b[:count])
			all.out.write(a[:count], out, 0, from)
		}
	})
}

// pairRuns pairs the axes of two operands, and has work fill each run of the result.
func (t *Tensor) pairRuns(
	ctx context.Context, verb string, other *Tensor,
	work func(all pairedViews, left, right, out floats.Vector, from, to int),
) (*Tensor, error) {
	p, err := pair(verb, t.axes, other.axes, nil)
	if err != nil {
		return nil, err
	}
	axes := p.result()
	out, err := allocate(ctx, max(t.Bits(), other.Bits()), axes)
	if err != nil {
		return nil, err
	}
	left, err := t.data.dense(ctx)
	if err != nil {
		return nil, err
	}
	right, err := other.data.dense(ctx)
	if err != nil {
		return nil, err
	}
	all := p.views(func(pairedAxis) bool { return true })
	err = inParallel(ctx, out.Len(), 1, func(from, to int) { work(all, left, right, out, from, to) })
	if err != nil {
		return nil, err
	}
	return newTensor(axes, out), nil
}

// pairedViews visits the same positions in both operands and in the result.
type pairedViews struct{ left, right, out view }

// views returns the views along the chosen axes.
func (p *pairing) views(chosen func(pairedAxis) bool) (v pairedViews) {
	left, right, out := stridesOf(p.left), stridesOf(p.right), stridesOf(p.result())
	for _, a := range p.axes {
		outStride := 0
		if !a.summed {
			outStride, out = out[0], out[1:]
		}
		if chosen(a) {
			v.left.nest(a.size, strideAt(left, a.inLeft))
			v.right.nest(a.size, strideAt(right, a.inRight))
			v.out.nest(a.size, outStride)
		}
	}
	return v
}
