package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// next replaces the stock one, which misses far keys, and loses its place when keys are removed.
func next(L *lua.LState) int {
	key, value := interp.Next(L, L.CheckTable(1), L.Get(2))
	L.Push(key)
	if key == lua.LNil {
		return 1
	}
	L.Push(value)
	return 2
}

func newPairs(L *lua.LState) lua.LGFunction {
	step := L.NewFunction(next)
	return func(L *lua.LState) int {
		table := L.CheckTable(1)
		L.Push(step)
		L.Push(table)
		L.Push(lua.LNil)
		return 3
	}
}
