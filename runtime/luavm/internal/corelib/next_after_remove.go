package corelib

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// nextEntry is LTable.Next, which skips the first key of the hash part when
// table.remove has shortened the array part to less than the current key.
func nextEntry(table *lua.LTable, key lua.LValue) (lua.LValue, lua.LValue) {
	following, value := table.Next(key)
	if !inArrayPart(key) || inArrayPart(following) || table.RawGet(key) != lua.LNil {
		return following, value
	}
	if length := table.Len(); length > 0 {
		return table.Next(lua.LNumber(length))
	}
	return table.Next(lua.LNil)
}

func inArrayPart(key lua.LValue) bool {
	number, ok := key.(lua.LNumber)
	return ok && number >= 1 && number < lua.LNumber(lua.MaxArrayIndex) && float64(number) == math.Trunc(float64(number))
}

func next(L *lua.LState) int {
	key, value := nextEntry(L.CheckTable(1), L.Get(2))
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
