// Package hostvalue converts ordinary Go values to and from a script's by reflection, as strictly as the declared
// types of package bindings do. It serves Config.Globals, and the arguments and results of script.Call.
//
// # Files
//
//   - walk.go has the state and the limits of one conversion, and caches what reflection says of a type.
//   - write.go converts from Go to a script, and read.go the other way; untyped.go reads where Go asks for no type.
//   - lend.go writes a call's arguments, and recall.go gives back the Go values of those that return unchanged.
//     changes.go finds what a script has changed in a record. clone.go copies Go values, and relay.go spares a chain of
//     calls most of those copies.
//   - structs.go has a struct's fields and methods; funcs.go has functions and callbacks; sequence.go has iterators.
//   - draft.go applies a script's edit to a copy of a shared struct's field; open_fields.go decides when that copy
//     replaces the field.
//   - shape.go, shape_structs.go and shape_funcs.go describe Go types for editor stubs.
package hostvalue

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// MaxDepth bounds the nesting of a value, since converting it uses the Go stack.
const MaxDepth = 1000

// ContainerSize is about what a list or map costs in an engine, besides its items.
const ContainerSize = 64

// MostDigits bounds a wide integer. Parsing one takes quadratic time, and cannot be interrupted.
const MostDigits = 1 << 16

// Portable is a Go value that converts itself.
type Portable interface {
	WriteScript(bridge.Frame) (bridge.Value, error)
}

// PortableTarget is a pointer that fills itself from a script's value.
type PortableTarget interface {
	ReadScript(bridge.Frame, bridge.Value) error
}

// Walk is one conversion of one value. It bounds depth, size and time: a small value that refers to its parts many
// times over can have an exponentially larger copy.
type Walk struct {
	frame    bridge.Frame
	instance *bridge.Instance
	bound    *bridge.Bound
	// The walk is inside depth containers. The outermost are in near, which spares most walks an allocation.
	depth int
	near  [3]any
	far   []any
	spent int
	// leeway is what may be spent before the next check.
	leeway int
	// spentAtPoll is the value of spent at the last check of the deadline.
	spentAtPoll int
	// dataOnly refuses what JSON cannot hold, keeps the order of maps, and tells wide integers from strings.
	dataOnly bool
	// copying is set inside a Copy.
	copying bool
	// inField is set for the value of a shared struct's field, whose parts a script can change.
	inField bool
	// lending is set while a call's arguments are written, and inCopy inside a part that has been cloned for the script.
	lending, inCopy bool
	// forLater is set while such a part is cloned, and atOnce inside one that could not be.
	forLater, atOnce bool
	// isResult is set while a call's result is read.
	isResult bool
	// inPlace says that the result is a flat record of a Relay's own.
	inPlace bool
	// at is the place of the value that is about to be read, and from is its origin once recall has looked for that.
	at   place
	from origin
	// changed has the identities of the lent containers in which isUnchanged has found a change.
	changed map[uint64]bool
}

// scratch is the memory that a VM's conversions use again.
type scratch struct {
	// pairs is a stack of the fields of the containers that are being read.
	pairs []bridge.Pair
	// keys holds the sorted keys of recent small maps, by their count, since records mostly have those of the last.
	keys [17][]string
	// headers is the unused part of a block of them.
	headers []string
}

// shortText is the longest string whose header may be in a block, which keeps a few others alive with it.
const shortText = 64

// header spares each field of a record the allocation that putting a string in an interface takes.
func (s *scratch) header(text string) *string {
	if len(s.headers) == 0 {
		s.headers = make([]string, 8)
	}
	header := &s.headers[0]
	*header, s.headers = text, s.headers[1:]
	return header
}

func scratchOf(in *bridge.Instance) *scratch {
	if in.Scratch == nil {
		in.Scratch = new(scratch)
	}
	return in.Scratch.(*scratch)
}

func (s *scratch) release(start int) {
	const worthKeeping = 64
	clear(s.pairs[start:])
	if s.pairs = s.pairs[:start]; start == 0 && cap(s.pairs) > worthKeeping {
		s.pairs = nil
	}
}

// NewWalk starts a conversion.
func NewWalk(f bridge.Frame) (w Walk) {
	w.frame, w.instance = f, f.Instance()
	if w.bound = w.instance.Bound; w.bound != nil {
		w.instance.Bound = nil // the limit must not apply to the calls that a getter makes
	}
	w.leeway = w.nextLeeway()
	return w
}

