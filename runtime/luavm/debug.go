package luavm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// debugLibrary is the state of one VM's debug. The stock library lacks several functions,
// takes no thread, and stops at the nearest protected call.
type debugLibrary struct {
	*machine
	sources chunkSources
}

// repairDebug needs the base and io libraries to be open.
func (m *machine) repairDebug(library *lua.LTable) {
	d := &debugLibrary{machine: m}
	d.sources.watch(m.state)
	m.state.SetFuncs(library, map[string]lua.LGFunction{
		"debug":        d.newPrompt(),
		"gethook":      getHook,
		"getinfo":      d.getInfo,
		"getlocal":     d.getLocal,
		"getmetatable": rawMetatable,
		"getregistry":  getRegistry,
		"setfenv":      setEnvironment,
		"sethook":      setHook,
		"setlocal":     d.setLocal,
		"setmetatable": setRawMetatable,
		"traceback":    d.traceback,
	})
}

// threadArgument reads the optional thread, and gives the position of the argument after it.
func (d *debugLibrary) threadArgument(L *lua.LState) (thread *lua.LState, next int) {
	given, ok := L.Get(1).(*lua.LState)
	switch {
	case !ok:
		return L, 1
	case given == d.coroutine: // it may be inside a protected call, which has a thread of its own
		return L, 2
	}
	return given, 2
}

func getRegistry(L *lua.LState) int {
	L.Push(L.Get(lua.RegistryIndex))
	return 1
}

func setEnvironment(L *lua.LState) int {
	if L.Get(2).Type() != lua.LTTable {
		stdlib.WrongType(L, 2, "table")
	}
	switch L.Get(1).Type() {
	case lua.LTFunction, lua.LTUserData, lua.LTThread:
		L.SetFEnv(L.Get(1), L.Get(2))
	default:
		stdlib.Raise(L, "'setfenv' cannot change environment of given object")
	}
	L.SetTop(1)
	return 1
}

// getHook says that there is no hook, since the engine can have none.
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
		stdlib.Raise(L, "debug hooks are not supported; to limit a script's time, have the host set a timeout")
	}
	return 0
}

// newPrompt makes debug.debug. It reads through io.stdin, to share that file's buffer.
func (d *debugLibrary) newPrompt() lua.LGFunction {
	stdin := d.state.GetField(d.state.GetGlobal(lua.IoLibName), "stdin")
	read, load := d.state.GetField(stdin, "read"), d.state.GetGlobal("loadstring")
	return func(L *lua.LState) int {
		for {
			d.writeStderr("lua_debug> ")
			L.SetTop(0)
			L.Push(load)
			L.Push(read)
			L.Push(stdin)
			L.Call(1, 1)
			if line := L.Get(-1); line == lua.LNil || line == lua.LString("cont") {
				return 0
			}
			L.Push(lua.LString("=(debug command)"))
			L.Call(2, 2)
			if L.Get(1) == lua.LNil {
				d.writeStderr(plainText(L.Get(2)) + "\n")
				continue
			}
			_, failure := d.callOnce(L, L.Get(1), nil)
			d.stopper.check(L)
			if failure != nil {
				d.writeStderr(plainText(failure.Object) + "\n")
			}
		}
	}
}

func (d *debugLibrary) writeStderr(text string) {
	if d.config.Stderr != nil {
		_, _ = fmt.Fprint(d.config.Stderr, text) // there is nowhere else to report a failure
	}
}

// rawMetatable is debug.getmetatable. The stock one obeys __metatable, and would show the hidden
// metatable of a table with far keys.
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
	metatable := L.Get(2)
	if metatable.Type() != lua.LTTable && (metatable != lua.LNil || L.GetTop() < 2) {
		stdlib.Refuse(L, 2, "nil or table expected")
	}
	if table, ok := L.Get(1).(*lua.LTable); ok {
		interp.SetMetatable(table, metatable)
	} else {
		L.SetMetatable(L.Get(1), metatable)
	}
	L.Push(lua.LTrue)
	return 1
}
