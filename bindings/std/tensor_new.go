package std

import (
	"cmp"
	"maps"
	"math"
	"slices"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
	"github.com/sennit/sennit/internal/sys/textutil"
)

type tensorMaking struct {
	shape  *[]int
	bits   int
	labels map[string][]string
}

var tensorOptions = b.Options("NewOptions",
	b.NewField("shape", "The size of each axis, for values that are flat.", b.Optional(shapeType),
		func(o *tensorMaking) **[]int { return &o.shape }),
	b.NewField("bits", "The width of each number: 64 or 32. By default it is that of a vector, or else 64.", bitsType,
		func(o *tensorMaking) *int { return &o.bits }),
	b.NewField("labels", "For the name of an axis, a label for each of its positions.", b.Map(b.Strings),
		func(o *tensorMaking) *map[string][]string { return &o.labels }),
)

// nestedNumbers is a copy of a script's number, or of its lists of lists of numbers, which must be rectangular.
type nestedNumbers struct {
	shape  []int
	values floats.Vector
	// ranked is set once the first number or empty list has shown how deep the lists go.
	ranked bool
	// wide is set by any number that does not come from a vector of 32 bits.
	wide bool
}

// ReadScript makes the copy.
func (n *nestedNumbers) ReadScript(f bridge.Frame, v bridge.Value) error {
	if vector, ok := f.Vector(v); ok {
		n.shape, n.wide = []int{vector.Len()}, vector.Bits() == 64
		if err := f.Instance().Reserve(vector.Len(), vector.Bits()/8); err != nil {
			return err
		}
		n.values = newVector(vector, floats.Options{Bits: vector.Bits()})
		return nil
	}
	walk := hostvalue.NewWalk(f)
	err := n.read(f, &walk, v, 0)
	n.wide = n.wide || n.values.Len() == 0
	return err
}

func (n *nestedNumbers) read(f bridge.Frame, walk *hostvalue.Walk, v bridge.Value, depth int) error {
	kind := f.Kind(v)
	count, item := bridge.Items(f, kind, v)
	switch {
	case n.ranked && depth == len(n.shape), !n.ranked && item == nil:
		number, ok := f.Number(v)
		if !ok && depth == 0 {
			return bridge.Expected(f, "a list, a vector or a number", v)
		} else if !ok {
			return bridge.Expected(f, "a number", v)
		}
		n.values.F64, n.ranked, n.wide = append(n.values.F64, number), true, true
		return walk.Spend(8)
	case item == nil:
		return bridge.Expected(f, "a list, as the first one is", v)
	case !n.ranked:
		n.shape, n.ranked = append(n.shape, count), count == 0 || kind == bridge.KindVector
	case count != n.shape[depth]:
		return fault.New(fault.Mismatch, "this list has %d items and the first one has %d; make them equally long",
			count, n.shape[depth])
	}
	if vector, ok := f.Vector(v); ok && depth == len(n.shape)-1 {
		return n.readVector(walk, vector)
	}
	if err := walk.Enter(v, 0); err != nil {
		return err
	}
	defer walk.Leave()
	for i := range count {
		if err := n.read(f, walk, item(i), depth+1); err != nil {
			return bridge.WithinItem(f, err, i)
		}
	}
	return nil
}

func (n *nestedNumbers) readVector(walk *hostvalue.Walk, vector floats.Vector) error {
	if err := walk.Spend(8 * vector.Len()); err != nil {
		return err
	}
	n.wide = n.wide || vector.Bits() == 64
	for i := range vector.Len() {
		n.values.F64 = append(n.values.F64, vector.At(i))
	}
	return nil
}

// vector gives the numbers at the width asked for, or at their own if bits is 0.
func (n *nestedNumbers) vector(caller *b.Instance, bits int) (floats.Vector, error) {
	if bits == 0 && !n.wide {
		bits = 32
	}
	bits = cmp.Or(bits, 64)
	if bits == n.values.Bits() {
		return n.values, nil
	}
	if err := caller.Reserve(n.values.Len(), bits/8); err != nil {
		return floats.Vector{}, err
	}
	for _, number := range n.values.F64 {
		if math.IsInf(float64(float32(number)), 0) && !math.IsInf(number, 0) {
			return floats.Vector{}, fault.New(fault.Argument, "%g is too large for a 32-bit float; set `bits` to 64", number)
		}
	}
	return newVector(n.values, floats.Options{Bits: bits}), nil
}

// axes pairs the names with the sizes of the shape given, or else with those of the lists.
func (n *nestedNumbers) axes(names []string, given *[]int) ([]tensor.Axis, error) {
	shape := *cmp.Or(given, &n.shape)
	switch {
	case given != nil && len(n.shape) > 1 && !slices.Equal(shape, n.shape):
		return nil, fault.New(fault.Mismatch, "the lists have the shape %v and `shape` is %v; "+
			"leave it out, or give a flat list", n.shape, shape)
	case given == nil && len(names) != len(shape):
		return nil, fault.New(fault.Mismatch, "`names` has %s and the values are nested %d deep; "+
			"give a name for each level, or a flat list with `shape`", textutil.Counted(int64(len(names)), "name"), len(shape))
	}
	return namedSizes(names, shape)
}

func newTensor(caller *b.Instance, numbers nestedNumbers, names []string, o tensorMaking) (*tensor.Tensor, error) {
	axes, err := numbers.axes(names, o.shape)
	if err != nil {
		return nil, err
	}
	values, err := numbers.vector(caller, o.bits)
	if err != nil {
		return nil, err
	}
	unlabelled, err := tensor.New(values, axes...)
	if err != nil || len(o.labels) == 0 {
		return unlabelled, err
	}
	for _, dim := range slices.Sorted(maps.Keys(o.labels)) {
		found, err := unlabelled.Axis(dim)
		if err != nil {
			return nil, bridge.Within(err, "option `labels`")
		}
		axis := &axes[slices.Index(axisNames(unlabelled), found.Name)]
		if axis.Labels != nil {
			return nil, fault.New(fault.Argument, "`labels` names the axis %s twice; keep one", axis.Name)
		}
		axis.Labels = o.labels[dim]
	}
	return tensor.New(values, axes...)
}
