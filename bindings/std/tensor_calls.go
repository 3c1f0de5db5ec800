package std

import (
	"context"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// This file adapts the methods of package tensor to the signatures that their declarations need.

func asList(given b.Either[string, []string]) []string {
	if given.IsSecond {
		return given.Second
	}
	return []string{given.First}
}

func asKey(given b.Either[string, int]) tensor.Key {
	if given.IsSecond {
		return tensor.Position(given.Second)
	}
	return tensor.Label(given.First)
}

func axisNames(t *tensor.Tensor) (names []string) {
	for _, axis := range t.Axes() {
		names = append(names, axis.Name)
	}
	return names
}

func axisSizes(t *tensor.Tensor) (sizes []int) {
	for _, axis := range t.Axes() {
		sizes = append(sizes, axis.Size)
	}
	return sizes
}

func axisSize(t *tensor.Tensor, dim string) (int, error) {
	axis, err := t.Axis(dim)
	return axis.Size, err
}

func axisLabels(t *tensor.Tensor, dim string) (*[]string, error) {
	axis, err := t.Axis(dim)
	if axis.Labels == nil {
		return nil, err
	}
	return &axis.Labels, nil
}

// copyValues returns a copy, since a script can write to a vector and a tensor must never change.
func copyValues(caller *b.Instance, t *tensor.Tensor) (floats.Vector, error) {
	if err := caller.Reserve(tensorSize(t), 1); err != nil {
		return floats.Vector{}, err
	}
	return newVector(t.Values(), floats.Options{Bits: t.Bits()}), nil
}

type (
	tensorOrNumber  = b.Either[*tensor.Tensor, float64]
	unaryOperation  func(*tensor.Tensor, context.Context) (*tensor.Tensor, error)
	binaryOperation func(*tensor.Tensor, context.Context, *tensor.Tensor) (*tensor.Tensor, error)
	rescaling       func(*tensor.Tensor, context.Context, string) (*tensor.Tensor, error)
	reduction       func(*tensor.Tensor, context.Context, tensor.NaNPolicy, ...string) (*tensor.Tensor, error)
)

func (op unaryOperation) method(caller *b.Instance, t *tensor.Tensor) (*tensor.Tensor, error) {
	return op(t, tensorContext(caller))
}

func (op binaryOperation) method(caller *b.Instance, t *tensor.Tensor, x tensorOrNumber) (*tensor.Tensor, error) {
	return op.operator(caller, tensorOrNumber{First: t}, x)
}

func (op binaryOperation) operator(caller *b.Instance, left, right tensorOrNumber) (*tensor.Tensor, error) {
	return op(asOperand(left, right), tensorContext(caller), asOperand(right, left))
}

// asOperand gives a number the width of the other operand, so that it does not widen the result.
func asOperand(x, other tensorOrNumber) *tensor.Tensor {
	switch {
	case !x.IsSecond:
		return x.First
	case other.IsSecond:
		return tensor.Scalar(x.Second, 64)
	}
	return tensor.Scalar(x.Second, other.First.Bits())
}

func (op rescaling) method(caller *b.Instance, t *tensor.Tensor, dim string) (*tensor.Tensor, error) {
	return op(t, tensorContext(caller), dim)
}

func (op reduction) method(caller *b.Instance, t *tensor.Tensor, dims []string, skip switched) (*tensor.Tensor, error) {
	return op(t, tensorContext(caller), tensor.NaNPolicy(skip.on), dims...)
}

func quantileOfTensor(caller *b.Instance, t *tensor.Tensor, dim string, q float64) (*tensor.Tensor, error) {
	return t.Quantile(tensorContext(caller), dim, q)
}

func concatTensors(caller *b.Instance, list []*tensor.Tensor, dim string) (*tensor.Tensor, error) {
	return tensor.Concat(tensorContext(caller), dim, list...)
}

func contractTensors(caller *b.Instance, t, other *tensor.Tensor, dims []string) (*tensor.Tensor, error) {
	return t.Contract(tensorContext(caller), other, dims...)
}

func sliceTensor(caller *b.Instance, t *tensor.Tensor, dim string, first, count int) (*tensor.Tensor, error) {
	return t.Slice(tensorContext(caller), dim, first, count)
}

func shuffleTensor(caller *b.Instance, t *tensor.Tensor, dim string, seed int64) (*tensor.Tensor, error) {
	return t.Shuffle(tensorContext(caller), dim, seed)
}

// hit is a tensor.Hit whose label is nil if the axis has no labels, which an empty label could not show.
type hit struct {
	tensor.Hit
	label *string
}

func topOfTensor(caller *b.Instance, t *tensor.Tensor, k int) ([]hit, error) {
	found, err := t.Top(tensorContext(caller), k)
	if err != nil {
		return nil, err
	}
	labelled := t.Axes()[0].Labels != nil
	hits := make([]hit, len(found))
	for i := range hits {
		hits[i].Hit = found[i]
		if labelled {
			hits[i].label = &found[i].Label
		}
	}
	return hits, nil
}

func labelTensor(t *tensor.Tensor, dim string, labels *[]string) (*tensor.Tensor, error) {
	if labels == nil {
		return t.WithLabels(dim, nil)
	}
	return t.WithLabels(dim, *labels)
}

func refineTensor(t *tensor.Tensor, names []string) (*tensor.Tensor, error) {
	return t.Refine(names...)
}

func alignTensor(caller *b.Instance, t *tensor.Tensor, order []string) (*tensor.Tensor, error) {
	return t.AlignTo(tensorContext(caller), order...)
}

func unflattenTensor(t *tensor.Tensor, dim string, names []string, shape []int) (*tensor.Tensor, error) {
	parts, err := namedSizes(names, shape)
	if err != nil {
		return nil, err
	}
	return t.Unflatten(dim, parts...)
}

func namedSizes(names []string, shape []int) ([]tensor.Axis, error) {
	if len(names) != len(shape) {
		return nil, fault.New(fault.Mismatch, "`names` has %s and `shape` has %s; give one for each axis",
			textutil.Counted(int64(len(names)), "name"), textutil.Counted(int64(len(shape)), "size"))
	}
	axes := make([]tensor.Axis, len(names))
	for i, name := range names {
		axes[i] = tensor.Axis{Name: name, Size: shape[i]}
	}
	return axes, nil
}
