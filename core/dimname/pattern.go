package dimname

import (
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

const ellipsis = "..."

// Pattern is a list in which one "..." may stand for the dimensions not mentioned.
type Pattern struct {
	Names List
	// HasRest says that "..." stands before Names[RestAt].
	HasRest bool
	RestAt  int
}

// ParsePattern parses names and at most one "...". With an error it gives the empty pattern.
func (r Rules) ParsePattern(texts []string) (Pattern, error) {
	var p Pattern
	if at := slices.Index(texts, ellipsis); at >= 0 {
		p.HasRest, p.RestAt = true, at
		if slices.Contains(texts[at+1:], ellipsis) {
			return Pattern{}, fault.New(fault.Name, `"..." is given twice, so what each stands for is unclear; keep one`)
		}
		texts = slices.Clone(texts)
		texts[at] = "*" // a stand-in keeps the positions in errors true
	}
	names, err := r.ParseList(texts)
	if err != nil {
		return Pattern{}, err
	}
	if p.HasRest {
		names = slices.Delete(names, p.RestAt, p.RestAt+1)
	}
	p.Names = names
	return p, nil
}

func (p Pattern) restIsInRange() bool { return p.RestAt >= 0 && p.RestAt <= len(p.Names) }

// checkWith refuses an illegal list, and a pattern built by hand whose "..." lies outside it.
func (p Pattern) checkWith(names List) error {
	if !p.restIsInRange() {
		return fault.New(fault.Argument, "the pattern's RestAt is %d; it must be from 0 to %d", p.RestAt, len(p.Names))
	}
	return Check(names)
}

func (p Pattern) String() string {
	if p.HasRest && p.restIsInRange() {
		return bracket(slices.Insert(p.Names.Strings(), p.RestAt, ellipsis))
	}
	return p.Names.String()
}

// Refine names wildcards, and may add a tag to a name. "..." keeps the names in its place.
func Refine(names List, refined Pattern) (List, error) {
	if err := refined.checkWith(names); err != nil {
		return nil, err
	}
	o := trying("refine %s to %s", names, refined)
	result, spare := slices.Clone(refined.Names), len(names)-len(refined.Names)
	if spare < 0 || spare > 0 && !refined.HasRest {
		return nil, o.fail(fault.Mismatch, `there are %d names for %d axes; give one for each, or "..." for the rest`,
			len(result), len(names))
	}
	result = slices.Insert(result, refined.RestAt, names[refined.RestAt:refined.RestAt+spare]...)
	for i, old := range names {
		if old.Kind() != Wildcard && !CanReferTo(old, result[i]) {
			return nil, o.fail(fault.Mismatch, "the %s axis is already %s, so it cannot become %s; `rename` can change a name",
				textutil.Ordinal(i), old, result[i])
		}
	}
	return o.give(fault.Name, result)
}

// newAxis is the source of a dimension of size 1 that aligning adds.
const newAxis = -1

// sources gives, for each axis of the aligned tensor, its position in names or newAxis.
func (o operation) sources(names List, order Pattern) (sources []int, result List, err error) {
	for _, name := range order.Names {
		source := newAxis
		if name.Kind() == Wildcard && order.HasRest {
			return nil, nil, o.fail(fault.Name, `a wildcard cannot stand beside "...", which already takes the unnamed axes`)
		} else if name.Kind() != Wildcard {
			if source, err = o.find(names, name); err != nil {
				return nil, nil, err
			}
		}
		if source != newAxis && slices.Contains(sources, source) {
			return nil, nil, o.repeated(names, source)
		} else if source != newAxis {
			name = names[source] // C finds C.in, and the tag stays
		}
		sources, result = append(sources, source), append(result, name)
	}
	at := order.RestAt
	for i, name := range names {
		switch {
		case slices.Contains(sources, i):
		case order.HasRest:
			sources, result, at = slices.Insert(sources, at, i), slices.Insert(result, at, name), at+1
		case name.Kind() == Wildcard:
			return nil, nil, o.fail(fault.Mismatch, "the %s axis has no name; `refine` it, or add \"...\" to the order",
				textutil.Ordinal(i))
		default:
			return nil, nil, o.fail(fault.Mismatch, `%s, the %s axis, is not in the order; add it or "..."%s`, name,
				textutil.Ordinal(i), misspelling(name, order.Names, names))
		}
	}
	result, err = o.give(fault.Name, result)
	return sources, result, err
}

// misspelling looks for a name in order that refers to nothing and is close to missing.
func misspelling(missing Name, order, names List) string {
	for _, name := range order {
		if !slices.ContainsFunc(names, func(n Name) bool { return CanReferTo(name, n) }) &&
			suggestion(name, List{missing}) != "" {
			return "; or is " + name.String() + " meant to be " + missing.String() + "?"
		}
	}
	return ""
}

// AlignTo puts the dimensions in the given order. A name that the tensor lacks adds a dimension.
func AlignTo(names List, order Pattern) (List, error) {
	if err := order.checkWith(names); err != nil {
		return nil, err
	}
	_, result, err := trying("align %s to %s", names, order).sources(names, order)
	return result, err
}

// Permutation gives, for each entry of order, the position in names of the dimension that goes there.
func Permutation(names List, order Pattern) ([]int, error) {
	if err := order.checkWith(names); err != nil {
		return nil, err
	}
	o := trying("reorder %s as %s", names, order)
	if _, err := o.positions(names, order.Names); err != nil {
		return nil, err
	}
	sources, _, err := o.sources(names, order)
	if err != nil {
		return nil, err
	}
	return sources, nil
}
