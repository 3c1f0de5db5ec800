package interp

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// The engine builds a call frame for each call of a Go function, which costs several times as much as a simple
// function's work. So dispatch does that work itself in the most common cases: calls of Store, and reads of or loops
// over a value whose metatable has FastPaths.

// FastPaths are shortcuts for a metatable's functions. Either may be nil. Each can also return nil, before it has
// changed anything, to leave the work to the metamethod.
type FastPaths struct {
	// Index is object[key]. It must not raise an error, or run Lua code.
	// A table that has this metatable must hold nothing itself, since Index is asked first.
	Index func(L *lua.LState, object, key lua.LValue) lua.LValue
	// Step is the __call of a userdata that a for loop calls, with one result.
	Step func(L *lua.LState, object *lua.LUserData) lua.LValue
}

// SetFastPaths stores fast paths at index 1 of a metatable. Call DropFastPaths before a script is given that metatable.
func SetFastPaths(metatable *lua.LTable, paths FastPaths) {
	metatable.RawSetInt(1, &lua.LUserData{Value: &paths, Metatable: lua.LNil})
}

// DropFastPaths takes away a metatable's fast paths, if it has any, so that a change to its functions takes effect.
func DropFastPaths(metatable lua.LValue) {
	if fastPathsOf(metatable) != nil {
		open(metatable.(*lua.LTable)).array = nil
	}
}

func fastPathsOf(metatable lua.LValue) *FastPaths {
	if t, ok := metatable.(*lua.LTable); ok && len(open(t).array) > 0 {
		if holder, ok := open(t).array[0].(*lua.LUserData); ok {
			paths, _ := holder.Value.(*FastPaths)
			return paths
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
		if paths := fastPathsOf(held.Metatable); paths != nil && paths.Index != nil {
			value = paths.Index(L, object, key)
		} else if number, ok := key.(lua.LNumber); ok {
			value = open(held).inArray(number)
		} else if name, ok := key.(lua.LString); ok && isNil(held.Metatable) {
			value = held.RawGetString(string(name))
		}
	case *lua.LUserData:
		if paths := fastPathsOf(held.Metatable); paths != nil && paths.Index != nil {
			value = paths.Index(L, object, key)
		}
	}
	if value == nil {
		return false
	}
	reg.array[target], reg.top = value, max(reg.top, target+1)
	return true
}

// step runs a TFORLOOP that has one variable, or reports false and leaves it to the engine.
func (t *thread) step(L *lua.LState, instruction Instruction) bool {
	reg, call := t.reg, t.currentFrame
	first := call.localBase + instruction.A()
	control, variable := first+2, first+3
	iterator, ok := reg.array[first].(*lua.LUserData)
	if !ok || instruction.C() != 1 || variable >= len(reg.array) || reg.top < variable {
		return false
	}
	paths := fastPathsOf(iterator.Metatable)
	if paths == nil || paths.Step == nil {
		return false
	}
	// A real call would clear the registers of the loop's body, so that their values can be collected.
	clear(reg.array[variable:reg.top])
	reg.top = variable
	item := paths.Step(L, iterator)
	if item == nil {
		return false
	}
	reg.array[variable], reg.top = item, variable+1
	if !isNil(item) {
		reg.array[control] = item
		call.pc += At(call.fn.Proto, call.pc).Jump()
	}
	call.pc++
	return true
}

// inArray returns nil unless the array has a value at that index.
func (t *table) inArray(number lua.LNumber) lua.LValue {
	index := int(number)
	if lua.LNumber(index) != number || index < 1 || index > len(t.array) || isNil(t.array[index-1]) {
		return nil
	}
	return t.array[index-1]
}

var storeFunction lua.LGFunction = Store

// closureOf returns the identity of a Go function, since Go cannot compare functions with ==.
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
	if !isFunction || !isTable || closureOf(&function.GFunction) != closureOf(&storeFunction) || !isNil(into.Metatable) ||
		WatcherOf(into) != nil {
		return false
	}
	// Other keys may raise an error, whose traceback needs the frame of a real call.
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