// Enter steps into a container of count items. identity is nil if it cannot be part of a cycle.
func (w *Walk) Enter(identity any, count int) error {
	if identity != nil && w.isInside(identity) {
		return fault.New(fault.Argument, "the value contains itself; break the cycle")
	}
	if w.depth >= MaxDepth {
		return fault.New(fault.Limit, "the value is nested more than %d deep", MaxDepth)
	}
	if w.depth < len(w.near) {
		w.near[w.depth] = identity
	} else {
		w.far = append(w.far, identity)
	}
	w.depth++
	if count > w.instance.MaxBytes/bridge.ItemSize {
		return w.instance.Reserve(count, bridge.ItemSize)
	}
	return w.Spend(ContainerSize + count*bridge.ItemSize)
}

// Leave steps out of a container.
func (w *Walk) Leave() {
	w.depth--
	w.far = w.far[:max(w.depth-len(w.near), 0)]
}

func (w *Walk) isInside(identity any) bool {
	return slices.Contains(w.near[:min(w.depth, len(w.near))], identity) || slices.Contains(w.far, identity)
}

// Spend counts bytes towards the limit, and checks the deadline at intervals.
func (w *Walk) Spend(bytes int) error {
	w.spent += bytes
	if w.leeway -= bytes + bytesPerStep; w.leeway >= 0 {
		return nil
	}
	return w.checkLimits()
}

// The deadline is checked after bytesPerPoll, towards which each call of Spend counts bytesPerStep.
const bytesPerPoll, bytesPerStep = 16 << 10, 16

func (w *Walk) checkLimits() error {
	instance := w.instance
	if w.leeway = w.nextLeeway(); w.leeway == bytesPerPoll || w.spent-w.spentAtPoll >= bytesPerPoll {
		w.spentAtPoll = w.spent
		if err := instance.Context().Err(); err != nil {
			return err
		}
	}
	if w.bound != nil && w.spent > w.bound.Bytes {
		return fault.New(fault.Limit, "%s", w.bound.Refusal)
	}
	if w.spent <= instance.MaxBytes {
		return nil
	}
	return instance.Reserve(w.spent, 1)
}

// nextLeeway returns how much may be spent before a limit or the deadline needs a look.
func (w *Walk) nextLeeway() int {
	leeway := min(bytesPerPoll, w.instance.MaxBytes-w.spent)
	if w.bound != nil {
		return min(leeway, w.bound.Bytes-w.spent)
	}
	return leeway
}

// traits is what a conversion needs to know of a type. Reflection takes longer to find it out than to convert a value.
type traits struct {
	text bool
	// scalar is set for a boolean, number or string that has no form of its own in scripts.
	scalar bool
	// immutable is set for a type whose values share no memory that could change: a boolean, number, string or time.
	immutable bool
	// These are the results of the functions of the same names.
	noCopy, canWait bool
	// info is set for a struct. It is worked out on first use, as a struct may refer to itself.
	info func() *structInfo
	// declared is set for a struct that scripts know as a module's handle.
	declared *bridge.ValueType
}

// isSharedByPointer reports whether scripts hold a pointer to the type by reference, as a struct with methods.
func (of *traits) isSharedByPointer() bool {
	return of.info != nil && !of.text && !of.info().builtIn && of.info().sharedByPointer
}

// isSharedByValue is the same for a value of the type, of which scripts get a shallow copy.
func (of *traits) isSharedByValue() bool {
	return of.declared != nil || of.isSharedByPointer() && of.info().sharedByValue
}

var knownTraits sync.Map // of reflect.Type to *traits

func traitsOf(t reflect.Type) *traits {
	if known, ok := knownTraits.Load(t); ok {
		return known.(*traits)
	}
	found := &traits{text: isText(t), declared: bridge.ValueTypeOf(t)}
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		found.info = sync.OnceValue(func() *structInfo { return newStructInfo(t) })
		found.immutable = t == reflect.TypeFor[time.Time]()
	case kind == reflect.String, reflect.Bool <= kind && kind <= reflect.Float64:
		found.scalar, found.immutable = !found.text && t != reflect.TypeFor[time.Duration](), true
	}
	found.noCopy = noCopy(t)
	found.canWait = canWait(t, found)
	known, _ := knownTraits.LoadOrStore(t, found)
	return known.(*traits)
}

// isSequence reports whether t is an iter.Seq or iter.Seq2. It goes by name, since
// any other function of that form may as well be one that takes a callback.
func isSequence(t reflect.Type) bool {
	return t.PkgPath() == "iter" && strings.HasPrefix(t.Name(), "Seq")
}
