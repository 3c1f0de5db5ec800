package std

import (
	"math"
	"slices"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// init registers *tensor.Tensor as the script's Tensor, so that a host can pass one wherever a Go value meets a script.
func init() {
	// A b.Type does not expose its bridge.Shape, so the shape is read from a constant that is declared with that type.
	holder := b.NewModule("holder", "", b.Const("tensor", "", tensorType, nil))
	bridge.DeclareValueType[tensor.Tensor](&bridge.ValueType{
		Module: tensorModuleName, Shape: bridge.ModuleRef(holder).Module().Constants[0].Shape,
		Size: tensorSize, Equal: tensorsEqual, ToPlain: tensorToPlain, FromPlain: tensorFromPlain,
	})
}

func tensorSize(self any) int {
	t := self.(*tensor.Tensor)
	size := t.Bits() / 8
	for _, axis := range t.Axes() {
		size *= axis.Size
	}
	return size
}

// tensorsEqual compares the axes, the width and the numbers. NaN equals NaN, so that a tensor equals its copy.
func tensorsEqual(self, other any) bool {
	left, right := self.(*tensor.Tensor), other.(*tensor.Tensor)
	sameAxis := func(x, y tensor.Axis) bool {
		return x.Name == y.Name && x.Size == y.Size && slices.Equal(x.Labels, y.Labels)
	}
	if left.Bits() != right.Bits() || !slices.EqualFunc(left.Axes(), right.Axes(), sameAxis) {
		return false
	}
	xs, ys := left.Values(), right.Values()
	for i := range xs.Len() {
		if x, y := xs.At(i), ys.At(i); x != y && (!math.IsNaN(x) || !math.IsNaN(y)) {
			return false
		}
	}
	return true
}

// tensorToPlain gives a list of the values, the axes and the stored type.
func tensorToPlain(self any) any {
	t := self.(*tensor.Tensor)
	return []any{t.Values(), t.Axes(), t.DType()}
}

func tensorFromPlain(f bridge.Frame, plain bridge.Value) (any, error) {
	if f.Kind(plain) != bridge.KindList || f.Len(plain) != 3 {
		return nil, bridge.Expected(f, "the values, the axes and the type of a tensor", plain)
	}
	var axes []tensor.Axis
	if err := hostvalue.Read(f, f.Item(plain, 1), &axes); err != nil {
		return nil, err
	}
	var dtype string
	if err := hostvalue.Read(f, f.Item(plain, 2), &dtype); err != nil {
		return nil, err
	}
	for i, axis := range axes {
		if len(axis.Labels) == 0 {
			axes[i].Labels = nil
		}
	}
	values, err := bridge.ReadVector(f, f.Item(plain, 0))
	if err != nil {
		return nil, err
	}
	// The values are copied, because a script that has replaced the constructor of typed arrays could still hold them.
	t, err := tensor.New(newVector(values, floats.Options{Bits: values.Bits()}), axes...)
	if err != nil {
		return nil, err
	}
	return t.WithDType(dtype), nil
}
