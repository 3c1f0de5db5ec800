package tensor

import (
	"context"

	"github.com/sennit/sennit/core/floats"
)

// Where returns no where t is 0, and yes elsewhere, as where t is NaN. The axes are those of t + yes + no. The result
// is 32 bits wide if yes and no are, whatever t is.
func (t *Tensor) Where(ctx context.Context, yes, no *Tensor) (*Tensor, error) {
	result, in, err := spreadOperands(ctx, max(yes.Bits(), no.Bits()), t, yes, no)
	if err != nil {
		return nil, err
	}
	switch out := result.Values(); {
	case t.Bits() == 32 && out.Bits() == 32:
		err = chooseAll[float32](ctx, out.F32, in)
	case t.Bits() == 32:
		err = chooseAll[float32](ctx, out.F64, in)
	case out.Bits() == 32:
		err = chooseAll[float64](ctx, out.F32, in)
	default:
		err = chooseAll[float64](ctx, out.F64, in)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// chooseAll reads the mask at its own width M, since a tiny value would narrow to 0.
func chooseAll[M, T float](ctx context.Context, out []T, in []spreadValues) error {
	return inParallel(ctx, len(out), 1, func(from, to int) {
		mask := blockReader[M]{spreadValues: in[0]}
		yes, no := blockReader[T]{spreadValues: in[1]}, blockReader[T]{spreadValues: in[2]}
		for ; from < to; from += blockSize {
			count := min(blockSize, to-from)
			chooseBlock(out[from:][:count], mask.block(from, count), yes.block(from, count), no.block(from, count))
		}
	})
}

func chooseBlock[M, T float](out []T, mask []M, yes, no []T) {
	mask, yes, no = mask[:len(out)], yes[:len(out)], no[:len(out)]
	var choices [2]T
	for i := range out {
		choices[0], choices[1] = no[i], yes[i]
		out[i] = choices[oneIf(mask[i] != 0)]
	}
}

// spreadValues is the values of an operand, with the view that visits them in the order of the result.
type spreadValues struct {
	values floats.Vector
	view   view
}

// spreadOperands pairs the operands from left to right, and returns a result of zeros for its caller to fill.
func spreadOperands(ctx context.Context, bits int, operands ...*Tensor) (*Tensor, []spreadValues, error) {
	axes := operands[0].axes
	// Pairing only appends axes, so an operand's strides stay in place, and it repeats along the later ones.
	strides := [][]int{stridesOf(axes)}
	for _, operand := range operands[1:] {
		p, err := pair("pair", axes, operand.axes, nil)
		if err != nil {
			return nil, nil, err
		}
		own, spread := stridesOf(operand.axes), make([]int, len(p.axes))
		for i, a := range p.axes {
			spread[i] = strideAt(own, a.inRight)
		}
		axes, strides = p.result(), append(strides, spread)
	}
	out, err := allocate(ctx, bits, axes)
	if err != nil {
		return nil, nil, err
	}
	in := make([]spreadValues, len(operands))
	for k, operand := range operands {
		if in[k].values, err = operand.data.dense(ctx); err != nil {
			return nil, nil, err
		}
		for i, stride := range append(strides[k], make([]int, len(axes)-len(strides[k]))...) {
			in[k].view.nest(axes[i].size, stride)
		}
	}
	return newTensor(axes, out), in, nil
}

// blockReader gives an operand's values at the width T.
type blockReader[T float] struct {
	spreadValues
	filled int // how much of the buffer holds the value of an operand that has just one
	buffer [blockSize]T
}

// block returns the values of count visits, at most blockSize. They are valid until the next call.
func (r *blockReader[T]) block(from, count int) []T {
	if r.values.Len() > 1 {
		return borrow(r.view, r.buffer[:count], r.values, from)
	}
	if r.filled < count {
		r.filled = count
		readAs(r.view, r.buffer[:count], r.values, 0, from)
	}
	return r.buffer[:count]
}
