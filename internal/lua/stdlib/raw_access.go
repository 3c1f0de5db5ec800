package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// rawset returns its table, where the stock one returns nothing.
func rawset(L *lua.LState) int {
	interp.Set(L, L.CheckTable(1), L.CheckAny(2), L.CheckAny(3))
	L.SetTop(1)
	return 1
}

func rawget(L *lua.LState) int {
	L.Push(interp.Get(L.CheckTable(1), L.CheckAny(2)))
	return 1
}
