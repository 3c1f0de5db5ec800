package corelib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lualayout"
	"github.com/sennit/sennit/runtime/luavm/internal/luaarg"
)

// insert refuses extra arguments, and shifts from a position below 1 as from any other.
func insert(L *lua.LState) int {
	table := L.CheckTable(1)
	switch L.GetTop() {
	case 2:
		end := lualayout.Length(table) + 1
		if watcher := lualayout.WatcherOf(table); watcher == nil || !watcher.Set(L, lua.LNumber(end), L.Get(2)) {
			lualayout.SetItem(L, table, end, L.Get(2))
		}
	case 3:
		insertAt(L, table, luaarg.Integer(L, 2), L.Get(3))
	default:
		luaarg.Raise(L, "wrong number of arguments to 'insert'")
	}
	return 0
}

func insertAt(L *lua.LState, table *lua.LTable, position int, value lua.LValue) {
	if watcher := lualayout.WatcherOf(table); watcher != nil && watcher.Splice(L, position, 0, value) {
		return
	}
	if max(position, 1) <= lualayout.Length(table) {
		lualayout.Insert(L, table, max(position, 1), value)
	}
	for i := 1; i > position; i-- {
		pollAt(L, i)
		lualayout.SetItem(L, table, i, lualayout.Item(table, i-1))
	}
	lualayout.SetItem(L, table, position, value)
}
