package tensor

import (
	"context"
	"math"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Concat joins tensors along dim. They must have the same axes, in any order, and the others must agree as in
// [Pair]. Either all have labels on dim, or none. The result has the first one's order, and the greatest width.
// It has their DType if they all have the same.
func Concat(ctx context.Context, dim string, tensors ...*Tensor) (*Tensor, error) {
	if len(tensors) == 0 {
		return nil, fault.New(fault.Argument, "there is nothing to concatenate; give at least one tensor")
	}
	at, err := tensors[0].find(dim)
	if err != nil {
		return nil, err
	}
	axes, parts := slices.Clone(tensors[0].axes), make([]concatPart, len(tensors))
	bits, size, dtype := 32, 0, tensors[0].dtype
	for i, t := range tensors {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if parts[i], err = lineUp(axes, at, t, i); err != nil {
			return nil, err
		}
		if parts[i].along.size > math.MaxInt-size {
			return nil, fault.New(fault.Limit, "the axis %s would be too large for any memory; check its sizes", dim)
		}
		bits, size = max(bits, t.Bits()), size+parts[i].along.size
		if t.dtype != dtype {
			dtype = ""
		}
	}
	axes[at].size = size
	if axes[at].labels, err = joinLabels(ctx, parts, size); err != nil {
		return nil, err
	}
	out, err := allocate(ctx, bits, axes)
	if err != nil {
		return nil, err
	}
	start, inner := 0, stridesOf(axes)[at]
	for _, part := range parts {
		if err := part.copyTo(ctx, out, start*inner, part.along.size*inner, size*inner); err != nil {
			return nil, err
		}
		start += part.along.size
	}
	return newTensor(axes, out).WithDType(dtype), nil
}

// concatPart is one of the tensors to join.
type concatPart struct {
	contents contents
	source   view // visits the values in the result's order of axes
	along    axis
}

// lineUp pairs the axes of t, which is at position in the list, with those of the result, and adds its labels to them.
func lineUp(axes []axis, at int, t *Tensor, position int) (concatPart, error) {
	p := pairing{verb: "concatenate the " + textutil.Ordinal(position) + " tensor, given", left: axes, right: t.axes}
	if err := p.checkNames(axes, t.axes); err != nil {
		return concatPart{}, err
	}
	if err := p.checkNames(t.axes, axes); err != nil {
		return concatPart{}, err
	}
	if len(axes) != len(t.axes) {
		return concatPart{}, p.fail(fault.Mismatch, "they have %d and %d axes; `align_to` can add one of size 1",
			len(axes), len(t.axes))
	}
	part, strides := concatPart{contents: t.data.load()}, stridesOf(t.axes)
	for i, a := range axes {
		j := slices.IndexFunc(t.axes, func(b axis) bool { return pairs(a.name, b.name) })
		if j == absent {
			return concatPart{}, p.fail(fault.Mismatch, "the second has no axis %s; `rename` one", a.name)
		}
		part.source.nest(t.axes[j].size, strides[j])
		if i == at {
			part.along = t.axes[j]
			continue
		}
		merged, why := merge(a, t.axes[j])
		if why != "" {
			return concatPart{}, p.fail(fault.Mismatch, "%s", why)
		}
		axes[i] = merged
	}
	return part, nil
}

func joinLabels(ctx context.Context, parts []concatPart, size int) (*labelList, error) {
	with := slices.IndexFunc(parts, func(p concatPart) bool { return p.along.labels != nil && p.along.size > 0 })
	if with == absent {
		return nil, nil
	}
	if err := reserveList(ctx, "labels", size, labelBytes); err != nil {
		return nil, err
	}
	texts := make([]string, 0, size)
	for i, part := range parts {
		if part.along.labels != nil {
			texts = append(texts, part.along.labels.texts...)
		} else if part.along.size > 0 {
			return nil, fault.New(fault.Mismatch, "cannot concatenate along %s: the %s tensor has labels there, and "+
				"the %s has none; add them with `with_labels`", part.along.name, textutil.Ordinal(with), textutil.Ordinal(i))
		}
	}
	return newLabelList(texts), nil
}

// copyTo writes the values to out from start on, in runs of the given length that begin stride apart.
func (p concatPart) copyTo(ctx context.Context, out floats.Vector, start, length, stride int) error {
	return inParallel(ctx, p.source.count(), 1, func(from, to int) {
		for from < to {
			offset, step, count := p.source.run(from, min(to-from, length-from%length))
			p.contents.copyRun(out, start+from/length*stride+from%length, offset, step, count)
			from += count
		}
	})
}
