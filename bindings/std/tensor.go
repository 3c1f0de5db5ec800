package std

import (
	"context"
	"math"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
)

var (
	axisNamesType = b.List(nameType)
	shapeType     = b.List(b.IntBetween(0, math.MaxInt))
)

// tensorContext is the context of the running call, with the VM's limit on the size of a tensor.
func tensorContext(caller *b.Instance) context.Context {
	return tensor.WithMaxBytes(caller.Context(), caller.MaxBytes())
}

func tensorModule(g *grants) b.Module {
	return b.NewModule("tensor", "Dense arrays of numbers whose axes have names, and may have labels. "+
		"Axes pair by name, never by position.", append(tensorFunctions, tensorFileFunctions(g)...)...)
}

var tensorFunctions = []b.Member{
	b.Func4("new", "Copies numbers into a tensor, from nested lists, or from a flat list or vector with `shape`.",
		newTensor, b.Caller, b.Of[nestedNumbers]().Arg("values"), axisNamesType.Arg("names"),
		tensorOptions.Arg("options"), tensorType,
	).Example(`[[1, 2], [3, 4]], ["N", "C"], {"labels": {"C": ["x", "y"]}}`),
}

var tensorType = b.Handle("Tensor", "An array of 32-bit or 64-bit floats with named axes. It never changes.",
	func(self b.Param[*tensor.Tensor]) []b.Member {
		return []b.Member{
			b.Func1("names", "Lists the names of the axes.", b.Pure1(axisNames), self, b.Strings),
			b.Func1("shape", "Lists the sizes of the axes.", b.Pure1(axisSizes), self, shapeType),
			b.Func2("values", "Copies the numbers into a flat vector, the last axis fastest.", copyValues,
				b.Caller, self, b.Vector),
		}
	})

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

// copyValues copies since a script can write to a vector.
func copyValues(caller *b.Instance, t *tensor.Tensor) (floats.Vector, error) {
	if err := caller.Reserve(t.Values().Len(), t.Bits()/8); err != nil {
		return floats.Vector{}, err
	}
	return newVector(t.Values(), floats.Options{Bits: t.Bits()}), nil
}
