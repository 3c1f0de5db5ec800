package hostvalue

import (
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/sennit/sennit/internal/bridge"
)

// traits is what a conversion needs to know of a type. Reflection takes longer to find it out than to convert a value.
type traits struct {
	text bool
	// scalar is set for a boolean, number or string that has no form of its own in scripts.
	scalar bool
	// layout is set for a struct. It is worked out on first use, as a struct may refer to itself.
	layout func() *structLayout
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
		found.layout = sync.OnceValue(func() *structLayout { return newLayout(t) })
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
