package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// rawMetatable is debug.getmetatable. The stock one obeys __metatable, and would show the hidden
// metatable of a table with far keys.
func rawMetatable(L *lua.LState) int {
	switch value := L.CheckAny(1).(type) {
	case *lua.LTable:
		L.Push(interp.Metatable(value))
	case *lua.LUserData:
		interp.DropFastPaths(value.Metatable)
		L.Push(value.Metatable)
	default:
		L.Push(L.GetMetatable(value))
	}
	return 1
}

// setRawMetatable is debug.setmetatable.
func setRawMetatable(L *lua.LState) int {
	metatable := L.Get(2)
	if metatable.Type() != lua.LTTable && (metatable != lua.LNil || L.GetTop() < 2) {
		stdlib.Refuse(L, 2, "nil or table expected")
	}
	if table, ok := L.Get(1).(*lua.LTable); ok {
		interp.SetMetatable(table, metatable)
	} else {
		L.SetMetatable(L.Get(1), metatable)
	}
	L.Push(lua.LTrue)
	return 1
}
