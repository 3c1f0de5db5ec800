package interp

import (
	"github.com/tidwall/btree"
	lua "github.com/yuin/gopher-lua"
)

// farKeys holds the indexes that lie past a table's array. It keeps them sorted, since pairs gives indexes in rising
// order and the rule for a table's length needs the neighbours of an index.
type farKeys struct{ btree.Map[int, lua.LValue] }

// first returns the least index, or zero if there is none.
func (f *farKeys) first() int {
	index, _, _ := f.Min()
	return index
}

// get returns Lua's nil for an index that is absent.
func (f *farKeys) get(index int) lua.LValue {
	if value, found := f.Get(index); found {
		return value
	}
	return lua.LNil
}

// after returns the least index above the given one and its value, or zero and Lua's nil.
func (f *farKeys) after(limit int) (int, lua.LValue) {
	for index, value := range func(yield func(int, lua.LValue) bool) { f.Ascend(limit+1, yield) } {
		return index, value
	}
	return 0, lua.LNil
}

// before returns the greatest index below the given one, or zero.
func (f *farKeys) before(limit int) int {
	for index := range func(yield func(int, lua.LValue) bool) { f.Descend(limit-1, yield) } {
		return index
	}
	return 0
}
