package interp

import (
	"reflect"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/mirror"
)

// Metatables: https://www.lua.org/manual/5.1/manual.html#2.8

// global mirrors the start of lua.Global.
type global struct {
	mainThread, currentThread *lua.LState
	registry, global          *lua.LTable
	// builtinMts has the metatables that whole types share.
	builtinMts map[int]lua.LValue
}

func checkGlobal() error {
	return mirror.SameStart(reflect.TypeFor[global](), reflect.TypeFor[lua.Global]())
}

func (v value) userdata() *lua.LUserData { return (*lua.LUserData)(v.pointer) }

// metatableOf returns nil for a value that has none.
func metatableOf(g *lua.Global, v value) *table {
	var found lua.LValue
	switch {
	case v.isNumber():
		found = (*global)(unsafe.Pointer(g)).builtinMts[int(lua.LTNumber)]
	case v.tag == tableTag:
		return v.table().meta()
	case v.tag == userdataTag:
		found = v.userdata().Metatable
	default:
		found = (*global)(unsafe.Pointer(g)).builtinMts[int(v.asInterface().Type())]
	}
	metatable, _ := found.(*lua.LTable)
	return open(metatable)
}

func (t *thread) metamethod(of value, event name) value {
	if metatable := metatableOf(t.g, of); metatable != nil {
		return metatable.field(event)
	}
	return nilValue
}

// MetatableOf returns the metatable of any value, whatever its __metatable, or nil if it has none.
func MetatableOf(L *lua.LState, of lua.LValue) *lua.LTable {
	return metatableOf(L.G, fromEngine(of)).public()
}

// Metatable is MetatableOf for a table.
func Metatable(of *lua.LTable) *lua.LTable { return open(of).meta().public() }

// MetaField returns a field of a value's metatable, or Lua's nil.
func MetaField(L *lua.LState, of lua.LValue, event string) lua.LValue {
	if metatable := MetatableOf(L, of); metatable != nil {
		return Field(metatable, event)
	}
	return lua.LNil
}

// SetMetatableOf sets the metatable of any value. nil takes it away.
func SetMetatableOf(L *lua.LState, of lua.LValue, metatable *lua.LTable) {
	if t, ok := of.(*lua.LTable); ok && !open(t).isStock() {
		own(L).vm.setMetatable(open(t), open(metatable))
		return
	} else if metatable == nil {
		L.SetMetatable(of, lua.LNil)
	} else {
		L.SetMetatable(of, metatable)
	}
	if of.Type() == lua.LTString && hasCompactTables(L) {
		own(L).vm.stringMetatable = open(metatable)
	}
}

// stringMethods returns the compact table in which strings find their methods, or nil if that takes a search.
func (vm *VM) stringMethods() *table {
	if vm.stringMetatable == nil {
		return nil
	}
	return vm.stringMetatable.hintedIndex()
}

// FastPaths are shortcuts for a metatable's functions, which save the frame of a call. Any may be nil. Each can also
// return nil or false, before it has changed anything, to leave the work to the metamethod.
type FastPaths struct {
	// Field is the __index of an empty compact table, for a string. It must not raise an error, or run Lua code.
	Field func(L *lua.LState, object *lua.LTable, key string) lua.LValue
	// Element is likewise the __index of a userdata, for an index.
	Element func(object *lua.LUserData, index int) (float64, bool)
	// Step is the __call of a userdata that a for loop calls, with one result.
	Step func(L *lua.LState, object *lua.LUserData) lua.LValue
}

// SetFastPaths gives a metatable fast paths. Call DropFastPaths before a script is given that metatable.
func SetFastPaths(metatable *lua.LTable, paths FastPaths) { open(metatable).attach().paths = &paths }

// DropFastPaths takes away a metatable's fast paths, if it has any, so that a change to its functions takes effect.
func DropFastPaths(metatable *lua.LTable) {
	if attached := open(metatable).attachments(); attached != nil {
		attached.paths = nil
	}
}

// fastPathsOf takes a userdata, and returns nil if it has none.
func fastPathsOf(userdata value) *FastPaths {
	if metatable, ok := userdata.userdata().Metatable.(*lua.LTable); ok {
		if attached := open(metatable).attachments(); attached != nil {
			return attached.paths
		}
	}
	return nil
}
