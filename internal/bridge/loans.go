package bridge

import (
	"reflect"
	"slices"
)

// Loans remembers the Go values that the running calls have passed to the script. A script's types are fewer than Go's,
// so only with these can a value that comes back unchanged be given its own type again.
type Loans struct {
	// Relay is the *hostvalue.Relay that the outermost call was given, if any.
	Relay any

	lent []Lent
	// byIdentity finds the first `indexed` of lent. A few are searched one by one.
	byIdentity map[uint64]int
	indexed    int

	arguments []Argument
	// firstArgument is where those of the innermost call start.
	firstArgument int
	// depth counts the running calls.
	depth int32
	// room is the memory of the Values of small containers, which the next call uses again.
	room []Value
}

// Argument is one of a call's arguments, in both forms.
type Argument struct {
	Made     Value
	Original reflect.Value
}

// Lent is a list, map or struct that has been copied into the script.
type Lent struct {
	Argument
	// Identity is what the frame gives for Made.
	Identity uint64
	// Keys is nil for a list. Values are the parts as the script got them, or Unread.
	Keys   []string
	Values []Value
	// Size is what making it has counted towards MaxBytes.
	Size int
	// depth is that of the call at whose end the loan ends.
	depth int32
	// Flat says that no part can change in place, either in Go or in the script.
	Flat bool
	// A worker has no original. It knows only whether any field could not be made, and the host's identity for it.
	IsPartial    bool
	HostIdentity uint64
}

// loanMark is the state to which the end of a call returns.
type loanMark struct{ lent, arguments, firstArgument, room int }

func (l *Loans) open() loanMark {
	mark := loanMark{len(l.lent), len(l.arguments), l.firstArgument, len(l.room)}
	l.firstArgument = len(l.arguments)
	l.depth++
	return mark
}

func (l *Loans) close(mark loanMark) {
	l.firstArgument = mark.firstArgument
	l.depth--
	if l.arguments = truncated(l.arguments, mark.arguments); mark.arguments == 0 {
		l.Relay = nil
	}
	if len(l.lent) == mark.lent && len(l.room) == mark.room {
		return
	}
	if mark.lent == 0 {
		l.byIdentity, l.indexed = nil, 0
	}
	for ; l.indexed > mark.lent; l.indexed-- {
		delete(l.byIdentity, l.lent[l.indexed-1].Identity)
	}
	left := mark.lent
	for i := left; i < len(l.lent); i++ {
		if l.lent[i].depth <= l.depth {
			l.lent[left] = l.lent[i]
			left++
		}
	}
	l.lent, l.room = truncated(l.lent, left), truncated(l.room, mark.room)
}

// Extend runs add, which makes a part of a lent container, perhaps inside a later call than the container's. What it
// lends lasts as long as the container does, and so must not use Room. For a nil container, it is forgotten at once.
func (l *Loans) Extend(container *Lent, add func()) {
	if container == nil {
		defer l.close(l.open())
	} else {
		defer func(depth int32) { l.depth = depth }(l.depth)
		l.depth = container.depth
	}
	add()
}

// truncated lets go of the items past a length, and of the memory that one large call has needed.
func truncated[T any](items []T, length int) []T {
	const worthKeeping = 64
	if length == 0 && cap(items) > worthKeeping {
		return nil
	}
	var zero T
	for i := len(items) - 1; i >= length; i-- { // for a few items this is quicker than clear
		items[i] = zero
	}
	return items[:length]
}

// Room returns a slice that lasts until the call ends.
func (l *Loans) Room(count int) []Value {
	start := len(l.room)
	l.room = slices.Grow(l.room, count)[:start+count]
	return l.room[start : start+count : start+count]
}

// AddArgument remembers the next argument of the innermost call.
func (l *Loans) AddArgument(a Argument) { l.arguments = append(l.arguments, a) }

// Arguments returns those of the innermost call.
func (l *Loans) Arguments() []Argument { return l.arguments[l.firstArgument:] }

// Add remembers a container until the innermost call ends. The caller fills in the rest.
func (l *Loans) Add(made Value, identity uint64) *Lent {
	l.lent = slices.Grow(l.lent, 1)[:len(l.lent)+1]
	added := &l.lent[len(l.lent)-1]
	added.Made, added.Identity, added.depth = made, identity, l.depth
	return added
}

// Last returns the container that was added last, or nil if there is none.
func (l *Loans) Last() *Lent {
	if len(l.lent) == 0 {
		return nil
	}
	return &l.lent[len(l.lent)-1]
}

// Find returns the container that has an identity, or nil.
func (l *Loans) Find(identity uint64) *Lent {
	const few = 8
	if identity == 0 {
		return nil
	} else if len(l.lent) <= few {
		for i := range l.lent {
			if l.lent[i].Identity == identity {
				return &l.lent[i]
			}
		}
		return nil
	}
	if l.byIdentity == nil {
		l.byIdentity = make(map[uint64]int, len(l.lent))
	}
	for ; l.indexed < len(l.lent); l.indexed++ {
		l.byIdentity[l.lent[l.indexed].Identity] = l.indexed
	}
	if position, ok := l.byIdentity[identity]; ok {
		return &l.lent[position]
	}
	return nil
}

// Unread stands for a field that is made only when the script reads it, and that it has not read.
var Unread Value = unread{}

type unread struct{}

// LoanFrame is what a frame needs for the values that a call lends to its script.
type LoanFrame interface {
	// Identity tells a table, array or object from every other that is alive. It is 0 for a value that has no parts,
	// though it need not be for a handle or a date.
	Identity(Value) uint64
	// Same reports whether a value is the string, number or the like that was made. A container is the same only as
	// itself, whatever has become of its parts.
	Same(made, now Value) bool
	// NewPartial is NewMap for values some of which are Unread. It asks source for each of those at most once, at the
	// latest when the script reads it. If that fails, the script gets the error.
	NewPartial(keys []string, values []Value, source Fields) (Value, error)
	// Peek appends the fields of a map that the frame has made, and reads none that is Unread. It returns false if it
	// would have to run script code, or if a key is no text. After Compare it can skip as many as that was given.
	Peek(table Value, skip int, into []Pair) ([]Pair, bool)
	// Compare is a fast path for Peek and Same. If a map still begins with the keys that it was made with, at most 64,
	// it returns a bit for each whose value has changed, and the count of all its fields.
	Compare(table Value, keys []string, made []Value) (changed uint64, count int, ok bool)
	// NewTextAt is NewText for a string that stays where it is, which the value can then point to.
	NewTextAt(*string) (Value, error)
}

// Pair is a field of a map.
type Pair struct {
	Key   string
	Value Value
}
