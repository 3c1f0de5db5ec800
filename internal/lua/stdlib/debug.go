package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// The debug library: https://www.lua.org/manual/5.1/manual.html#5.9

// OpenDebug opens the debug library and returns its table. The caller adds the functions that read the call stack.
func OpenDebug(L *lua.LState) *lua.LTable {
	l := newLibrary(L, lua.DebugLibName, 14)
	l.set("getfenv", getEnvironment)
	l.set("getmetatable", rawMetatable)
	l.set("getregistry", getRegistry)
	l.set("getupvalue", getUpvalue)
	l.set("setfenv", setEnvironment)
	l.set("setmetatable", setRawMetatable)
	l.set("setupvalue", setUpvalue)
	return l.table
}

func getUpvalue(L *lua.LState) int {
	number := Integer(L, 2)
	name, value := interp.Upvalue(L, Function(L, 1), number)
	if name == "" {
		return 0
	}
	interp.PushString(L, name)
	L.Push(value)
	return 2
}

func setUpvalue(L *lua.LState) int {
	value, number := Any(L, 3), Integer(L, 2)
	name := interp.SetUpvalue(L, Function(L, 1), number, value)
	if name == "" {
		return 0
	}
	return pushString(L, name)
}

// getEnvironment is debug.getfenv. A userdata that Go code has made may have no environment.
func getEnvironment(L *lua.LState) int {
	if environment, _ := L.GetFEnv(Any(L, 1)).(*lua.LTable); environment != nil {
		L.Push(environment)
	} else {
		L.Push(lua.LNil)
	}
	return 1
}

// getRegistry is debug.getregistry, which the engine lacks.
func getRegistry(L *lua.LState) int {
	L.Push(L.Get(lua.RegistryIndex))
	return 1
}

// setEnvironment is debug.setfenv, with Lua's result and errors.
func setEnvironment(L *lua.LState) int {
	if L.Get(2).Type() != lua.LTTable {
		WrongType(L, 2, "table")
	}
	switch L.Get(1).Type() {
	case lua.LTFunction, lua.LTUserData, lua.LTThread:
		L.SetFEnv(L.Get(1), L.Get(2))
	default:
		Raise(L, "'setfenv' cannot change environment of given object")
	}
	L.SetTop(1)
	return 1
}

// rawMetatable is debug.getmetatable, which bypasses __metatable. A script that holds a metatable can change it, so
// its fast paths are dropped.
func rawMetatable(L *lua.LState) int {
	metatable := interp.MetatableOf(L, Any(L, 1))
	if metatable == nil {
		L.Push(lua.LNil)
		return 1
	}
	if L.Get(1).Type() == lua.LTUserData {
		interp.DropFastPaths(metatable)
	}
	L.Push(metatable)
	return 1
}

// setRawMetatable is debug.setmetatable.
func setRawMetatable(L *lua.LState) int {
	metatable := checkMetatable(L)
	interp.SetMetatableOf(L, L.Get(1), metatable)
	if made := proxyOf(L.Get(1)); made != nil {
		made.metatable = metatable
	}
	L.Push(lua.LTrue)
	return 1
}
