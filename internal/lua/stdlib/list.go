package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
)

// list reads a table, or else a vector, by position.
type list struct {
	table  *lua.LTable
	vector floats.Vector
}

// checkList reads the first argument.
func checkList(L *lua.LState) list {
	value := L.Get(1)
	if table, ok := value.(*lua.LTable); ok {
		return list{table: table}
	}
	vector, ok := adapter.Vector(value)
	if !ok {
		L.TypeError(1, lua.LTTable)
	}
	return list{vector: vector}
}

// span reads the optional first and last positions, which start at the given argument.
func (l *list) span(L *lua.LState, position int) (first, last int) {
	first = IntegerOr(L, position, 1)
	switch {
	case L.Get(position+1) != lua.LNil:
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
