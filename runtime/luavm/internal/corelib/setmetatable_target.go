package corelib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/luavm/internal/luaarg"
)

// setmetatable takes only a table. The stock one also changes userdata and whole types.
func setmetatable(L *lua.LState) int {
	table := L.CheckTable(1)
	metatable := L.Get(2)
	if _, ok := metatable.(*lua.LTable); !ok && (metatable != lua.LNil || L.GetTop() < 2) {
		luaarg.Refuse(L, 2, "nil or table expected")
	}
	if current, ok := table.Metatable.(*lua.LTable); ok && current.RawGetString("__metatable") != lua.LNil {
		luaarg.Raise(L, "cannot change a protected metatable")
	}
	table.Metatable = metatable
	L.SetTop(1)
	return 1
}
