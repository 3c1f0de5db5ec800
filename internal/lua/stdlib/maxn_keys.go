package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// maxn also sees the fractions and large numbers, which are keys of the hash part.
func maxn(L *lua.LState) int {
	table := L.CheckTable(1)
	greatest, _ := interp.Indexes(table)
	largest := lua.LNumber(greatest)
	start := lua.LNil
	if largest > 0 {
		start = largest
	}
	step := 0
	for key, _ := interp.Next(L, table, start); key != lua.LNil; key, _ = interp.Next(L, table, key) {
		step++
		pollAt(L, step)
		if number, ok := key.(lua.LNumber); ok {
			largest = max(largest, number)
		}
	}
	L.Push(largest)
	return 1
}
