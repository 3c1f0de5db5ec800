package lualayout

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// The engine builds a call frame for each Go function, which costs several times what a simple one does.
// So dispatch runs the commonest of them itself: stores, and reads from values that have an Indexer.

// Indexer is the fast path of an __index metamethod. It gives nil to leave
// a read to the metamethod. It must not raise an error, or run Lua code.
type Indexer func(L *lua.LState, object, key lua.LValue) lua.LValue

// SetIndexer gives a fast path to a metatable, which needs DropIndexer before a script sees it.
// A table that has this metatable must hold nothing itself, since the Indexer is asked first.
func SetIndexer(metatable *lua.LTable, indexer Indexer) {
	metatable.RawSetInt(1, &lua.LUserData{Value: indexer, Metatable: lua.LNil})
}

// DropIndexer takes away a metatable's fast path, if it has one, so that a change to its __index counts.
func DropIndexer(metatable lua.LValue) {
	if indexerOf(metatable) != nil {
		open(metatable.(*lua.LTable)).array = nil
	}
}

func indexerOf(metatable lua.LValue) Indexer {
	if t, ok := metatable.(*lua.LTable); ok && len(open(t).array) > 0 {
		if holder, ok := open(t).array[0].(*lua.LUserData); ok {
			indexer, _ := holder.Value.(Indexer)
			return indexer
		}
	}
	return nil
}

// index runs GETTABLE or GETTABLEKS, or reports false and leaves it to the engine.
func (t *thread) index(L *lua.LState, instruction Instruction) bool {
	reg, base := t.reg, t.currentFrame.localBase
	target := base + instruction.A()
	if target >= len(reg.array) {
		return false
	}
	object, key := reg.array[base+instruction.B()], t.operand(instruction.C())
	var value lua.LValue
	switch held := object.(type) {
	case *lua.LTable:
		if indexer := indexerOf(held.Metatable); indexer != nil {
			value = indexer(L, object, key)
		} else if number, ok := key.(lua.LNumber); ok {
			value = open(held).inArray(number)
		}
	case *lua.LUserData:
		if indexer := indexerOf(held.Metatable); indexer != nil {
			value = indexer(L, object, key)
		}
	}
	if value == nil {
		return false
	}
	reg.array[target], reg.top = value, max(reg.top, target+1)
	return true
}

// inArray gives nil unless the array has a value at that index.
func (t *table) inArray(number lua.LNumber) lua.LValue {
	index := int(number)
	if lua.LNumber(index) != number || index < 1 || index > len(t.array) || isNil(t.array[index-1]) {
		return nil
	}
	return t.array[index-1]
}

var storeFunction lua.LGFunction = Store

// closureOf tells Go functions apart, which == does not.
func closureOf(function *lua.LGFunction) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(function))
}

// store runs a CALL of Store for a table without a metatable, or reports false and leaves it to the engine.
func (t *thread) store(L *lua.LState, instruction Instruction) bool {
	const threeArguments, noResults = 4, 1
	if instruction.B() != threeArguments || instruction.C() != noResults {
		return false
	}
	reg, first := t.reg, t.currentFrame.localBase+instruction.A()
	call := reg.array[first : first+4]
	function, isFunction := call[0].(*lua.LFunction)
	into, isTable := call[1].(*lua.LTable)
	if !isFunction || !isTable || closureOf(&function.GFunction) != closureOf(&storeFunction) || !isNil(into.Metatable) {
		return false
	}
	// Other keys may raise an error, whose traceback counts on the call's frame.
	switch key := call[2].(type) {
	case lua.LString:
		open(into).setString(L, call[2], string(key), call[3])
	case lua.LNumber:
		index, ok := asIndex(key)
		if !ok {
			return false
		}
		open(into).setIndex(L, index, call[3])
	default:
		return false
	}
	// A call that returns nothing leaves the stack ending where its function was.
	clear(reg.array[first:max(reg.top, first+len(call))])
	reg.top = first
	return true
}

// NewShortList makes a list in one allocation, if it has up to four items. It does not keep the slice.
func NewShortList(items []lua.LValue) *lua.LTable {
	made := &struct {
		table
		few [4]lua.LValue
	}{}
	made.metatable, made.array = lua.LNil, append(made.few[:0], items...)
	return (*lua.LTable)(unsafe.Pointer(&made.table))
}
