package dimname

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Rename makes all the replacements at once, so names can be swapped. A wildcard removes a name.
func Rename(names List, replacements map[Name]Name) (List, error) {
	if err := Check(names); err != nil {
		return nil, err
	}
	old := List(slices.SortedFunc(maps.Keys(replacements),
		func(a, b Name) int { return cmp.Compare(a.String(), b.String()) }))
	fresh := make(List, len(old))
	for i, name := range old {
		fresh[i] = replacements[name]
	}
	o := trying("rename %s to %s in %s", old, fresh, names)
	found, err := o.positions(names, old)
	if err != nil {
		return nil, err
	}
	result := slices.Clone(names)
	for i, at := range found {
		result[at] = fresh[i]
	}
	return o.give(fault.Name, result)
}

// Transpose swaps two dimensions, which may be the same.
func Transpose(names List, a, b Name) (List, error) {
	o := trying("swap %s and %s in %s", a, b, names)
	first, firstErr := o.position(names, a)
	second, secondErr := o.position(names, b)
	if err := cmp.Or(Check(names), firstErr, secondErr); err != nil {
		return nil, err
	}
	result := slices.Clone(names)
	result[first], result[second] = result[second], result[first]
	return result, nil
}

// Reduce removes dims, or all dimensions if dims is empty. With keep they stay, as they do at size 1.
func Reduce(names, dims List, keep bool) (List, error) {
	found, err := trying("reduce %s over %s", names, dims).positions(names, dims)
	if err := cmp.Or(Check(names), err); err != nil {
		return nil, err
	}
	result := List{}
	for i, name := range names {
		if keep || len(dims) > 0 && !slices.Contains(found, i) {
			result = append(result, name)
		}
	}
	return result, nil
}

// Flatten replaces dims, which must be adjacent and in order, with out.
func Flatten(names, dims List, out Name) (List, error) {
	o := trying("flatten %s in %s to %s", dims, names, out)
	found, err := o.positions(names, dims)
	if err := cmp.Or(Check(names), err); err != nil {
		return nil, err
	}
	if len(dims) == 0 {
		return nil, o.fail(fault.Argument, "give at least one axis")
	}
	for i, at := range found {
		if at != found[0]+i {
			return nil, o.fail(fault.Mismatch, "%s, the %s axis, does not directly follow %s; `align_to` %s would fit",
				names[at], textutil.Ordinal(at), dims[i-1], Pattern{Names: dims, HasRest: true})
		}
	}
	return o.give(fault.Name, slices.Concat(names[:found[0]], List{out}, names[found[0]+len(found):]))
}

// Unflatten replaces dim with one or more dimensions.
func Unflatten(names List, dim Name, parts List) (List, error) {
	o := trying("unflatten %s in %s to %s", dim, names, parts)
	at, err := o.position(names, dim)
	if err := cmp.Or(Check(names), err); err != nil {
		return nil, err
	}
	if len(parts) == 0 {
		return nil, o.fail(fault.Argument, "give at least one new name")
	}
	return o.give(fault.Name, slices.Concat(names[:at], parts, names[at+1:]))
}

// Sizes returns known together with the size of each named dimension. Names are
// compared in full, so C, C.in and C.out may have different sizes.
func Sizes(names List, shape []int, known map[Name]int) (map[Name]int, error) {
	if err := Check(names); err != nil {
		return nil, err
	}
	sizes := make([]string, len(shape))
	for i, size := range shape {
		sizes[i] = strconv.Itoa(size)
	}
	o := trying("give %s the shape %s", names, bracket(sizes))
	if len(shape) != len(names) {
		return nil, o.fail(fault.Mismatch, "the count of sizes is %d, and of axes %d", len(shape), len(names))
	}
	result := make(map[Name]int, len(known)+len(names))
	maps.Copy(result, known)
	for i, name := range names {
		switch earlier, ok := result[name]; {
		case shape[i] < 0:
			return nil, o.fail(fault.Argument, "the size of the %s axis is negative", textutil.Ordinal(i))
		case name.Kind() == Wildcard:
		case ok && earlier != shape[i]:
			return nil, o.fail(fault.Mismatch, "%s, the %s axis, has size %d here and %d before", name, textutil.Ordinal(i),
				shape[i], earlier)
		default:
			result[name] = shape[i]
		}
	}
	return result, nil
}
