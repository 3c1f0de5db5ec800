// Package dimname validates and compares the names of tensor dimensions, and works out the names of an operation's
// result. Single names follow PyTorch's tagged names, and lists follow its rules of name inference
// (https://pytorch.org/docs/stable/name_inference.html).
package dimname

import (
	"strconv"

	"github.com/sennit/sennit/core/fault"
)

// Kind is one of the three forms of a name.
type Kind uint8

// The forms of a name.
const (
	Wildcard Kind = iota // "*": a dimension with no name
	Normal               // an identifier, such as "C"
	Tagged               // two identifiers joined by a dot, such as "C.in"
)

// String returns "wildcard", "normal" or "tagged".
func (k Kind) String() string {
	switch k {
	case Wildcard:
		return "wildcard"
	case Normal:
		return "normal"
	case Tagged:
		return "tagged"
	}
	return "Kind(" + strconv.Itoa(int(k)) + ")"
}

// Name is a valid dimension name. Names compare with ==, and the zero value is
// the wildcard.
type Name struct {
	full     string
	untagged int // length of the part before the dot
}

// Kind returns the form of n.
func (n Name) Kind() Kind {
	switch {
	case n.full == "":
		return Wildcard
	case n.untagged == len(n.full):
		return Normal
	}
	return Tagged
}

// String returns the full name, as Parse reads it.
func (n Name) String() string {
	if n.Kind() == Wildcard {
		return "*"
	}
	return n.full
}

// Untagged returns n without its tag, if it has one.
func (n Name) Untagged() Name { return Name{n.full[:n.untagged], n.untagged} }

// Format prints n as PyTorch does: None for the wildcard, else in single quotes.
func (n Name) Format() string {
	if n.Kind() == Wildcard {
		return "None"
	}
	return "'" + n.full + "'"
}

// Unify returns the name that a and b have in common, if there is one. The
// wildcard yields to the other, and names that differ only in their tags give
// the untagged name.
func Unify(a, b Name) (Name, bool) {
	switch {
	case a.Kind() == Wildcard:
		return b, true
	case b.Kind() == Wildcard, a == b:
		return a, true
	case a.Untagged() == b.Untagged():
		return a.Untagged(), true
	}
	return Name{}, false
}

// Match reports whether a and b unify.
func Match(a, b Name) bool {
	_, ok := Unify(a, b)
	return ok
}

// CanReferTo reports whether looking up a finds a dimension named b. A name
// finds itself, a normal name also its tagged forms, and the wildcard nothing.
func CanReferTo(a, b Name) bool {
	return a.Kind() != Wildcard && (a == b || a == b.Untagged())
}

// Rules says which identifiers are allowed. The zero value allows only ASCII
// letters and underscores.
type Rules struct {
	AllowDigits bool // also allow digits, except as the first character
}

// IsIdentifier reports whether s can be a normal name or a tag.
func (r Rules) IsIdentifier(s string) bool { return s != "" && r.identifierLength(s) == len(s) }

// identifierLength measures the identifier that s begins with.
func (r Rules) identifierLength(s string) int {
	for i := range len(s) {
		switch c := s[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', c == '_':
		case '0' <= c && c <= '9' && r.AllowDigits && i > 0:
		default:
			return i
		}
	}
	return len(s)
}

// Valid reports whether Parse accepts s.
func (r Rules) Valid(s string) bool {
	_, ok := r.parse(s)
	return ok
}

// Parse reads "*", an identifier, or two identifiers joined by a dot.
func (r Rules) Parse(s string) (Name, error) {
	if name, ok := r.parse(s); ok {
		return name, nil
	}
	if (Rules{AllowDigits: true}).Valid(s) {
		return Name{}, fault.New(fault.Name, "the dimension name %s has a digit", fault.Quote(s)).
			Advise(fault.AllowDigits, "; call `dims.allow_digits` to accept such names")
	}
	identifier := "ASCII letters and underscores"
	if r.AllowDigits {
		identifier = "ASCII letters, underscores and digits (but no digit first)"
	}
	return Name{}, fault.New(fault.Name,
		"%s is not a dimension name; write \"*\", a word of %s, or two such words joined by a dot, as in \"C.in\"",
		fault.Quote(s), identifier)
}

func (r Rules) parse(s string) (Name, bool) {
	if s == "*" {
		return Name{}, true
	}
	n := r.identifierLength(s)
	return Name{s, n}, n > 0 && (n == len(s) || s[n] == '.' && r.IsIdentifier(s[n+1:]))
}
