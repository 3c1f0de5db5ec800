package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// The coroutine library: https://www.lua.org/manual/5.1/manual.html#5.2

func (m *machine) openCoroutines() {
	library := stdlib.NewLibrary(m.state, lua.CoroutineLibName, 6)
	stdlib.SetFunction(m.state, library, "create", m.create)
	stdlib.SetFunction(m.state, library, "resume", m.resume)
	stdlib.SetFunction(m.state, library, "running", running)
	stdlib.SetFunction(m.state, library, "status", status)
	stdlib.SetFunction(m.state, library, "wrap", m.wrap)
	m.yield = m.state.NewFunction(func(*lua.LState) int { return -1 })
	interp.SetField(m.state, library, "yield", m.yield)
}

func (m *machine) create(L *lua.LState) int {
	function, ok := L.Get(1).(*lua.LFunction)
	if !ok || function.IsG && function != m.yield {
		stdlib.Refuse(L, 1, "Lua function expected")
	}
	L.Push(m.vm.NewCoroutine(L, function))
	return 1
}

func coroutineArgument(L *lua.LState) *lua.LState {
	thread, ok := L.Get(1).(*lua.LState)
	if !ok {
		stdlib.Refuse(L, 1, "coroutine expected")
	}
	return thread
}

func statusOf(L, thread *lua.LState) string {
	switch {
	case thread.Dead:
		return "dead"
	case thread == L:
		return "running"
	case thread.Parent != nil || thread == L.G.MainThread:
		return "normal"
	}
	return "suspended"
}

func status(L *lua.LState) int {
	interp.PushString(L, statusOf(L, coroutineArgument(L)))
	return 1
}

func running(L *lua.LState) int {
	if L.Parent == nil {
		L.Push(lua.LNil)
	} else {
		L.Push(L)
	}
	return 1
}

// run resumes a coroutine with the top count values, and counts the values that it pushes in their place. raised is nil
// unless the coroutine has failed or cannot be resumed.
func (m *machine) run(L, thread *lua.LState, count int) (results int, raised lua.LValue) {
	if status := statusOf(L, thread); status != "suspended" {
		return 0, lua.LString("cannot resume " + status + " coroutine")
	} else if m.resumed >= interp.MaxNesting {
		return 0, lua.LString("C stack overflow")
	}
	m.resumed++
	m.contexts.enter(thread)
	results, failure := interp.Resume(L, thread, count)
	m.contexts.leave()
	m.resumed--
	if failure == nil {
		return results, nil
	}
	m.recordFailure(thread, L, failure.Object)
	m.vm.CheckStop(L)
	return 0, failure.Object
}

func (m *machine) resume(L *lua.LState) int {
	results, raised := m.run(L, coroutineArgument(L), L.GetTop()-1)
	if raised != nil {
		L.Push(lua.LFalse)
		L.Push(raised)
		return 2
	}
	L.Replace(1, lua.LTrue)
	return 1 + results
}

func (m *machine) wrap(L *lua.LState) int {
	m.create(L)
	thread := L.Get(-1).(*lua.LState)
	L.Push(interp.NewHolder(L, func(L *lua.LState) int {
		results, raised := m.run(L, thread, L.GetTop())
		if raised == nil {
			return results
		}
		// As in Lua, a message gains the caller's position. An overflow does not, or it would gain one at each level.
		if message, ok := raised.(lua.LString); ok && !interp.IsOverflow(raised) {
			raised = lua.LString(where(L, 1)) + message
		}
		interp.Throw(raised)
		return 0
	}, thread))
	return 1
}
