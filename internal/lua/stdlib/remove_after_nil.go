package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// remove goes by the table's length. The stock one goes by its storage, which may
// end in nils, and takes the last item when the position is out of range.
func remove(L *lua.LState) int {
	table := L.CheckTable(1)
	length := interp.Length(table)
	position := IntegerOr(L, 2, length)
	if position < 1 || position > length {
		return 0
	}
	removed := interp.Item(table, position)
	if watcher := interp.WatcherOf(table); watcher == nil || !watcher.Splice(L, position, 1) {
		interp.Remove(L, table, position)
	}
	L.Push(removed)
	return 1
}
