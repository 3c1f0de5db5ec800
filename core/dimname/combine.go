package dimname

import (
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// fromEnd returns the name that is back positions before the last, or the wildcard if the list is too short.
func (l List) fromEnd(back int) Name {
	if back >= len(l) {
		return Name{}
	}
	return l[len(l)-1-back]
}

func axisFromEnd(back int) string {
	if back == 0 {
		return "the last axis"
	}
	return "the " + textutil.Ordinal(back) + " axis from the end"
}

// unifyFromEnd lines the lists up at their ends, and unifies all but the last skip names.
func unifyFromEnd(a, b List, skip int) (result List, failedAt int, ok bool) {
	result = make(List, max(len(a), len(b), skip)-skip)
	for i := range slices.Backward(result) {
		back := len(result) - 1 - i + skip
		if result[i], ok = Unify(a.fromEnd(back), b.fromEnd(back)); !ok {
			return nil, back, false
		}
	}
	return result, 0, true
}

func (o operation) differ(a, b List, back int, fix string) error {
	if fix == "" {
		fix = suggestion(b.fromEnd(back), List{a.fromEnd(back)})
	}
	return o.fail(fault.Mismatch, "%s is %s in one and %s in the other%s", axisFromEnd(back), a.fromEnd(back),
		b.fromEnd(back), fix)
}

// Broadcast lines two lists up at their ends and unifies them position by position.
func Broadcast(a, b List) (List, error) {
	if err := Check(a, b); err != nil {
		return nil, err
	}
	return trying("broadcast %s with %s", a, b).broadcast(a, b)
}

func (o operation) broadcast(a, b List) (List, error) {
	result, back, ok := unifyFromEnd(a, b, 0)
	if !ok {
		return nil, o.differ(a, b, back, alignmentThatFits(a, b))
	}
	if why := result.illegality(); why != "" {
		if fix := alignmentThatFits(a, b); fix != "" {
			return nil, o.fail(fault.Mismatch, "they are misaligned%s. As they stand, the result %s", fix, why)
		}
	}
	return o.give(fault.Mismatch, result)
}

// alignmentThatFits returns advice to reorder one list as the other, or "". It gives the advice only after checking
// that the reordered list would broadcast.
func alignmentThatFits(a, b List) string {
	for _, pair := range [][2]List{{b, a}, {a, b}} {
		moved, order := pair[0], pair[1]
		if aligned, err := AlignTo(moved, Pattern{Names: order}); err == nil {
			if result, _, ok := unifyFromEnd(aligned, order, 0); ok && result.illegality() == "" {
				return "; `align_to` " + order.String() + " on " + moved.String() + " would fit"
			}
		}
	}
	return ""
}

// Concat unifies one or more lists of the same, non-zero rank.
func Concat(lists ...List) (List, error) {
	if len(lists) == 0 {
		return nil, fault.New(fault.Argument, "there is nothing to concatenate; give at least one list")
	}
	if err := Check(lists...); err != nil {
		return nil, err
	}
	result := lists[0]
	for i, list := range lists {
		o := trying("concatenate %s with %s, the %s list", result, list, textutil.Ordinal(i))
		if len(list) == 0 {
			return nil, o.fail(fault.Mismatch, "it has no axis to join along")
		}
		if len(list) != len(result) {
			return nil, o.fail(fault.Mismatch, "they have %d and %d axes%s", len(result), len(list),
				alignmentThatFits(result, list))
		}
		var err error
		if result, err = o.broadcast(result, list); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// Matmul names the result of a batched matrix product. Like PyTorch it ignores the
// contracted names, unless strict, when they must match.
func Matmul(a, b List, strict bool) (List, error) {
	if err := Check(a, b); err != nil {
		return nil, err
	}
	o := trying("multiply %s by %s", a, b)
	if len(a) == 0 || len(b) == 0 {
		return nil, o.fail(fault.Mismatch, "each needs at least one axis; `broadcast` takes a scalar")
	}
	if inner := min(1, len(b)-1); strict && !Match(a.fromEnd(0), b.fromEnd(inner)) {
		return nil, o.fail(fault.Mismatch, "it contracts %s, the last axis of the first, with %s, %s of the second%s",
			a.fromEnd(0), b.fromEnd(inner), axisFromEnd(inner), contractionFix(a, b, inner))
	}
	const matrixAxes = 2
	result, back, ok := unifyFromEnd(a, b, matrixAxes)
	if !ok {
		return nil, o.differ(a, b, back, "")
	}
	for back := matrixAxes; back < min(len(a), len(b)); back++ {
		for _, pair := range [][2]List{{a, b}, {b, a}} {
			name, other := pair[0].fromEnd(back), pair[1]
			elsewhere := slices.IndexFunc(other, func(n Name) bool { return clash(name, n) })
			if other.fromEnd(back).Kind() == Wildcard && elsewhere >= 0 {
				return nil, o.fail(fault.Mismatch, "%s faces a wildcard at %s, but is the %s axis of %s; `align_to` can move it",
					name, axisFromEnd(back), textutil.Ordinal(elsewhere), other)
			}
		}
	}
	if len(a) > 1 {
		result = append(result, a.fromEnd(1))
	}
	if len(b) > 1 {
		result = append(result, b.fromEnd(0))
	}
	return o.give(fault.Mismatch, result)
}

// MatmulExact is Matmul for names whose tags tell axes apart, as T.q and T.k do in attention. The contracted
// axes must have the very same name, and so must two batch axes unless one is a wildcard.
func MatmulExact(a, b List) (List, error) {
	result, err := Matmul(a, b, true)
	if err != nil {
		return nil, err
	}
	o, inner := trying("multiply %s by %s", a, b), min(1, len(b)-1)
	left, right := a.fromEnd(0), b.fromEnd(inner)
	if left != right || left.Kind() == Wildcard {
		return nil, o.fail(fault.Mismatch, "it contracts %s, the last axis of the first, with %s, %s of the second; %s",
			left, right, axisFromEnd(inner), exactFix(a, b, left, right))
	}
	for back := 2; back < min(len(a), len(b)); back++ {
		x, y := a.fromEnd(back), b.fromEnd(back)
		if x != y && x.Kind() != Wildcard && y.Kind() != Wildcard {
			return nil, o.differ(a, b, back, "; `rename` one if they are the same axis")
		}
	}
	return result, nil
}

func exactFix(a, b List, left, right Name) string {
	switch {
	case left.Kind() == Wildcard || right.Kind() == Wildcard:
		return "name both first, with `refine`"
	case slices.Contains(a, right):
		return "`transpose` " + left.String() + " and " + right.String() + " in " + a.String()
	case slices.Contains(b, left):
		return "`transpose` " + right.String() + " and " + left.String() + " in " + b.String()
	}
	return "`rename` one if they are the same axis"
}

func contractionFix(a, b List, inner int) string {
	for _, side := range []struct {
		list         List
		have, wanted Name
	}{{b, b.fromEnd(inner), a.fromEnd(0)}, {a, a.fromEnd(0), b.fromEnd(inner)}} {
		if i := slices.IndexFunc(side.list, func(n Name) bool { return clash(side.wanted, n) }); i >= 0 {
			return "; `transpose` " + side.have.String() + " and " + side.list[i].String() + " in " + side.list.String()
		}
	}
	return suggestion(b.fromEnd(inner), List{a.fromEnd(0)})
}
