package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// The debug library: https://www.lua.org/manual/5.1/manual.html#5.9

// OpenDebug opens the debug library and returns its table. The functions that read the call stack are still the
// engine's, for the caller to replace.
func OpenDebug(L *lua.LState) *lua.LTable {
	l := openStock(L, lua.DebugLibName, lua.OpenDebug)
	l.set("gethook", getHook)
	l.set("getmetatable", rawMetatable)
	l.set("getregistry", getRegistry)
	l.set("setfenv", setEnvironment)
	l.set("sethook", setHook)
	l.set("setmetatable", setRawMetatable)
	return l.table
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

// getHook says that no hook is set. The engine has no hooks, and neither this function nor sethook:
// https://github.com/yuin/gopher-lua/issues/69
// https://github.com/yuin/gopher-lua/issues/130
func getHook(L *lua.LState) int {
	L.Push(lua.LNil)
	L.Push(lua.LString(""))
	L.Push(lua.LNumber(0))
	return 3
}

// setHook can only turn hooks off. It refuses one that would never run, since a script may rely on it as a limit.
func setHook(L *lua.LState) int {
	hook := L.Get(1)
	if hook.Type() == lua.LTThread {
		hook = L.Get(2)
	}
	if hook != lua.LNil {
		Raise(L, "debug hooks are not supported; to limit a script's time, have the host set a timeout")
	}
	return 0
}

// rawMetatable is debug.getmetatable. The stock one obeys __metatable, which this function exists to bypass, and would
// show a shadow metatable. A script that holds a metatable can change it, so its fast paths are dropped.
func rawMetatable(L *lua.LState) int {
	switch value := L.CheckAny(1).(type) {
	case *lua.LTable:
		L.Push(interp.Metatable(value))
	case *lua.LUserData:
		interp.DropFastPaths(value.Metatable)
		L.Push(value.Metatable)
	default:
		L.Push(L.GetMetatable(value))
	}
	return 1
}

// setRawMetatable is debug.setmetatable.
func setRawMetatable(L *lua.LState) int {
	metatable := checkMetatable(L)
	if table, ok := L.Get(1).(*lua.LTable); ok {
		interp.SetMetatable(table, metatable)
	} else {
		L.SetMetatable(L.Get(1), metatable)
	}
	L.Push(lua.LTrue)
	return 1
}
