package interp

import (
	"maps"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Records cross between Go and Lua in most calls. Listing or adding their keys through the engine's own methods would
// cost more than all the rest of such a call, so this file uses the private fields.

// Fields returns the entries of a table whose keys are all strings. The map must only be read.
func Fields(of *lua.LTable) (_ map[string]lua.LValue, onlyStrings bool) {
	t := open(of)
	return t.strdict, len(t.array) == 0 && len(t.dict) == 0 && t.irregular() == nil
}

// Shape holds what is the same for all records with the same keys: the key list and its index. Copying those is cheaper
// than building them for each record.
type Shape struct {
	keys []lua.LValue
	k2i  map[lua.LValue]int
}

// NewShape takes the keys in order.
func NewShape(names []string) *Shape {
	shape := &Shape{k2i: make(map[lua.LValue]int, len(names))}
	for _, name := range names {
		if _, repeated := shape.k2i[lua.LString(name)]; !repeated {
			shape.k2i[lua.LString(name)] = len(shape.keys)
			shape.keys = append(shape.keys, lua.LString(name))
		}
	}
	return shape
}

// NewRecord returns a table and the map of its fields, in which the caller sets the shape's keys and no others.
func (s *Shape) NewRecord() (*lua.LTable, map[string]lua.LValue) {
	// A few keys share the table's allocation.
	made := &struct {
		table
		few [4]lua.LValue
	}{}
	made.metatable, made.strdict = lua.LNil, make(map[string]lua.LValue, len(s.keys))
	made.keys, made.k2i = append(made.few[:0], s.keys...), maps.Clone(s.k2i)
	return (*lua.LTable)(unsafe.Pointer(&made.table)), made.strdict
}

// mapMark is the first entry of keys in a table that would need an extension only to set isMap. It costs no allocation,
// which matters since each object of a JSON document has it.
type mapMark struct{}

func (mapMark) String() string       { return "map" }
func (mapMark) Type() lua.LValueType { return lua.LTUserData }

func (t *table) hasMapMark() bool {
	if len(t.keys) == 0 {
		return false
	}
	_, marked := t.keys[0].(mapMark)
	return marked
}

// NewMap returns an empty table that is marked as a map, with room for some string keys.
func NewMap(room int) *lua.LTable {
	made := &table{metatable: lua.LNil, strdict: make(map[string]lua.LValue, room), k2i: make(map[lua.LValue]int, room)}
	made.keys = append(make([]lua.LValue, 0, 1+room), mapMark{})
	return (*lua.LTable)(unsafe.Pointer(made))
}

// MarkAsMap notes that a table stands for a map even when it is empty. A metatable would not do as the mark,
// since a script could change it for all the tables that share it.
func MarkAsMap(t *lua.LTable) { open(t).extend().isMap = true }

// IsMarkedAsMap reports whether a table is from NewMap, or MarkAsMap was called on it.
func IsMarkedAsMap(t *lua.LTable) bool {
	x := open(t).extension()
	return x != nil && x.isMap || open(t).hasMapMark()
}

// SetNote attaches a Go value to a table, where no script can see it.
func SetNote(t *lua.LTable, note any) { open(t).extend().note = note }

// Note returns what SetNote has kept, or nil.
func Note(t *lua.LTable) any {
	if x := open(t).extension(); x != nil {
		return x.note
	}
	return nil
}

// NewShortList makes a list in one allocation, if it has up to four items. It does not keep the slice.
func NewShortList(items []lua.LValue) *lua.LTable {
	made := &struct {
		table
		few [4]lua.LValue
	}{}
	made.metatable, made.array = lua.LNil, append(made.few[:0], items...)
	return (*lua.LTable)(unsafe.Pointer(&made.table))
}

// TableWith is a table with Go data behind it in the same allocation. A script is given the address of Table.
type TableWith[T any] struct {
	Table lua.LTable
	Data  T
}

// Enclosing returns the TableWith that t is the Table of. Nothing can check that there is one, so the caller must know
// it, as from a metatable that only such tables have.
func Enclosing[T any](t *lua.LTable) *TableWith[T] { return (*TableWith[T])(unsafe.Pointer(t)) }
