package tensor

import (
	"context"
	"math"
)

// Add returns t + other, with the axes that [Pair] gives. It is 32 bits wide only if both are. [Scalar] makes an
// operand of a number.
func (t *Tensor) Add(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.combine(ctx, "add", other, func(a, b []float64) {
		for i := range a {
			a[i] += b[i]
		}
	})
}

// Sub returns t - other; see [Tensor.Add].
func (t *Tensor) Sub(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.combine(ctx, "subtract", other, func(a, b []float64) {
		for i := range a {
			a[i] -= b[i]
		}
	})
}

// Mul returns t times other, value by value; see [Tensor.Add].
func (t *Tensor) Mul(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.combine(ctx, "multiply", other, func(a, b []float64) {
		for i := range a {
			a[i] *= b[i]
		}
	})
}

// Div returns t divided by other; see [Tensor.Add].
func (t *Tensor) Div(ctx context.Context, other *Tensor) (*Tensor, error) {
	return t.combine(ctx, "divide", other, func(a, b []float64) {
		for i := range a {
			a[i] /= b[i]
		}
	})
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
func (t *Tensor) Neg(ctx context.Context) (*Tensor, error) {
	return t.apply(ctx, func(x float64) float64 { return -x })
}

// Exp returns e to the power of each value.
func (t *Tensor) Exp(ctx context.Context) (*Tensor, error) { return t.apply(ctx, math.Exp) }

// Log returns the natural logarithm of each value.
func (t *Tensor) Log(ctx context.Context) (*Tensor, error) { return t.apply(ctx, math.Log) }

// Sqrt returns the square root of each value.
func (t *Tensor) Sqrt(ctx context.Context) (*Tensor, error) { return t.apply(ctx, math.Sqrt) }

// Abs returns the magnitude of each value.
func (t *Tensor) Abs(ctx context.Context) (*Tensor, error) { return t.apply(ctx, math.Abs) }

func (t *Tensor) apply(ctx context.Context, function func(float64) float64) (*Tensor, error) {
	out, err := allocate(ctx, t.Bits(), t.axes)
	if err != nil {
		return nil, err
	}
	values, err := t.data.dense(ctx)
	if err != nil {
		return nil, err
	}
	err = inParallel(ctx, out.Len(), 1, func(from, to int) {
		for i := from; i < to; i++ {
			out.Set(i, function(values.At(i)))
		}
	})
	if err != nil {
		return nil, err
	}
	return newTensor(t.axes, out), nil
}

// combine has operate replace each block of left values with the result. It works in 64 bits at either width:
// a sum, product or quotient of 32-bit values still rounds as it would in 32 bits.
func (t *Tensor) combine(
	ctx context.Context, verb string, other *Tensor, operate func(a, b []float64),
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
	err = inParallel(ctx, out.Len(), 1, func(from, to int) {
		var a, b [blockSize]float64
		for ; from < to; from += blockSize {
			count := min(blockSize, to-from)
			all.left.read(a[:count], left, 0, from)
			all.right.read(b[:count], right, 0, from)
			operate(a[:count], b[:count])
			all.out.write(a[:count], out, 0, from)
		}
	})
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
