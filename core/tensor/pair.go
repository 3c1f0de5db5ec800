package tensor

import (
	"fmt"
	"slices"

	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// Pair returns the axes that result from arithmetic on tensors with the given axes, or from contracting them over
// the summed ones. A negative size stands for one that is unknown, and agrees with any.
//
// Equal names pair. A bare C pairs with the one C.x that it refers to, under the left operand's name, while T.q and
// T.k are different axes. The result has the left operand's axes, then the right one's others. Paired axes must
// agree in size, and in labels where both have them. Every axis needs a name, unless the other operand has no
// axes, and each summed one must be a pair.
func Pair(left, right []Axis, summed ...string) ([]Axis, error) {
	a, err := parseAxes(left)
	if err != nil {
		return nil, err
	}
	b, err := parseAxes(right)
	if err != nil {
		return nil, err
	}
	p, err := pair("pair", a, b, summed)
	if err != nil {
		return nil, err
	}
	return export(p.result()), nil
}

// absent is the position of an axis in an operand that lacks it.
const absent = -1

// pairedAxis is an axis of either operand or of both, with its position in each.
type pairedAxis struct {
	axis
	inLeft, inRight int
	summed          bool
}

// pairing lines up the axes of two operands.
type pairing struct {
	verb        string
	left, right []axis
	axes        []pairedAxis // the left operand's, then the right one's others
}

func pair(verb string, left, right []axis, summed []string) (*pairing, error) {
	p := &pairing{verb: verb, left: left, right: right}
	if err := p.checkNames(left, right); err != nil {
		return nil, err
	}
	if err := p.checkNames(right, left); err != nil {
		return nil, err
	}
	for i, a := range left {
		p.axes = append(p.axes, pairedAxis{axis: a, inLeft: i, inRight: absent})
	}
	for j, b := range right {
		i := slices.IndexFunc(left, func(a axis) bool { return pairs(a.name, b.name) })
		if i == absent {
			p.axes = append(p.axes, pairedAxis{axis: b, inLeft: absent, inRight: j})
			continue
		}
		merged, why := merge(left[i], b)
		if why != "" {
			return nil, p.fail(fault.Mismatch, "%s", why)
		}
		p.axes[i].axis, p.axes[i].inRight = merged, j
	}
	for _, dim := range summed {
		if err := p.markSummed(dim); err != nil {
			return nil, err
		}
	}
	return p, dimname.Check(namesOf(p.result()))
}

func pairs(a, b dimname.Name) bool { return dimname.CanReferTo(a, b) || dimname.CanReferTo(b, a) }

func (p *pairing) fail(code fault.Code, format string, args ...any) error {
	return fault.New(code, "cannot %s %s and %s: %s",
		p.verb, describe(p.left), describe(p.right), fmt.Sprintf(format, args...))
}

// checkNames refuses an axis that has no name, or whose name refers to several of the others. Beside a plain number
// there is nothing to pair, and so no name is needed.
func (p *pairing) checkNames(axes, others []axis) error {
	if len(others) == 0 {
		return nil
	}
	for _, a := range axes {
		if a.name.Kind() == dimname.Wildcard {
			return p.fail(fault.Name, "axes pair by name, and * has none; name it with `refine`")
		}
		if found := referredTo(a.name, others); len(found) > 1 {
			return p.fail(fault.Name, "%s is ambiguous: it could pair with %s or %s; add the tag with `refine`",
				a.name, others[found[0]].name, others[found[1]].name)
		}
	}
	return nil
}

func referredTo(name dimname.Name, axes []axis) (positions []int) {
	for i, a := range axes {
		if dimname.CanReferTo(name, a.name) {
			positions = append(positions, i)
		}
	}
	return positions
}

// merge returns the axis that a pair becomes, or else says why the two disagree.
func merge(a, b axis) (merged axis, why string) {
	switch {
	case a.size < 0:
		a.size = b.size
	case b.size >= 0 && a.size != b.size:
		return a, fmt.Sprintf("%s has size %d in the first and %d in the second; "+
			"`slice` them to one size, or `rename` one if they are different axes", a.name, a.size, b.size)
	}
	if a.labels == nil {
		a.labels = b.labels
	}
	if b.labels == nil || a.labels == b.labels {
		return a, ""
	}
	for i, label := range a.labels.texts {
		if other := b.labels.texts[i]; label != other {
			return a, fmt.Sprintf("the %s label of %s is %s in the first and %s in the second; "+
				"put them in one order with `take`, or replace them with `with_labels`",
				textutil.Ordinal(i), a.name, fault.Quote(label), fault.Quote(other))
		}
	}
	return a, ""
}

func (p *pairing) markSummed(dim string) error {
	name, err := nameRules.Parse(dim)
	if err != nil {
		return err
	}
	var found []*pairedAxis
	for i, a := range p.axes {
		onRight := a.inRight != absent && dimname.CanReferTo(name, p.right[a.inRight].name)
		if onRight || dimname.CanReferTo(name, a.name) {
			found = append(found, &p.axes[i])
		}
	}
	switch {
	case len(found) == 0:
		var all dimname.List
		for _, a := range p.axes {
			all = append(all, a.name)
		}
		_, err := dimname.Position(all, name)
		return err
	case len(found) > 1:
		return p.fail(fault.Name, "%s is ambiguous: it could be %s or %s, which are different axes; "+
			"add the tag, or `rename` one if they should pair", name, found[0].name, found[1].name)
	case found[0].summed:
		return p.fail(fault.Name, "%s is given twice; give it once", found[0].name)
	case found[0].inLeft == absent:
		return p.unpaired(found[0].name, "first")
	case found[0].inRight == absent:
		return p.unpaired(found[0].name, "second")
	}
	found[0].summed = true
	return nil
}

func (p *pairing) unpaired(name dimname.Name, lacking string) error {
	var shared dimname.List
	for _, a := range p.axes {
		if a.inLeft != absent && a.inRight != absent {
			shared = append(shared, a.name)
		}
	}
	if len(shared) == 0 {
		return p.fail(fault.Name, "the %s has no axis %s, and they share none; `rename` one so that they do",
			lacking, name)
	}
	return p.fail(fault.Name, "the %s has no axis %s; sum over an axis that both have, of %s, or `rename` one",
		lacking, name, shared)
}

// result returns the axes that are not summed.
func (p *pairing) result() []axis {
	var axes []axis
	for _, a := range p.axes {
		if !a.summed {
			axes = append(axes, a.axis)
		}
	}
	return axes
}
