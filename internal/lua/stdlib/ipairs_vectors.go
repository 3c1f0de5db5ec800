package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// newIpairs makes an ipairs that also walks vectors.
func newIpairs(L *lua.LState) lua.LGFunction {
	step := L.NewFunction(ipairsStep)
	return func(L *lua.LState) int {
		checkList(L)
		L.Push(step)
		L.Push(L.Get(1))
		L.Push(lua.LNumber(0))
		return 3
	}
}

func ipairsStep(L *lua.LState) int {
	index := Integer(L, 2) + 1
	var value lua.LValue
	if table, ok := L.Get(1).(*lua.LTable); ok {
		value = interp.Item(table, index)
	} else {
		vector := checkList(L)
		value = vector.at(index)
	}
	if value == lua.LNil {
		return 0
	}
	L.Push(lua.LNumber(index))
	L.Push(value)
	return 2
}
