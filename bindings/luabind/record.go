package luabind

import (
	"maps"
	"reflect"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/internal/bridge"
)

// The engine keeps two maps and a list for a table's keys, and building them key by
// key costs more than reading a row from a file. So a record is copied from the last
// one with the same keys. The result is an ordinary table.

// tableFields mirrors lua.LTable.
type tableFields struct {
	Metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	keys      []lua.LValue
	k2i       map[lua.LValue]int
}

// mirrorFits is false for a version of the engine with other fields, whose records are built key by key.
var mirrorFits = slices.EqualFunc(
	reflect.VisibleFields(reflect.TypeFor[lua.LTable]()), reflect.VisibleFields(reflect.TypeFor[tableFields]()),
	func(a, b reflect.StructField) bool { return a.Name == b.Name && a.Type == b.Type })

func fieldsOf(table *lua.LTable) *tableFields { return (*tableFields)(unsafe.Pointer(table)) }

// recordPattern is the order of one record type's keys.
type recordPattern struct {
	first *string
	keys  []lua.LValue
	k2i   map[lua.LValue]int
}

func (f *frame) NewRecord(keys []string, values []bridge.Value) bridge.Value {
	if !mirrorFits || len(keys) == 0 {
		return f.newTable(keys, values)
	}
	pattern := &f.binding.lastRecord
	if pattern.first != &keys[0] || len(pattern.keys) != len(keys) {
		sample := fieldsOf(f.newTable(keys, slices.Repeat([]bridge.Value{lua.LTrue}, len(keys))))
		*pattern = recordPattern{&keys[0], slices.Clip(sample.keys), sample.k2i}
	}
	table := &lua.LTable{Metatable: lua.LNil}
	fields := fieldsOf(table)
	fields.keys, fields.k2i, fields.strdict = pattern.keys, maps.Clone(pattern.k2i), make(map[string]lua.LValue, len(keys))
	for i, key := range keys {
		if value := luaValue(values[i]); value != lua.LNil {
			fields.strdict[key] = value
		}
	}
	return table
}

func (f *frame) newTable(keys []string, values []bridge.Value) *lua.LTable {
	table := f.thread.CreateTable(0, len(keys))
	for i, key := range keys {
		if value := luaValue(values[i]); value != lua.LNil {
			table.RawSetString(key, value)
		}
	}
	return table
}
