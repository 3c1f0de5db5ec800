package interp

import (
	"reflect"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/mirror"
)

// stockTable mirrors lua.LTable. Its methods leave it as the engine's own expect it, but free what a script has
// deleted.
type stockTable struct {
	metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	// keys lists every key of the two maps in order of arrival, deleted ones too. k2i has their positions in that list.
	keys []lua.LValue
	k2i  map[lua.LValue]int
}

func checkTables() error {
	return mirror.Same(reflect.TypeFor[stockTable](), reflect.TypeFor[lua.LTable]())
}

func (t *table) stock() *stockTable { return (*stockTable)(unsafe.Pointer(t)) }

// stockExtension holds what we keep about a stock table. It is the first entry of keys. No map has it as a key, so the
// engine takes it for a deleted key and skips it.
type stockExtension struct {
	attached
	isMap bool
	// All keys before firstKey are deleted, and have no position in k2i.
	firstKey int
}

func (*stockExtension) String() string       { return "extension" }
func (*stockExtension) Type() lua.LValueType { return lua.LTUserData }

// extension returns nil if there is none.
func (t *stockTable) extension() (x *stockExtension) {
	if len(t.keys) > 0 {
		x, _ = t.keys[0].(*stockExtension)
	}
	return x
}

func (t *stockTable) attachments() *attached {
	if x := t.extension(); x != nil {
		return &x.attached
	}
	return nil
}

func (t *stockTable) extend() *stockExtension {
	if t.extension() == nil {
		t.keys = slices.Insert(t.keys, 0, lua.LValue(new(stockExtension)))
		if t.k2i == nil {
			t.k2i = map[lua.LValue]int{}
		}
		for key := range t.k2i {
			t.k2i[key]++
		}
	}
	return t.extension()
}

func (t *stockTable) get(key value) value {
	if key.is(stringTag) {
		return fromEngine(t.strdict[key.text()])
	} else if index, ok := key.asIndex(); !ok {
		return fromEngine(t.dict[key.toEngine()])
	} else if index <= len(t.array) {
		return fromEngine(t.array[index-1])
	}
	return nilValue
}

func (t *stockTable) length() int {
	end := len(t.array)
	for end > 0 && fromEngine(t.array[end-1]).isNil() {
		end--
	}
	return end
}

func (t *stockTable) set(key value, v lua.LValue) {
	if index, ok := key.asIndex(); ok {
		t.setIndex(index, v)
	} else if key.is(stringTag) && setInMap(&t.strdict, key.text(), v) ||
		!key.is(stringTag) && setInMap(&t.dict, key.toEngine(), v) {
		t.listKey(key.toEngine())
	}
}

func (t *stockTable) setIndex(index int, v lua.LValue) {
	if !words(v).isNil() {
		for len(t.array) < index {
			t.array = append(t.array, lua.LNil)
		}
		t.array[index-1] = v
	} else if index <= len(t.array) {
		t.array[index-1] = v
		t.array = shrunk(t.array[:t.length()])
	}
}

// setInMap reports whether it has added a key.
func setInMap[K comparable](into *map[K]lua.LValue, key K, v lua.LValue) bool {
	if words(v).isNil() {
		delete(*into, key)
		return false
	} else if *into == nil {
		*into = map[K]lua.LValue{}
	}
	size := len(*into)
	(*into)[key] = v
	return len(*into) > size
}

// listKey notes a key that has been added. Lua forbids adding one during a traversal, so deleted keys can go now.
func (t *stockTable) listKey(key lua.LValue) {
	const spareKeys = 16
	if t.k2i == nil {
		t.k2i = map[lua.LValue]int{}
	}
	if _, listed := t.k2i[key]; !listed {
		t.k2i[key], t.keys = len(t.keys), append(t.keys, key)
	}
	if len(t.keys) <= 2*(len(t.dict)+len(t.strdict))+spareKeys {
		return
	}
	// Go's maps never shrink, so they are made anew too.
	old := *t
	*t = stockTable{metatable: old.metatable, array: old.array, k2i: map[lua.LValue]int{}}
	if x := old.extension(); x != nil {
		t.keys, x.firstKey = []lua.LValue{x}, 0
	}
	for _, key := range old.keys {
		t.set(fromEngine(key), old.get(fromEngine(key)).toEngine())
	}
}

func (t *stockTable) next(after value) (key, v value) {
	index, isIndex := after.asIndex()
	if !isIndex && !after.isNil() {
		if position, known := t.k2i[after.toEngine()]; known {
			_, key, v = t.liveFrom(position + 1)
			return key, v
		}
		index = len(t.array)
	}
	for ; index < len(t.array); index++ {
		if v := fromEngine(t.array[index]); !v.isNil() {
			return number(float64(index + 1)), v
		}
	}
	start := 0
	if x := t.extension(); x != nil {
		start = x.firstKey
	}
	position, key, v := t.liveFrom(start)
	if position-start > longSkip && !key.isNil() {
		// A key that is added again goes to the end of the list. A traversal that is at such a key continues from the
		// first live key.
		x := t.extend()
		x.firstKey = t.k2i[key.toEngine()]
		for skipped := max(start, 1); skipped < x.firstKey; skipped++ {
			delete(t.k2i, t.keys[skipped])
			t.keys[skipped] = x
		}
	}
	return key, v
}

func (t *stockTable) liveFrom(position int) (_ int, key, v value) {
	for ; position < len(t.keys) && len(t.dict)+len(t.strdict) > 0; position++ {
		key = fromEngine(t.keys[position])
		if v = t.get(key); !v.isNil() {
			return position, key, v
		}
	}
	return position, nilValue, nilValue
}
