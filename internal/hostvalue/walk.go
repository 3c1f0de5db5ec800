// Package hostvalue converts ordinary Go values to and from a script's by reflection, as strictly as the declared
// types of package bindings do. It serves Config.Globals, and the arguments and results of script.Call.
//
// # Files
//
//   - walk.go has the state and the limits of one conversion, and caches what reflection says of a type.
//   - write.go converts from Go to a script, and read.go the other way; untyped.go reads where Go asks for no type.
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
	steps int
	// spentAtPoll is the value of spent at the last check of the deadline.
	spentAtPoll int
	// dataOnly refuses what JSON cannot hold, keeps the order of maps, and tells wide integers from strings.
	dataOnly bool
	// copying is set inside a Copy.
	copying bool
	// inField is set for the value of a shared struct's field, whose parts a script can change.
	inField bool
}

// NewWalk starts a conversion.
func NewWalk(f bridge.Frame) Walk {
	instance := f.Instance()
	bound := instance.Bound
	instance.Bound = nil // the limit must not apply to the calls that a getter makes
	return Walk{frame: f, instance: instance, bound: bound}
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
	instance := w.instance
	w.spent += bytes
	const bytesPerPoll = 16 << 10
	w.steps++
	if w.steps%1024 == 0 || w.spent-w.spentAtPoll >= bytesPerPoll {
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

// traits is what a conversion needs to know of a type. Reflection takes longer to find it out than to convert a value.
type traits struct {
	text bool
	// scalar is set for a boolean, number or string that has no form of its own in scripts.
	scalar bool
	// info is set for a struct. It is worked out on first use, as a struct may refer to itself.
	info func() *structInfo
	// declared is set for a struct that scripts know as a module's handle.
	declared *bridge.ValueType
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
	case kind == reflect.String, reflect.Bool <= kind && kind <= reflect.Float64:
		found.scalar = !found.text && t != reflect.TypeFor[time.Duration]()
	}
	known, _ := knownTraits.LoadOrStore(t, found)
	return known.(*traits)
}

// isSequence reports whether t is an iter.Seq or iter.Seq2. It goes by name, since
// any other function of that form may as well be one that takes a callback.
func isSequence(t reflect.Type) bool {
	return t.PkgPath() == "iter" && strings.HasPrefix(t.Name(), "Seq")
}
