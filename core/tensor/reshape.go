package tensor

import (
	"context"
	"maps"
	"slices"

	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/number"
)

// Rename gives axes new names, all at once, so that two can be swapped. The new name "*" removes one.
func (t *Tensor) Rename(replacements map[string]string) (*Tensor, error) {
	parsed := make(map[dimname.Name]dimname.Name, len(replacements))
	for _, old := range slices.Sorted(maps.Keys(replacements)) {
		from, err := nameRules.Parse(old)
		if err != nil {
			return nil, err
		}
		if parsed[from], err = nameRules.Parse(replacements[old]); err != nil {
			return nil, err
		}
	}
	names, err := dimname.Rename(namesOf(t.axes), parsed)
	if err != nil {
		return nil, err
	}
	return t.named(names), nil
}

// Refine names the axes that have no name, and may add a tag to others. "..." keeps the names in its place.
func (t *Tensor) Refine(names ...string) (*Tensor, error) {
	pattern, err := nameRules.ParsePattern(names)
	if err != nil {
		return nil, err
	}
	refined, err := dimname.Refine(namesOf(t.axes), pattern)
	if err != nil {
		return nil, err
	}
	return t.named(refined), nil
}

func (t *Tensor) named(names dimname.List) *Tensor {
	axes := slices.Clone(t.axes)
	for i, name := range names {
		axes[i].name = name
	}
	return t.withAxes(axes)
}

// AlignTo puts the axes in the given order, in which "..." stands for those not mentioned. A name that t lacks adds
// an axis of size 1.
func (t *Tensor) AlignTo(ctx context.Context, order ...string) (*Tensor, error) {
	pattern, err := nameRules.ParsePattern(order)
	if err != nil {
		return nil, err
	}
	unplaced := namesOf(t.axes)
	names, err := dimname.AlignTo(unplaced, pattern)
	if err != nil {
		return nil, err
	}
	var source view
	axes, old, strides := make([]axis, len(names)), slices.Clone(t.axes), stridesOf(t.axes)
	for i, name := range names {
		// Unnamed axes keep their order, so each is the first that has not been used yet.
		at := slices.Index(unplaced, name)
		if at == absent {
			axes[i] = axis{name: name, size: 1}
			continue
		}
		axes[i] = old[at]
		source.nest(old[at].size, strides[at])
		unplaced, old = slices.Delete(unplaced, at, at+1), slices.Delete(old, at, at+1)
		strides = slices.Delete(strides, at, at+1)
	}
	if source.isContiguous() {
		return t.withAxes(axes), nil
	}
	return t.copyOut(ctx, axes, 0, source.run)
}

// Flatten joins dims, which must be adjacent and in order, into one axis named out. Several lose their labels.
func (t *Tensor) Flatten(dims []string, out string) (*Tensor, error) {
	names, err := nameRules.ParseList(dims)
	if err != nil {
		return nil, err
	}
	name, err := nameRules.Parse(out)
	if err != nil {
		return nil, err
	}
	if _, err := dimname.Flatten(namesOf(t.axes), names, name); err != nil {
		return nil, err
	}
	at, err := t.find(dims[0])
	if err != nil {
		return nil, err
	}
	joined := axis{name, t.axes[at].size, t.axes[at].labels}
	for _, a := range t.axes[at+1 : at+len(dims)] {
		joined.size, joined.labels = joined.size*a.size, nil
	}
	return t.withAxes(replaced(t.axes, at, len(dims), joined)), nil
}

// Unflatten splits dim into parts, whose sizes must multiply to its size. They do not inherit its labels.
func (t *Tensor) Unflatten(dim string, parts ...Axis) (*Tensor, error) {
	at, err := t.find(dim)
	if err != nil {
		return nil, err
	}
	split, err := checkAxes(parts)
	if err != nil {
		return nil, err
	}
	whole := t.axes[at]
	if _, err := dimname.Unflatten(namesOf(t.axes), whole.name, namesOf(split)); err != nil {
		return nil, err
	}
	size, err := number.CountValues(shapeOf(split))
	if err != nil {
		return nil, err
	}
	if size != whole.size {
		return nil, fault.New(fault.Mismatch, "cannot unflatten %s, of size %d, to %s, of size %d; "+
			"give sizes whose product is %[2]d", whole.name, whole.size, describe(split), size)
	}
	axes := replaced(t.axes, at, 1, split...)
	if _, err := number.CountValues(shapeOf(axes)); err != nil {
		return nil, err
	}
	return t.withAxes(axes), nil
}

// replaced returns a copy of axes that has others in place of count of them.
func replaced(axes []axis, at, count int, others ...axis) []axis {
	return slices.Concat(axes[:at], others, axes[at+count:])
}
