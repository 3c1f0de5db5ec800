package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// insert refuses extra arguments, and shifts from a position below 1 as from any other.
func insert(L *lua.LState) int {
	table := L.CheckTable(1)
	switch L.GetTop() {
	case 2:
		end := interp.Length(table) + 1
		if watcher := interp.WatcherOf(table); watcher == nil || !watcher.Set(L, lua.LNumber(end), L.Get(2)) {
			interp.SetItem(L, table, end, L.Get(2))
		}
	case 3:
		insertAt(L, table, Integer(L, 2), L.Get(3))
	default:
		Raise(L, "wrong number of arguments to 'insert'")
	}
	return 0
}

func insertAt(L *lua.LState, table *lua.LTable, position int, value lua.LValue) {
	if watcher := interp.WatcherOf(table); watcher != nil && watcher.Splice(L, position, 0, value) {
		return
	}
	if max(position, 1) <= interp.Length(table) {
		interp.Insert(L, table, max(position, 1), value)
	}
	for i := 1; i > position; i-- {
		pollAt(L, i)
		interp.SetItem(L, table, i, interp.Item(table, i-1))
	}
	interp.SetItem(L, table, position, value)
}
