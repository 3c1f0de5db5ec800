package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// setmetatable takes only a table. The stock one also changes userdata and whole types.
func setmetatable(L *lua.LState) int {
	table := L.CheckTable(1)
	metatable := L.Get(2)
	if _, ok := metatable.(*lua.LTable); !ok && (metatable != lua.LNil || L.GetTop() < 2) {
		Refuse(L, 2, "nil or table expected")
	}
	if current, ok := table.Metatable.(*lua.LTable); ok && current.RawGetString("__metatable") != lua.LNil {
		Raise(L, "cannot change a protected metatable")
	}
	interp.SetMetatable(table, metatable)
	L.SetTop(1)
	return 1
}

// getmetatable returns the real metatable, and never the shadow metatable of a table with far keys.
func getmetatable(L *lua.LState) int {
	table, ok := L.CheckAny(1).(*lua.LTable)
	switch {
	case !ok:
		L.Push(L.GetMetatable(L.Get(1)))
	case interp.MetaField(L, table, "__metatable") != lua.LNil:
		L.Push(interp.MetaField(L, table, "__metatable"))
	default:
		L.Push(interp.Metatable(table))
	}
	return 1
}

// seeAll is package.seeall, whose stock form would write to that shadow.
func seeAll(L *lua.LState) int {
	module := L.CheckTable(1)
	metatable, ok := interp.Metatable(module).(*lua.LTable)
	if !ok {
		metatable = L.CreateTable(0, 1)
		interp.SetMetatable(module, metatable)
	}
	metatable.RawSetString("__index", L.Get(lua.GlobalsIndex))
	return 0
}
