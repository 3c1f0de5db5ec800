package interp

import lua "github.com/yuin/gopher-lua"

// NewTable makes a table with room for some list items and other keys.
func NewTable(L *lua.LState, items, fields int) *lua.LTable { return L.CreateTable(items, fields) }

// NewList makes a table of the items, which may include nils. It does not keep the slice.
func NewList(L *lua.LState, items []lua.LValue) *lua.LTable {
	list := L.CreateTable(len(items), 0)
	for i, item := range items {
		list.RawSetInt(i+1, item)
	}
	return list
}

// Field is Get for a string.
func Field(from *lua.LTable, name string) lua.LValue { return from.RawGetString(name) }

// SetField is SetUnwatched for a string.
func SetField(L *lua.LState, into *lua.LTable, name string, value lua.LValue) {
	SetUnwatched(L, into, lua.LString(name), value)
}

// MetatableOf returns the metatable of any value, whatever its __metatable, or nil if it has none.
func MetatableOf(L *lua.LState, of lua.LValue) *lua.LTable {
	var found lua.LValue
	switch of := of.(type) {
	case *lua.LTable:
		found = Metatable(of)
	case *lua.LUserData:
		found = of.Metatable
	default:
		found = L.GetMetatable(of)
	}
	metatable, _ := found.(*lua.LTable)
	return metatable
}

// SetMetatableOf sets the metatable of any value. nil takes it away.
func SetMetatableOf(L *lua.LState, of lua.LValue, metatable *lua.LTable) {
	set := lua.LNil
	if metatable != nil {
		set = metatable
	}
	if t, ok := of.(*lua.LTable); ok {
		SetMetatable(t, set)
	} else {
		L.SetMetatable(of, set)
	}
}

// Index is object[key], with metamethods.
func Index(L *lua.LState, object, key lua.LValue) lua.LValue { return L.GetTable(object, key) }

// SetIndex is object[key] = value, with metamethods.
func SetIndex(L *lua.LState, object, key, value lua.LValue) {
	L.Push(L.NewFunction(Store))
	L.Push(object)
	L.Push(key)
	L.Push(value)
	L.Call(3, 0)
}

// Less is a < b, with metamethods.
func Less(L *lua.LState, a, b lua.LValue) bool { return L.LessThan(a, b) }

// Call calls the value that lies under the top count values of the stack, and replaces them all with its results.
func Call(L *lua.LState, count, results int) { L.Call(count, results) }

// PushNumber pushes a number.
func PushNumber(L *lua.LState, number float64) { L.Push(lua.LNumber(number)) }

// PushString pushes a string.
func PushString(L *lua.LState, text string) { L.Push(lua.LString(text)) }

// Upvalue returns the name and value of a function's upvalue, which count from 1. The name is empty if there is none.
func Upvalue(L *lua.LState, function *lua.LFunction, number int) (string, lua.LValue) {
	return L.GetUpvalue(function, number)
}

// SetUpvalue changes an upvalue, and returns its name as Upvalue does.
func SetUpvalue(L *lua.LState, function *lua.LFunction, number int, value lua.LValue) string {
	return L.SetUpvalue(function, number, value)
}
