package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
)

// The table library: https://www.lua.org/manual/5.1/manual.html#5.5

func (o *Options) openTable(L *lua.LState) {
	l := newLibrary(L, lua.TabLibName, 10)
	l.set("concat", o.concat)
	l.set("foreach", foreach)
	l.set("foreachi", foreachi)
	l.set("getn", getn)
	l.set("insert", insert)
	l.set("maxn", maxn)
	l.set("pack", pack)
	l.set("remove", remove)
	l.set("sort", sortTable)
	l.setValue("unpack", interp.Field(L.G.Global, "unpack"))
}

// pack is from Lua 5.2.
func pack(L *lua.LState) int {
	arguments := interp.Arguments(L)
	packed := interp.NewList(L, arguments)
	interp.SetField(L, packed, "n", lua.LNumber(len(arguments)))
	L.Push(packed)
	return 1
}

// list is the first argument of a function that reads either a table or a vector by position.
type list struct {
	table  *lua.LTable
	vector floats.Vector
}

// checkList reads the first argument.
func checkList(L *lua.LState) list {
	value := argument(L, 1)
	if table, ok := value.(*lua.LTable); ok {
		return list{table: table}
	}
	vector, ok := adapter.Vector(value)
	if !ok {
		WrongType(L, 1, "table")
	}
	return list{vector: vector}
}

// span reads the optional first and last positions, which start at the given argument.
func (l *list) span(L *lua.LState, position int) (first, last int) {
	first = IntegerOr(L, position, 1)
	switch {
	case !isAbsent(L, position+1):
		return first, Integer(L, position+1)
	case l.table != nil:
		return first, interp.Length(l.table)
	}
	return first, l.vector.Len()
}

func (l *list) at(index int) lua.LValue {
	switch {
	case l.table != nil:
		return interp.Item(l.table, index)
	case index < 1 || index > l.vector.Len():
		return lua.LNil
	}
	return lua.LNumber(l.vector.At(index - 1))
}

// concat builds its result in a buffer. The stock one pushes every item, and so overflows the stack:
// https://github.com/yuin/gopher-lua/pull/526
// It also shortens a range that has missing items, where Lua raises an error.
func (o *Options) concat(L *lua.LState) int {
	items := checkList(L)
	separator := TextOr(L, 2, "")
	first, last := items.span(L, 3)

	// A number counts as one byte here, so that it is formatted only once.
	leastSize := -len(separator)
	for i := first; i <= last; i++ {
		pollAt(L, i)
		switch item := items.at(i).(type) {
		case lua.LString:
			leastSize += len(separator) + len(item)
		case lua.LNumber:
			leastSize += len(separator) + 1
		default:
			Raise(L, "invalid value (%s) at index %d in table for 'concat'", item.Type(), i)
		}
		o.checkSize(L, "table.concat", leastSize)
	}

	var joined strings.Builder
	joined.Grow(max(0, leastSize))
	for i := first; i <= last; i++ {
		pollAt(L, i)
		if i > first {
			joined.WriteString(separator)
		}
		text, _ := AsText(items.at(i))
		o.checkSize(L, "table.concat", joined.Len()+len(text))
		joined.WriteString(text)
	}
	return pushString(L, interp.Part(L, joined.String(), joined.Cap()))
}

// insert refuses extra arguments, and shifts the items up from a position below 1 as from any other. The stock one does
// neither.
func insert(L *lua.LState) int {
	table := Table(L, 1)
	interp.AnnounceItem(L, table)
	switch arguments := interp.Arguments(L); len(arguments) {
	case 2:
		end, value := interp.Length(table)+1, arguments[1]
		if watcher := interp.WatcherOf(table); watcher == nil || !watcher.Set(L, lua.LNumber(end), value) {
			interp.SetItem(L, table, end, value)
		}
	case 3:
		insertAt(L, table, Integer(L, 2), arguments[2])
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

// remove goes by the table's length. The stock one goes by its storage, which may
// end in nils, and takes the last item when the position is out of range.
func remove(L *lua.LState) int {
	table := Table(L, 1)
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

// maxn also sees fractions and large numbers, which are keys of the table's hash part. The stock one looks only at the
// array.
func maxn(L *lua.LState) int {
	table := Table(L, 1)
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
	return pushNumber(L, float64(largest))
}

// getn, foreach and foreachi are deprecated, but Lua 5.1 has them.

func getn(L *lua.LState) int { return pushNumber(L, float64(interp.Length(Table(L, 1)))) }

func foreach(L *lua.LState) int {
	table, visitor := Table(L, 1), Function(L, 2)
	for key, value := interp.Next(L, table, lua.LNil); key != lua.LNil; key, value = interp.Next(L, table, key) {
		if visit(L, visitor, key, value) {
			return 1
		}
	}
	return 0
}

func foreachi(L *lua.LState) int {
	table, visitor := Table(L, 1), Function(L, 2)
	for i := range interp.Length(table) {
		if visit(L, visitor, lua.LNumber(i+1), interp.Item(table, i+1)) {
			return 1
		}
	}
	return 0
}

// visit reports whether the visitor gave a result, which then stays on the stack.
func visit(L *lua.LState, visitor *lua.LFunction, key, value lua.LValue) bool {
	poll(L)
	L.Push(visitor)
	L.Push(key)
	L.Push(value)
	interp.Call(L, 2, 1)
	if L.Get(-1) != lua.LNil {
		return true
	}
	L.Pop(1)
	return false
}
