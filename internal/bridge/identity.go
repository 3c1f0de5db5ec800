package bridge

import (
	"io"
	"maps"
	"reflect"
	"weak"
)

// WeakValues is a map that keeps none of its values alive. The zero value is empty.
type WeakValues[K comparable, V any] struct {
	entries map[K]weak.Pointer[V]
	// survivors is how many entries were left by the last pruning.
	survivors int
}

// Get returns nil for a key that is unknown, or whose value has been collected.
func (m *WeakValues[K, V]) Get(key K) *V { return m.entries[key].Value() }

// Set also forgets the keys of collected values, each time the map has doubled.
func (m *WeakValues[K, V]) Set(key K, value *V) {
	const minPruneSize = 64
	if m.entries == nil {
		m.entries = map[K]weak.Pointer[V]{}
	}
	if len(m.entries) >= 2*m.survivors+minPruneSize {
		maps.DeleteFunc(m.entries, func(_ K, entry weak.Pointer[V]) bool { return entry.Value() == nil })
		m.survivors = len(m.entries)
	}
	m.entries[key] = weak.Make(value)
}

// Identity is a key that is equal for objects that scripts must see as the same object. It keeps nothing alive, and is
// valid only while such an object is alive, since Go reuses addresses.
type Identity struct {
	class   *Class
	address uintptr
}

// Identity returns the identity of the pointer that the object holds. An object that holds anything else, or
// that can be closed, is equal only to itself.
func (o *Object) Identity() Identity {
	self := reflect.ValueOf(o.Self)
	if o.resource != nil || o.Class.Next != nil || self.Kind() != reflect.Pointer {
		self = reflect.ValueOf(o)
	}
	return Identity{o.Class, self.Pointer()}
}

// Lender is a Go value that must be told which Object holds it, so that it can call [Object.Lend].
type Lender interface {
	HeldAs(*Object)
}

var trackedPointers StateKey

// TrackOnce is Track, but gives the same object for a pointer that the script already holds open.
func (in *Instance) TrackOnce(class *Class, self io.Closer) *Object {
	object := in.trackedObject(class, self)
	if object.resource.maker == nil {
		object.resource.maker = in.handleMaker
	}
	in.handleMaker = nil
	if lender, ok := self.(Lender); ok {
		lender.HeldAs(object)
	}
	in.touch(object.resource)
	return object
}

func (in *Instance) trackedObject(class *Class, self io.Closer) *Object {
	pointer := reflect.ValueOf(self)
	if pointer.Kind() != reflect.Pointer {
		return in.Track(class, self)
	}
	known := StateOf[WeakValues[Identity, Object]](in, &trackedPointers)
	identity := Identity{class, pointer.Pointer()}
	object := known.Get(identity)
	if object == nil || object.hasEnded() {
		object = in.Track(class, self)
		known.Set(identity, object)
	}
	return object
}
