package corelib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/luavm/internal/luaarg"
)

// remove goes by the table's length. The stock one goes by its storage, which may
// end in nils, and takes the last item when the position is out of range.
func remove(L *lua.LState) int {
	table := L.CheckTable(1)
	length := table.Len()
	position := luaarg.IntegerOr(L, 2, length)
	if position < 1 || position > length {
		return 0
	}
	// Dropping the nils at the end spares later calls the walk over them.
	last := table.Remove(-1)
	for last == lua.LNil {
		last = table.Remove(-1)
	}
	if position == length {
		L.Push(last)
		return 1
	}
	table.RawSetInt(length, last)
	L.Push(table.Remove(position))
	return 1
}
