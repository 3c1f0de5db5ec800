package dimname

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// MaxRank is the length of the longest list.
const MaxRank = 1024

// List is the names of a tensor's dimensions. It is legal if no name in it can
// refer to another. The functions here refuse illegal lists, and give only legal ones.
type List []Name

// ParseList parses each name. It does not check that the list is legal.
func (r Rules) ParseList(texts []string) (List, error) {
	if len(texts) > MaxRank {
		return nil, tooLong(len(texts))
	}
	list := make(List, len(texts))
	for i, text := range texts {
		var err error
		if list[i], err = r.Parse(text); err != nil {
			return nil, fault.New(fault.Name, "the %s name: %v", textutil.Ordinal(i), err)
		}
	}
	return list, nil
}

func tooLong(rank int) error {
	return fault.New(fault.Limit, "a list has %d names, and at most %d are allowed", rank, MaxRank)
}

// Strings returns the full names.
func (l List) Strings() []string {
	texts := make([]string, len(l))
	for i, name := range l {
		texts[i] = name.String()
	}
	return texts
}

// String gives the list as in [N, C.in, *].
func (l List) String() string { return bracket(l.Strings()) }

func bracket(texts []string) string {
	const longestShown = 400
	text := strings.Join(texts, ", ")
	if len(text) > longestShown {
		text = text[:longestShown] + "…"
	}
	return "[" + text + "]"
}

func clash(a, b Name) bool { return CanReferTo(a, b) || CanReferTo(b, a) }

// illegality says why the list is not legal, or is empty.
func (l List) illegality() string {
	for later, name := range l {
		earlier := slices.IndexFunc(l[:later], func(other Name) bool { return clash(name, other) })
		switch {
		case earlier < 0:
		case l[earlier] == name:
			return fmt.Sprintf("%s has %s at both its %s and %s axes; rename one, or tag both, as in %s.a and %[5]s.b",
				l, name, textutil.Ordinal(earlier), textutil.Ordinal(later), name.Untagged())
		default:
			return fmt.Sprintf("%s has %s at its %s axis and %s at its %s, and one can refer to the other; give both a tag",
				l, l[earlier], textutil.Ordinal(earlier), name, textutil.Ordinal(later))
		}
	}
	return ""
}

// Check returns an error if any of the lists is not legal.
func Check(lists ...List) error {
	for _, list := range lists {
		if len(list) > MaxRank {
			return tooLong(len(list))
		}
		if why := list.illegality(); why != "" {
			return fault.New(fault.Name, "%s", why)
		}
	}
	return nil
}

// operation builds the errors of one call, so that each begins with what was tried and with which arguments.
type operation struct {
	// format says what was tried, as in "broadcast %s with %s".
	format   string
	operands []any
}

func trying(format string, operands ...any) operation { return operation{format, operands} }

func (o operation) fail(code fault.Code, format string, args ...any) error {
	return fault.New(code, "cannot %s: %s", fmt.Sprintf(o.format, o.operands...), fmt.Sprintf(format, args...))
}

func (o operation) give(code fault.Code, result List) (List, error) {
	if len(result) > MaxRank {
		return nil, tooLong(len(result))
	}
	if why := result.illegality(); why != "" {
		return nil, o.fail(code, "the result %s", why)
	}
	return result, nil
}

// Position finds the one dimension that name refers to, counting from 0.
func Position(names List, name Name) (int, error) {
	if err := Check(names); err != nil {
		return 0, err
	}
	return trying("find %s in %s", name, names).position(names, name)
}

func (o operation) position(names List, name Name) (int, error) {
	index, err := o.find(names, name)
	if err != nil || index >= 0 {
		return index, err
	}
	return 0, o.fail(fault.Name, "no axis is named %s%s", name, suggestion(name, names))
}

// find gives -1 for a name that refers to nothing.
func (o operation) find(names List, name Name) (int, error) {
	if name.Kind() == Wildcard {
		return 0, o.fail(fault.Name, "the wildcard cannot be looked up; name the axis first, with `refine`")
	}
	found := -1
	for i, candidate := range names {
		if CanReferTo(name, candidate) && found >= 0 {
			return 0, o.fail(fault.Name, "%s is ambiguous: it could be %s at the %s axis or %s at the %s; add the tag",
				name, names[found], textutil.Ordinal(found), candidate, textutil.Ordinal(i))
		} else if CanReferTo(name, candidate) {
			found = i
		}
	}
	return found, nil
}

// positions looks up several names, which must be different dimensions.
func (o operation) positions(names, wanted List) ([]int, error) {
	found := make([]int, len(wanted))
	for i, name := range wanted {
		var err error
		if found[i], err = o.position(names, name); err != nil {
			return nil, err
		}
		if slices.Contains(found[:i], found[i]) {
			return nil, o.repeated(names, found[i])
		}
	}
	return found, nil
}

func (o operation) repeated(names List, index int) error {
	return o.fail(fault.Name, "%s, the %s axis, is given twice", names[index], textutil.Ordinal(index))
}

func suggestion(name Name, known List) string {
	if slices.Contains(known, name.Untagged()) {
		return "; did you mean " + name.Untagged().String() + "?"
	}
	named := slices.DeleteFunc(slices.Clone(known), func(other Name) bool { return other.Kind() == Wildcard })
	if nearest, found := fault.Nearest(name.String(), named.Strings()); found {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
