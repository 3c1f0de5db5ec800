package luavm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/stdlib"
)

// debugLibrary has the debug functions that need the machine: https://www.lua.org/manual/5.1/manual.html#5.9
//
// The stock ones cannot see past the nearest protected call, which has a thread of its own, and only traceback takes a
// thread as an argument. The engine also lacks debug.debug. Package stdlib has the other functions.
type debugLibrary struct {
	*machine
	chunks chunkNames
}

// repairDebug needs the base and io libraries to be open.
func (m *machine) repairDebug(library *lua.LTable) {
	d := &debugLibrary{machine: m}
	d.chunks.watch(m.state)
	m.state.SetFuncs(library, map[string]lua.LGFunction{
		"debug":     d.newPrompt(),
		"getinfo":   d.getInfo,
		"getlocal":  d.getLocal,
		"setlocal":  d.setLocal,
		"traceback": d.traceback,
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
				d.writeStderr(stdlib.PlainText(L.Get(2)) + "\n")
				continue
			}
			_, failure := d.callOnce(L, L.Get(1), nil)
			d.stopper.check(L)
			if failure != nil {
				d.writeStderr(stdlib.PlainText(failure.Object) + "\n")
			}
		}
	}
}

func (d *debugLibrary) writeStderr(text string) {
	if d.config.Stderr != nil {
		_, _ = fmt.Fprint(d.config.Stderr, text) // there is nowhere else to report a failure
	}
}
