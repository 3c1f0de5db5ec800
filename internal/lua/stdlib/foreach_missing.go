package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// foreach and foreachi are deprecated, but Lua 5.1 has them and the engine does not.

func foreach(L *lua.LState) int {
	table, visitor := L.CheckTable(1), L.CheckFunction(2)
	for key, value := interp.Next(L, table, lua.LNil); key != lua.LNil; key, value = interp.Next(L, table, key) {
		if visit(L, visitor, key, value) {
			return 1
		}
	}
	return 0
}

func foreachi(L *lua.LState) int {
	table, visitor := L.CheckTable(1), L.CheckFunction(2)
	for i := range interp.Length(table) {
		if visit(L, visitor, lua.LNumber(i+1), interp.Item(table, i+1)) {
			return 1
		}
	}
	return 0
}

// visit reports whether the visitor gave a result, which then stays on the stack.
func visit(L *lua.LState, visitor *lua.LFunction, key, value lua.LValue) bool {
	Poll(L)
	L.Push(visitor)
	L.Push(key)
	L.Push(value)
	L.Call(2, 1)
	if L.Get(-1) != lua.LNil {
		return true
	}
	L.Pop(1)
	return false
}
