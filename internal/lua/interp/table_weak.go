package interp

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

// Weak tables: https://www.lua.org/manual/5.1/manual.html#2.10.2
//
// A weak table is empty itself, so that no fast path finds anything in it. Its pairs are in an inner table, with a weak
// reference in place of each object that is weakly held. As in Lua 5.1, a value keeps its own weak key alive.
type weakTable struct {
	pairs        *table
	keys, values bool
	// sweptAt is the count of collections at the last sweep.
	sweptAt uint32
}

// weakTag and the three numbers after it are the tags of weak references. No type's tag is so small.
const (
	weakTag     = 2
	objectTypes = 4
)

// weakened relies on a weak.Pointer being one pointer, which is the same for all references to an object.
func weakened(v value, wanted bool) value {
	if which := slices.Index(objectTags[:objectTypes], v.tag); wanted && which >= 0 && !v.isNumber() {
		reference := weak.Make((*byte)(v.pointer))
		return value{weakTag + uintptr(which), *(*unsafe.Pointer)(unsafe.Pointer(&reference))}
	}
	return v
}

// strengthened gives nil for an object that has been collected.
func strengthened(v value) value {
	if v.isNumber() || v.tag >= weakTag+objectTypes {
		return v
	} else if object := (*weak.Pointer[byte])(unsafe.Pointer(&v.pointer)).Value(); object != nil {
		return value{objectTags[v.tag-weakTag], unsafe.Pointer(object)}
	}
	return nilValue
}

func (t *table) weak() *weakTable {
	if t.x == nil {
		return nil
	}
	return t.x.weak
}

func (w *weakTable) get(key value) value { return strengthened(w.pairs.get(weakened(key, w.keys))) }

func (w *weakTable) set(key, v value) { w.swept().set(weakened(key, w.keys), weakened(v, w.values)) }

func (w *weakTable) next(after value) (key, v value) {
	for after = weakened(after, w.keys); ; {
		after, v = w.pairs.next(after)
		if key, v = strengthened(after), strengthened(v); after.isNil() || !key.isNil() && !v.isNil() {
			return key, v
		}
	}
}

// swept returns the inner table, which it first sweeps if Go has collected since the last time.
func (w *weakTable) swept() *table {
	if now := collections().Load(); now != w.sweptAt {
		w.sweptAt = now
		w.sweep()
	}
	return w.pairs
}

// sweep deletes the pairs of which a part has been collected, and reports whether there were any.
func (w *weakTable) sweep() (found bool) {
	for key, v := w.pairs.next(nilValue); !key.isNil(); key, v = w.pairs.next(key) {
		if strengthened(key).isNil() || strengthened(v).isNil() {
			w.pairs.set(key, nilValue)
			found = true
		}
	}
	return found
}

// collections counts the cycles of Go's collector, from when the first weak table is used.
var collections = sync.OnceValue(func() *atomic.Uint32 {
	count := new(atomic.Uint32)
	countNextCollection(count)
	return count
})

func countNextCollection(count *atomic.Uint32) {
	runtime.AddCleanup(new(*byte), func(count *atomic.Uint32) {
		count.Add(1)
		countNextCollection(count)
	}, count)
}

var modeName = newName("__mode")

// setMetatable also makes the table weak or strong. Lua leaves it undefined what a later change of __mode does.
func (vm *VM) setMetatable(t, metatable *table) {
	t.metatable = metatable
	var keys, values bool
	if metatable != nil {
		if mode := metatable.field(modeName); mode.is(stringTag) {
			keys, values = strings.Contains(mode.text(), "k"), strings.Contains(mode.text(), "v")
		}
	}
	old := t.weak()
	if old == nil && !keys && !values || old != nil && old.keys == keys && old.values == values {
		return
	}
	before := *t
	*t = table{head: t.head, metatable: metatable, x: new(extension)}
	if before.x != nil {
		t.x.attached = before.x.attached
	}
	if keys || values {
		t.x.weak = &weakTable{pairs: newTable(0, 0), keys: keys, values: values}
		vm.noteWeakTable(t.x.weak)
	}
	for key, v := before.next(nilValue); !key.isNil(); key, v = before.next(key) {
		t.set(key, v)
	}
	// These may be part of the table's own allocation, where they would keep their objects alive.
	clear(before.array)
	clear(before.entries)
}

func (vm *VM) noteWeakTable(w *weakTable) {
	if len(vm.weakTables) == cap(vm.weakTables) {
		vm.weakTables = slices.DeleteFunc(vm.weakTables, func(w weak.Pointer[weakTable]) bool {
			return w.Value() == nil
		})
		vm.weakTables = slices.Grow(vm.weakTables, len(vm.weakTables))
	}
	vm.weakTables = append(vm.weakTables, weak.Make(w))
}

func (vm *VM) sweepWeakTables() (found bool) {
	for _, reference := range vm.weakTables {
		if w := reference.Value(); w != nil && w.sweep() {
			found = true
		}
	}
	return found
}
