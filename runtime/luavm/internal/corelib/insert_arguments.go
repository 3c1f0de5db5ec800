package corelib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/luavm/internal/luaarg"
)

// insert refuses extra arguments, and shifts from a position below 1 as from any other.
func insert(L *lua.LState) int {
	table := L.CheckTable(1)
	switch L.GetTop() {
	case 2:
		table.Append(L.Get(2))
	case 3:
		insertAt(L, table, luaarg.Integer(L, 2), L.Get(3))
	default:
		luaarg.Raise(L, "wrong number of arguments to 'insert'")
	}
	return 0
}

func insertAt(L *lua.LState, table *lua.LTable, position int, value lua.LValue) {
	if position < 1 {
		table.Insert(1, element(table, 0))
		for i := 0; i > position; i-- {
			pollAt(L, i)
			table.RawSetInt(i, element(table, i-1))
		}
	} else if position <= table.Len() {
		table.Insert(position, value)
		return
	}
	table.RawSetInt(position, value)
}
