package corelib

import (
	lua "github.com/yuin/gopher-lua"
)

// maxn also sees the fractions and large numbers, which are keys of the hash part.
func maxn(L *lua.LState) int {
	table := L.CheckTable(1)
	largest := lua.LNumber(table.Len())
	start := lua.LNil
	if largest > 0 {
		start = largest
	}
	step := 0
	for key, _ := table.Next(start); key != lua.LNil; key, _ = table.Next(key) {
		step++
		pollAt(L, step)
		if number, ok := key.(lua.LNumber); ok {
			largest = max(largest, number)
		}
	}
	L.Push(largest)
	return 1
}
