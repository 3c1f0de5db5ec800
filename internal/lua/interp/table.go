package interp

import (
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/mirror"
)

// The engine's tables have two faults. A store pads the array up to any integer key below 2^26, so t[5e7] = 1 takes
// hundreds of megabytes, and a deleted key is never freed:
// https://github.com/yuin/gopher-lua/issues/117
// https://github.com/yuin/gopher-lua/issues/251
// https://github.com/yuin/gopher-lua/issues/214
//
// So each store whose key is not a constant string is compiled into a call of Store, and the functions here decide
// where the key goes. Reads stay the engine's own. The code uses these terms:
//
//   - An index is a whole-number key from 1 up to that limit.
//   - A far key is an index that is kept outside the array, in a sorted tree.
//   - A regular table has all of its indexes in its array, which ends at the table's length, as in the stock engine.
//   - Any other table is irregular. It is given a shadow metatable in place of its own, whose __index finds the far
//     keys and whose __len gives the length.
//
// The stock methods of LTable know nothing of this, so they are right only for string keys, and for tables that Go code
// has just made. The files are:
//
//   - table_list.go has the rule for a table's length, and decides where an index is kept.
//   - table_far.go has the far keys.
//   - table_hash.go has all other keys, and the order of a traversal.
//   - table_records.go makes and reads small tables quickly, and attaches Go data to a table.
//   - table_shadow.go has the shadow metatables, and Store.
//   - table_watch.go lets Go code take over the writes to a table.

// table mirrors lua.LTable.
type table struct {
	metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	// keys lists every key of the two maps in order of arrival, deleted ones too. k2i has their positions in that list.
	keys []lua.LValue
	k2i  map[lua.LValue]int
}

func checkTables() error { return mirror.Same(reflect.TypeFor[table](), reflect.TypeFor[lua.LTable]()) }

// open gives access to a table's private fields.
func open(t *lua.LTable) *table { return (*table)(unsafe.Pointer(t)) }

// extension holds what we keep about a table, for which the engine's struct has no field. It is stored as the first
// entry of keys. No map has it as a key, so the engine takes it for a deleted key and skips it.
type extension struct {
	irregular, isMap bool
	// While the table is irregular, metatable is the one that the script has set, and length is the result of #.
	metatable lua.LValue
	length    int
	far       farKeys
	// nextReview is the count of far keys at which to see whether the array would suit them better.
	nextReview int
	// The array has only nils before firstSlot, and keys has only deleted keys before firstKey. A traversal starts
	// there.
	firstSlot, firstKey int
	removed             *removedKeys
	// shadow stands in for this table as the metatable of irregular tables.
	shadow  *lua.LTable
	watcher Watcher
	note    any
}

func (*extension) String() string       { return "extension" }
func (*extension) Type() lua.LValueType { return lua.LTUserData }

// extension returns nil if there is none.
func (t *table) extension() *extension {
	if len(t.keys) == 0 {
		return nil
	}
	x, _ := t.keys[0].(*extension)
	return x
}

// irregular returns nil for a regular table.
func (t *table) irregular() *extension {
	if x := t.extension(); x != nil && x.irregular {
		return x
	}
	return nil
}

// extend returns the table's extension, which it adds if there is none.
func (t *table) extend() *extension {
	if x := t.extension(); x != nil {
		return x
	}
	x := new(extension)
	if t.hasMapMark() {
		x.isMap, t.keys[0] = true, x
		return x
	}
	t.keys = append(append(make([]lua.LValue, 0, len(t.keys)+1), x), t.keys...)
	if t.k2i == nil {
		t.k2i = map[lua.LValue]int{}
	}
	for key := range t.k2i {
		t.k2i[key]++
	}
	return x
}

// irregularAllowed marks a state that may have irregular tables. It is a key in k2i of the state's registry table, but
// not in keys, so no traversal finds it.
var irregularAllowed lua.LValue = new(extension)

// AllowIrregularTables lets a state's tables become irregular. Call it only if all of the state's Go functions read
// tables through this package. Otherwise each table stays as the engine's own methods expect it.
func AllowIrregularTables(L *lua.LState) {
	registry := open(L.G.Registry)
	registry.extend()
	registry.k2i[irregularAllowed] = 0
}

// keepsStockTables reports whether a state's tables must stay as the engine expects them. L may be nil if it
// is unknown.
func keepsStockTables(L *lua.LState) bool {
	if L == nil {
		return true
	}
	_, allowed := open(L.G.Registry).k2i[irregularAllowed]
	return !allowed
}

func asIndex(number lua.LNumber) (index int, ok bool) {
	index = int(number)
	return index, lua.LNumber(index) == number && isIndex(index)
}

func isIndex(position int) bool { return 1 <= position && position < lua.MaxArrayIndex }

func isNil(value lua.LValue) bool {
	_, is := value.(*lua.LNilType)
	return is
}

// Get is rawget.
func Get(from *lua.LTable, key lua.LValue) lua.LValue {
	if number, ok := key.(lua.LNumber); ok {
		if index, ok := asIndex(number); ok {
			return open(from).at(index)
		}
	}
	return from.RawGetH(key)
}

// Item is Get for any whole number.
func Item(from *lua.LTable, position int) lua.LValue {
	if !isIndex(position) {
		return from.RawGetH(lua.LNumber(position))
	}
	return open(from).at(position)
}

// Set is rawset. It raises an error for a key that is nil or NaN.
func Set(L *lua.LState, into *lua.LTable, key, value lua.LValue) {
	if watcher := WatcherOf(into); watcher == nil || !watcher.Set(L, key, value) {
		SetUnwatched(L, into, key, value)
	}
}

// SetUnwatched is Set without asking the table's watcher.
func SetUnwatched(L *lua.LState, into *lua.LTable, key, value lua.LValue) {
	t := open(into)
	switch k := key.(type) {
	case lua.LNumber:
		if index, ok := asIndex(k); ok {
			t.setIndex(L, index, value)
			return
		} else if k != k { //nolint:staticcheck // only NaN differs from itself
			L.RaiseError("table index is NaN")
		}
	case lua.LString:
		t.setString(L, key, string(k), value)
		return
	case *lua.LNilType:
		L.RaiseError("table index is nil")
	}
	t.setOther(L, key, value)
}

// SetItem is SetUnwatched for any whole number.
func SetItem(L *lua.LState, into *lua.LTable, position int, value lua.LValue) {
	if isIndex(position) {
		open(into).setIndex(L, position, value)
	} else {
		open(into).setOther(L, lua.LNumber(position), value)
	}
}
