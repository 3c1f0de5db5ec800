package interp

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// The engine's table has two maps and a list for its keys, so a record of four fields takes a kilobyte. It also pads
// its array up to any integer key below 2^26, and never frees a deleted key:
// https://github.com/yuin/gopher-lua/issues/117
// https://github.com/yuin/gopher-lua/issues/251
// https://github.com/yuin/gopher-lua/issues/214
//
// So a *lua.LTable points at one of two layouts. It is a compact table, declared here, in a VM whose Go functions are
// all ours. It is the engine's own, a stock table, wherever other people's Go code may see it. No method or field of
// LTable may be used on a compact table; the functions of table_api.go take both kinds. The code uses these terms:
//
//   - An index is a whole-number key from 1 up to 2^26.
//   - A far key is an index that is kept outside the array, in sorted runs.
//   - A regular table has all of its indexes in its array, which ends at the table's length.

// table is a compact table.
type table struct {
	// head has the marks below, and above them the position at which __index was last found. In a stock table this
	// word is an aligned pointer, and so never has compactMark.
	head      uintptr
	metatable *table
	array     []value
	// entries holds the keys that are no indexes, in order of arrival.
	entries []entry
	// slots is the hash index of entries, which has twice their capacity. A few entries have none.
	slots *uint32
	// x is nil in most tables. The loop's fast paths do not write to a table that has one.
	x *extension
	// filter has the bit of each key's hash, so that most absent keys need no search.
	filter uint32
	// live counts the entries that have not been deleted.
	live uint32
}

const (
	compactMark = 1 << iota
	mapMark
	markBits = iota
)

// extension holds what few tables need.
type extension struct {
	// While the table is irregular, length is the result of #.
	irregular bool
	length    int
	far       farKeys
	// nextReview is the count of far keys at which to see whether the array would suit them better.
	nextReview int
	// The array has only nils before firstSlot, and all entries before firstKey are deleted. A traversal starts there.
	firstSlot, firstKey int
	// weak has all the contents of a weak table.
	weak *weakTable
	attached
}

// attached is what Go code has tied to a table of either layout.
type attached struct {
	watcher Watcher
	paths   *FastPaths
	note    any
}

func open(t *lua.LTable) *table { return (*table)(unsafe.Pointer(t)) }

func (t *table) public() *lua.LTable { return (*lua.LTable)(unsafe.Pointer(t)) }

func (t *table) value() value { return value{tableTag, unsafe.Pointer(t)} }

func (t *table) isStock() bool { return t.head&compactMark == 0 }

// newTable makes a compact table. A small one has its items or its entries in the same allocation.
func newTable(items, fields int) (t *table) {
	switch {
	case fields > fewEntries:
		t = new(table)
		t.resize(fields)
	case fields > 6:
		made := new(withRoom[table, [fewEntries]entry])
		t, made.head.entries = &made.head, made.room[:0]
	case fields > 4:
		made := new(withRoom[table, [6]entry])
		t, made.head.entries = &made.head, made.room[:0]
	case fields > 2:
		made := new(withRoom[table, [4]entry])
		t, made.head.entries = &made.head, made.room[:0]
	case fields > 0:
		made := new(withRoom[table, [2]entry])
		t, made.head.entries = &made.head, made.room[:0]
	case items > 4 || items <= 0:
		t = new(table)
	case items > 2:
		made := new(withRoom[table, [4]value])
		t, made.head.array = &made.head, made.room[:0]
	default:
		made := new(withRoom[table, [2]value])
		t, made.head.array = &made.head, made.room[:0]
	}
	if items > cap(t.array) {
		t.array = make([]value, 0, items)
	}
	t.head = compactMark
	return t
}

func (t *table) extend() *extension {
	if t.x == nil {
		t.x = new(extension)
	}
	return t.x
}

// irregular returns nil for a regular table.
func (t *table) irregular() *extension {
	if t.x != nil && t.x.irregular {
		return t.x
	}
	return nil
}

// maxIndex is the engine's default for lua.MaxArrayIndex.
const maxIndex = 1 << 26

func isIndex(position int) bool { return 1 <= position && position < maxIndex }

func (v value) asIndex() (index int, ok bool) {
	if !v.isNumber() {
		return 0, false
	}
	index = int(v.number())
	return index, float64(index) == v.number() && isIndex(index)
}

// The methods below take a table of either layout, weak or not.

// get is rawget.
func (t *table) get(key value) value {
	if t.isStock() {
		return t.stock().get(key)
	} else if weak := t.weak(); weak != nil {
		return weak.get(key)
	} else if index, ok := key.asIndex(); ok {
		return t.at(index)
	} else if t.live > 0 {
		if position := t.find(key, hashOf(key)); position >= 0 {
			return t.entries[position].value
		}
	}
	return nilValue
}

// field is get for a constant name.
func (t *table) field(n name) value {
	if t.isStock() || t.weak() != nil {
		return t.get(n.value())
	} else if position := t.findName(n); position >= 0 {
		return t.entries[position].value
	}
	return nilValue
}

// set stores under a key that is neither nil nor NaN, without asking the table's watcher.
func (t *table) set(key, v value) {
	if t.isStock() {
		t.stock().set(key, v.toEngine())
	} else if weak := t.weak(); weak != nil {
		weak.set(key, v)
	} else if index, ok := key.asIndex(); ok {
		t.setIndex(index, v)
	} else {
		t.setEntry(key, hashOf(key), v)
	}
}

// length is the # operator without __len.
func (t *table) length() int {
	switch {
	case t.isStock():
		return t.stock().length()
	case t.x == nil:
	case t.x.weak != nil:
		return t.x.weak.swept().length()
	case t.x.irregular:
		return t.x.length
	}
	return len(t.array)
}

// next gives the indexes first, in rising order, and then the other keys in order of arrival.
func (t *table) next(after value) (key, v value) {
	if t.isStock() {
		return t.stock().next(after)
	} else if weak := t.weak(); weak != nil {
		return weak.next(after)
	}
	index, isIndex := after.asIndex()
	if !isIndex && !after.isNil() {
		return t.entryAfter(after)
	}
	if index, v = t.nextIndex(index); index != 0 {
		return number(float64(index)), v
	}
	return t.firstEntry()
}

// meta returns the table's metatable, or nil.
func (t *table) meta() *table {
	if t.isStock() {
		metatable, _ := t.stock().metatable.(*lua.LTable)
		return open(metatable)
	}
	return t.metatable
}

// attachments returns nil if nothing is tied to the table.
func (t *table) attachments() *attached {
	if t.isStock() {
		return t.stock().attachments()
	} else if t.x != nil {
		return &t.x.attached
	}
	return nil
}

func (t *table) attach() *attached {
	if t.isStock() {
		return &t.stock().extend().attached
	}
	return &t.extend().attached
}
