package stdlib

import (
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/rounded"
)

// This file has what package luavm needs for as long as the engine runs the instructions.

// stockFunctions takes the functions that luavm wraps from a state of their own. They keep no reference to it.
var stockFunctions = sync.OnceValue(func() map[string]lua.LGFunction {
	L := lua.NewState()
	defer L.Close()
	found := map[string]lua.LGFunction{}
	for name, from := range map[string]string{"getfenv": "_G", "setfenv": "_G", "resume": "coroutine", "dump": "string"} {
		found[name] = L.GetField(L.GetGlobal(from), name).(*lua.LFunction).GFunction
	}
	return found
})

func openInterim(L *lua.LState) {
	stock := stockFunctions()
	SetFunction(L, L.G.Global, "getfenv", stock["getfenv"])
	SetFunction(L, L.G.Global, "setfenv", stock["setfenv"])
	SetFunction(L, interp.Field(L.G.Global, lua.StringLibName).(*lua.LTable), "dump", stock["dump"])
	if interp.Field(L.G.Global, lua.CoroutineLibName) == lua.LNil {
		newLibrary(L, lua.CoroutineLibName, 6).set("resume", stock["resume"])
	}
	for event, body := range stringArithmetic {
		SetFunction(L, interp.MetatableOf(L, lua.LString("")), event, body)
	}
}

func (l library) setInterimHooks() {
	l.set("gethook", getHook)
	l.set("sethook", setHook)
}

// getHook says that no hook is set. The engine has no hooks, and neither this function nor sethook:
// https://github.com/yuin/gopher-lua/issues/69
// https://github.com/yuin/gopher-lua/issues/130
func getHook(L *lua.LState) int {
	L.Push(lua.LNil)
	interp.PushString(L, "")
	interp.PushNumber(L, 0)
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

// stringArithmetic holds metamethods for strings. The engine tries them before it converts a string by Go's rules,
// under which "010" + 0 is 8 and "1_0" + 0 is 10: https://github.com/yuin/gopher-lua/issues/478
var stringArithmetic = map[string]lua.LGFunction{
	"__add": arithmetic("__add", func(a, b float64) float64 { return a + b }),
	"__sub": arithmetic("__sub", func(a, b float64) float64 { return a - b }),
	"__mul": arithmetic("__mul", func(a, b float64) float64 { return a * b }),
	"__div": arithmetic("__div", func(a, b float64) float64 { return a / b }),
	"__mod": arithmetic("__mod", interp.Modulo),
	"__pow": arithmetic("__pow", rounded.Pow),
	"__unm": arithmetic("__unm", func(a, _ float64) float64 { return -a }),
}

// arithmetic makes one of those metamethods. If an operand is not numeric, the right operand may have a metamethod of
// its own, which the engine has not tried.
func arithmetic(event string, operate func(a, b float64) float64) lua.LGFunction {
	return func(L *lua.LState) int {
		left, right := L.Get(1), L.Get(max(L.GetTop(), 1))
		a, leftOK := AsNumber(left)
		b, rightOK := AsNumber(right)
		if leftOK && rightOK {
			return pushNumber(L, operate(a, b))
		}
		if method := metamethod(L, right, event); method != lua.LNil && right.Type() != lua.LTString {
			L.Insert(method, 1)
			interp.Call(L, 2, 1)
			return 1
		}
		if leftOK {
			left = right
		}
		L.RaiseError("attempt to perform arithmetic on a %s value", left.Type())
		return 0
	}
}
