package interp

import (
	"iter"
	"math"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// This file makes and reads the tables that stand for Go's maps and structs, which come by the million. Its functions
// take their values in a slice of any interface type, since that is how the adapter has them.

// Shape is a list of keys that many records share, hashed once.
type Shape struct {
	names []name
	// isDistinct is false if a key is repeated.
	isDistinct bool
}

// NewShape takes the keys in order.
func NewShape(keys []string) *Shape {
	shape, seen := &Shape{names: make([]name, len(keys))}, make(map[string]bool, len(keys))
	for i, key := range keys {
		shape.names[i], seen[key] = newName(key), true
	}
	shape.isDistinct = len(seen) == len(keys)
	return shape
}

// valueIn is fromEngine for a value in an empty interface. To assert that it is a lua.LValue would take longer.
func valueIn(held any) value {
	switch v := held.(type) {
	case lua.LString:
		return value{stringTag, (*value)(unsafe.Pointer(&held)).pointer}
	case lua.LNumber:
		return number(float64(v))
	case lua.LBool:
		return boolean(bool(v))
	case nil:
		return nilValue
	}
	return fromEngine(held.(lua.LValue))
}

// NewRecord makes a table of a value for each key, with room for some more. A nil is left out.
func NewRecord[V any](L *lua.LState, shape *Shape, values []V, spare int) *lua.LTable {
	record := open(NewTable(L, 0, len(shape.names)+spare))
	isPlain := !record.isStock() && record.slots == nil && shape.isDistinct
	for i, key := range shape.names {
		switch v := valueIn(values[i]); {
		case v.isNil():
		case isPlain:
			record.entries = record.entries[:record.live+1]
			record.entries[record.live] = entry{key.hash, key.key, v}
			record.live++
			record.filter |= key.hash.bit()
		case record.isStock():
			record.set(key.value(), v)
		default:
			record.setEntry(key.value(), key.hash, v)
		}
	}
	return admitContents(L, record)
}

// Compare returns false unless a table has no index, and its other keys begin with these, in this order. Otherwise it
// returns a bit for each of them whose value is not the very one given, and the count of all keys.
func Compare[V any](in *lua.LTable, keys []string, values []V) (changed uint64, count int, ok bool) {
	t := open(in)
	if t.isStock() || t.x != nil || len(t.array) > 0 || len(t.entries) < len(keys) {
		return 0, 0, false
	}
	for i, key := range keys {
		e := &t.entries[i]
		if e.key == nil || e.hash.kind() != stringKey || *(*string)(e.key) != key {
			return 0, 0, false
		}
		if made := valueIn(values[i]); !isSame(made, e.value) {
			changed |= 1 << i
		}
	}
	return changed, int(t.live), true
}

// isSame is rawEqual, except that NaN is the same as itself, and -0 is not 0.
func isSame(a, b value) bool {
	if a.isNumber() && b.isNumber() {
		return math.Float64bits(a.number()) == math.Float64bits(b.number())
	}
	return a == b || rawEqual(a, b)
}

// Entries is Pairs for a table that has no index, and that the caller does not change. It need not look for each key.
// After Compare it can skip the keys that were compared.
func Entries(L *lua.LState, in *lua.LTable, skip int) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, v lua.LValue) bool) {
		t := open(in)
		if t.isStock() || t.weak() != nil {
			Pairs(in)(yield)
			return
		}
		thread := own(L)
		for i := skip; i < len(t.entries); i++ {
			if e := &t.entries[i]; e.key != nil && !yield(e.unpackKey().toEngine(), thread.box(e.value).asInterface()) {
				return
			}
		}
	}
}

// MoveToFront makes a compact table list the keys that it has of these before its others, and in this order.
func MoveToFront(in *lua.LTable, keys []string) {
	t := open(in)
	ordered := make([]entry, 0, t.live)
	for _, key := range keys {
		if position := t.findText(key); position >= 0 {
			ordered = append(ordered, t.entries[position])
			t.entries[position].key = nil
		}
	}
	t.entries = append(ordered, t.entries...)
	t.resize(int(t.live))
}

// StringAt makes a value that points to a string, which must not change.
func StringAt(text *string) lua.LValue { return value{stringTag, unsafe.Pointer(text)}.asInterface() }

// Number is lua.LNumber without an allocation of its own.
func Number(L *lua.LState, n float64) lua.LValue {
	if t := own(L); t != nil {
		return t.box(number(n)).asInterface()
	}
	return lua.LNumber(n)
}

// NewListOf is NewList for items in any interface type.
func NewListOf[V any](L *lua.LState, items []V) *lua.LTable {
	list := open(NewTable(L, len(items), 0))
	for i, item := range items {
		list.initItem(i+1, valueIn(item))
	}
	return admitContents(L, list)
}

// CopyString makes a string of the bytes, in one allocation if it is short.
func CopyString(text []byte) lua.LValue {
	if len(text) == 0 {
		return lua.LString("")
	}
	made, data := newString(len(text))
	copy(data, text)
	return made.asInterface()
}
