package corelib

import (
	lua "github.com/yuin/gopher-lua"
)

// rawset returns its table, where the stock one returns nothing.
func rawset(L *lua.LState) int {
	L.RawSet(L.CheckTable(1), L.CheckAny(2), L.CheckAny(3))
	L.SetTop(1)
	return 1
}
