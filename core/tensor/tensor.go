// Package tensor computes on dense arrays of floats whose axes have names, and may have labels.
//
// A [Tensor] never changes, so goroutines may share one. Axes pair by name, never by position; [Pair] has the rule.
// Names follow package dimname, with digits allowed. Positions count from 0.
//
// An operation that does work takes a context. It gives up with the context's error soon after that ends, and refuses a
// result beyond the limit of [WithMaxBytes]. Large ones use every core, and their results do not depend on how many
// there are.
//
// For those who read the source: storage.go holds the values, view.go visits them in any order, and limits.go spreads
// work over the cores. pair.go lines up the axes of two operands for arithmetic.go, concat.go and contract.go, which
// uses tiles.go. reduce.go and rescale.go use slabs.go, or else statistics.go. kernel.go, elementwise.go, exp.go and
// fold.go have the plain versions of the vector kernels. pick.go, reshape.go and top.go select and rearrange.
// compare.go and where.go make and apply masks, and positions.go gives positions as values.
package tensor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
)

// Axis describes one dimension of a tensor.
type Axis struct {
	Name   string // "*" for none
	Size   int
	Labels []string // one for each position, or nil for none
}

// Tensor is an immutable dense array of 32-bit or 64-bit floats. Make one with [New] or [Scalar].
type Tensor struct {
	axes  []axis
	data  *storage
	dtype string // empty unless WithDType has set it
}

// axis is a checked Axis. Tensors that derive from one another copy it, and so share the index of its labels.
type axis struct {
	name   dimname.Name
	size   int
	labels *labelList // nil for none
}

var nameRules = dimname.Rules{AllowDigits: true}

// New returns a tensor of the values, which are in the order that has the last axis fastest. It copies neither the
// values nor the labels, so the caller must not change them afterwards.
func New(values floats.Vector, axes ...Axis) (*Tensor, error) {
	checked, err := checkAxes(axes)
	if err != nil {
		return nil, err
	}
	count, err := number.CountValues(shapeOf(checked))
	if err != nil {
		return nil, err
	}
	if count != values.Len() {
		return nil, fault.New(fault.Mismatch, "the shape %s holds %d values, and %d were given; make the two agree",
			describe(checked), count, values.Len())
	}
	if values.F32 != nil {
		values.F64 = nil
	}
	return newTensor(checked, values), nil
}

// Scalar returns x as a tensor with no axes, 32 bits wide if bits is 32 and else 64. To combine a tensor with a
// number and keep its width, pass its Bits.
func Scalar(x float64, bits int) *Tensor {
	values := floats.Make(bits, 1, 1)
	values.Set(0, x)
	return newTensor(nil, values)
}

func newTensor(axes []axis, values floats.Vector) *Tensor {
	return &Tensor{axes: axes, data: &storage{contents: contents{values: values}}}
}

// withAxes returns the same values along other axes.
func (t *Tensor) withAxes(axes []axis) *Tensor { return &Tensor{axes, t.data, t.dtype} }

// Axes returns the axes in order. Their labels are shared, and must not be changed.
func (t *Tensor) Axes() []Axis { return export(t.axes) }

// Axis returns the one axis that dim refers to. Its labels are shared, and must not be changed.
func (t *Tensor) Axis(dim string) (Axis, error) {
	at, err := t.find(dim)
	if err != nil {
		return Axis{}, err
	}
	return export(t.axes[at : at+1])[0], nil
}

// Values returns the values, last axis fastest. They are shared, and must not be changed.
func (t *Tensor) Values() floats.Vector {
	values, _ := t.data.dense(context.Background()) // It fails only when its context ends.
	return values
}

// Bits returns the width of a value, 32 or 64.
func (t *Tensor) Bits() int { return t.data.load().values.Bits() }

// DType returns the type in which the values were stored, and in which package arrayfile saves them, such as "f16" or
// "i64". Operations that only pick or rearrange values keep it. All others give "f32" or "f64", by their width.
func (t *Tensor) DType() string {
	switch {
	case t.dtype != "":
		return t.dtype
	case t.Bits() == 32:
		return "f32"
	}
	return "f64"
}

// WithDType returns t with another DType, and the same values and width. It checks nothing: a type that is unknown,
// or cannot hold the values, is refused when the tensor is saved.
func (t *Tensor) WithDType(dtype string) *Tensor { return &Tensor{t.axes, t.data, dtype} }

// Item returns the value of a tensor that has just one.
func (t *Tensor) Item() (float64, error) {
	c := t.data.load()
	if c.values.Len() != 1 {
		return 0, fault.New(fault.Mismatch, "`item` needs a tensor of one value, and %s has %d; "+
			"pick one with `get`, or take them all with `values`", describe(t.axes), c.values.Len())
	}
	return c.at(0), nil
}

// find returns the position of the one axis that dim refers to.
func (t *Tensor) find(dim string) (int, error) {
	name, err := nameRules.Parse(dim)
	if err != nil {
		return 0, err
	}
	return dimname.Position(namesOf(t.axes), name)
}

// findAll returns the positions of several axes, which must be different ones.
func (t *Tensor) findAll(dims []string) ([]int, error) {
	positions := make([]int, len(dims))
	for i, dim := range dims {
		at, err := t.find(dim)
		if err != nil {
			return nil, err
		}
		if slices.Contains(positions[:i], at) {
			return nil, fault.New(fault.Name, "the axis %s is given twice; give it once", t.axes[at].name)
		}
		positions[i] = at
	}
	return positions, nil
}

// parseAxes checks the names and the labels, and lets a negative size pass.
func parseAxes(axes []Axis) ([]axis, error) {
	texts := make([]string, len(axes))
	for i, a := range axes {
		texts[i] = a.Name
	}
	names, err := nameRules.ParseList(texts)
	if err != nil {
		return nil, err
	}
	parsed := make([]axis, len(axes))
	for i, a := range axes {
		if a.Labels != nil && len(a.Labels) != a.Size {
			return nil, fault.New(fault.Mismatch, "the axis %s has size %d and %d labels; give one for each position",
				a.Name, a.Size, len(a.Labels))
		}
		parsed[i] = axis{names[i], a.Size, newLabelList(a.Labels)}
	}
	return parsed, dimname.Check(names)
}

func checkAxes(axes []Axis) ([]axis, error) {
	parsed, err := parseAxes(axes)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(axes, func(a Axis) bool { return a.Size < 0 }); at >= 0 {
		return nil, fault.New(fault.Argument, "the axis %s has size %d; give 0 or more", axes[at].Name, axes[at].Size)
	}
	return parsed, nil
}

func export(axes []axis) []Axis {
	exported := make([]Axis, len(axes))
	for i, a := range axes {
		exported[i] = Axis{Name: a.name.String(), Size: a.size}
		if a.labels != nil {
			exported[i].Labels = a.labels.texts
		}
	}
	return exported
}

func namesOf(axes []axis) dimname.List {
	names := make(dimname.List, len(axes))
	for i, a := range axes {
		names[i] = a.name
	}
	return names
}

func shapeOf(axes []axis) []int {
	shape := make([]int, len(axes))
	for i, a := range axes {
		shape[i] = a.size
	}
	return shape
}

// describe gives the axes as in [word: 400000, D: 100].
func describe(axes []axis) string {
	const mostShown = 16
	var parts []string
	for _, a := range axes[:min(len(axes), mostShown)] {
		if a.size < 0 {
			parts = append(parts, a.name.String())
		} else {
			parts = append(parts, fmt.Sprintf("%s: %d", a.name, a.size))
		}
	}
	if len(axes) > mostShown {
		parts = append(parts, "…")
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
