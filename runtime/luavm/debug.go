package luavm

import (
	"cmp"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// This file and debug_levels.go have the debug functions that read the stack, and debug.debug. Package stdlib has the
// others: https://www.lua.org/manual/5.1/manual.html#5.9

// completeDebug needs the base and io libraries to be open.
func (m *machine) completeDebug(library *lua.LTable) {
	stdlib.SetFunction(m.state, library, "debug", m.newPrompt())
	stdlib.SetFunction(m.state, library, "gethook", getHook)
	stdlib.SetFunction(m.state, library, "getinfo", getInfo)
	stdlib.SetFunction(m.state, library, "getlocal", getLocal)
	stdlib.SetFunction(m.state, library, "sethook", setHook)
	stdlib.SetFunction(m.state, library, "setlocal", setLocal)
	stdlib.SetFunction(m.state, library, "traceback", traceback)
}

// threadArgument reads the optional thread, and gives the position of the argument after it.
func threadArgument(L *lua.LState) (thread *lua.LState, next int) {
	if given, ok := L.Get(1).(*lua.LState); ok {
		return given, 2
	}
	return L, 1
}

func setHook(L *lua.LState) int {
	thread, first := threadArgument(L)
	var hook interp.Hook
	if L.Get(first) != lua.LNil {
		mask := stdlib.Text(L, first+1)
		hook = interp.Hook{
			Function: stdlib.Function(L, first), Count: max(stdlib.IntegerOr(L, first+2, 0), 0),
			Calls: strings.Contains(mask, "c"), Returns: strings.Contains(mask, "r"), Lines: strings.Contains(mask, "l"),
		}
	}
	if !interp.SetHook(thread, hook) {
		stdlib.Raise(L, "a thread that a Go module has made cannot have a hook")
	}
	return 0
}

func getHook(L *lua.LState) int {
	thread, _ := threadArgument(L)
	hook, mask := interp.HookOf(thread), ""
	for i, wanted := range []bool{hook.Calls, hook.Returns, hook.Lines} {
		if wanted {
			mask += "crl"[i : i+1]
		}
	}
	L.Push(cmp.Or(hook.Function, lua.LNil))
	interp.PushString(L, mask)
	interp.PushNumber(L, float64(hook.Count))
	return 3
}

// newPrompt makes debug.debug. It reads through io.stdin, to share that file's buffer.
func (m *machine) newPrompt() lua.LGFunction {
	stdin := interp.Field(m.library(lua.IoLibName), "stdin")
	read, load := interp.Index(m.state, stdin, lua.LString("read")), interp.Field(m.state.G.Global, "loadstring")
	return func(L *lua.LState) int {
		for {
			m.writeStderr("lua_debug> ")
			L.SetTop(0)
			L.Push(load)
			L.Push(read)
			L.Push(stdin)
			interp.Call(L, 1, 1)
			if line := L.Get(-1); line == lua.LNil || line == lua.LString("cont") {
				return 0
			}
			L.Push(lua.LString("=(debug command)"))
			interp.Call(L, 2, 2)
			if L.Get(1) == lua.LNil {
				m.writeStderr(stdlib.PlainText(L.Get(2)) + "\n")
				continue
			}
			if _, failure := m.callUnlessStopped(L, L.Get(1), nil); failure != nil {
				m.writeStderr(stdlib.PlainText(failure.Object) + "\n")
			}
		}
	}
}

func (m *machine) writeStderr(text string) {
	if blocking.FlushOutput(); m.config.Stderr != nil {
		_, _ = fmt.Fprint(m.config.Stderr, text) // there is nowhere else to report a failure
	}
}
