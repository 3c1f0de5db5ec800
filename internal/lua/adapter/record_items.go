package adapter

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// In row.values[2] the script never holds the vector, only one number. So the
// record does not keep the list or vector of such a read, and the next one reuses its memory.

// maxItemReads is how many such reads cost as much as keeping the fields.
const maxItemReads = 8

// spares are a list and a vector that no script has seen.
type spares struct {
	list   *lua.LTable
	vector *vector
	// newest is the last list or vector to be made while watching is set.
	newest   lua.LValue
	watching bool
}

func (s *spares) note(made lua.LValue) {
	if s.watching {
		s.newest = made
	}
}

// readItem is the fast path of record[key][position], for a field that has not been made.
func (b *Binding) readItem(L *lua.LState, object, key lua.LValue, position lua.LNumber) lua.LValue {
	record := b.asLazy(object)
	name, isName := key.(lua.LString)
	if record == nil || !isName || record.itemReads == maxItemReads {
		return nil
	}
	index := slices.Index(record.keys, string(name))
	if index < 0 || record.values[index] != nil {
		return nil
	}
	record.itemReads++
	b.spare.newest, b.spare.watching = nil, true
	field, err := record.source.Field(b.frame(L), index)
	made := b.spare.newest
	b.spare.newest, b.spare.watching = nil, false
	if err != nil {
		return nil // readLazily meets the same error, and raises it
	}
	if made != nil && field == made {
		if item := b.spare.takeItem(made, position); item != nil {
			return item
		}
	}
	record.values[index] = luaValue(field)
	return nil
}

// takeItem reads a string or number from a new list or vector, which then becomes
// a spare. It gives nil for any other item, since that must be the same one at each read.
func (s *spares) takeItem(made lua.LValue, position lua.LNumber) lua.LValue {
	switch made := made.(type) {
	case *lua.LUserData:
		v := made.Value.(*vector)
		if index, ok := v.index(position); ok {
			s.vector = v
			return lua.LNumber(v.At(index))
		}
	case *lua.LTable:
		switch item := made.RawGet(position); item.(type) {
		case lua.LString, lua.LNumber:
			s.list = made
			return item
		}
	}
	return nil
}
