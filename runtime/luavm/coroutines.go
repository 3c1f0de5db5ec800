package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// coroutines is the coroutine library: https://www.lua.org/manual/5.1/manual.html#5.2
//
// It wraps the stock one. There, a coroutine keeps the context that it was made under, and so misses later deadlines.
// Coroutines also nest without bound, and one can be resumed by its own child.
type coroutines struct {
	*machine
	stockResume lua.LGFunction
	yield       *lua.LFunction
	// top is the innermost call of a coroutine that is failing.
	top call
}

func (m *machine) repairCoroutines(library *lua.LTable) {
	stockResume := library.RawGetString("resume").(*lua.LFunction).GFunction
	c := &coroutines{machine: m, stockResume: stockResume, yield: interp.NewYield(m.state)}
	m.state.SetFuncs(library, map[string]lua.LGFunction{
		"create": c.create, "resume": c.resume, "wrap": c.wrap, "status": c.status, "running": c.running,
	})
	library.RawSetString("yield", c.yield)
}

func (c *coroutines) create(L *lua.LState) int {
	function, ok := L.Get(1).(*lua.LFunction)
	if !ok || function.IsG && function != c.yield {
		L.ArgError(1, "Lua function expected")
	}
	c.stopper.check(L)
	L.Push(interp.NewCoroutine(L, function, c.coroutineOptions))
	return 1
}

func (c *coroutines) statusOf(thread *lua.LState) string {
	switch {
	case thread.Dead:
		return "dead"
	case thread == c.coroutine:
		return "running"
	case thread.Parent != nil:
		return "normal"
	}
	return "suspended"
}

func (c *coroutines) status(L *lua.LState) int {
	L.Push(lua.LString(c.statusOf(L.CheckThread(1))))
	return 1
}

func (c *coroutines) running(L *lua.LState) int {
	if c.coroutine == nil {
		L.Push(lua.LNil)
	} else {
		L.Push(c.coroutine)
	}
	return 1
}

func (c *coroutines) resume(L *lua.LState) int {
	thread, refusal := L.CheckThread(1), ""
	if status := c.statusOf(thread); status != "suspended" {
		refusal = "cannot resume " + status + " coroutine"
	} else if c.protected+c.resumed >= maxNesting {
		refusal = "C stack overflow"
	}
	if refusal != "" {
		L.Push(lua.LFalse)
		L.Push(lua.LString(refusal))
		return 2
	}
	outer := c.coroutine
	c.coroutine = thread
	c.resumed++
	c.contexts.enter(thread)
	if !interp.Started(thread) {
		interp.SetContext(thread, &firstStep{thread.Context(), thread, c.unwindCoroutine})
	}
	defer func() {
		c.contexts.leave()
		c.coroutine, L.G.CurrentThread = outer, L
		c.resumed--
	}()
	count := c.stockResume(L)
	c.stopper.check(L)
	if count == 2 && L.Get(-2) == lua.LFalse {
		// A stack that grows on demand never reports itself full, and panics with this instead.
		if L.Get(-1) == lua.LString("lua callstack overflow") {
			L.Replace(-1, lua.LString("stack overflow"))
		}
		c.recordFailure(thread, outer, L.Get(-1))
	}
	return count
}

func (c *coroutines) wrap(L *lua.LState) int {
	c.create(L)
	thread := L.Get(-1)
	L.Push(L.NewFunction(func(L *lua.LState) int {
		L.Insert(thread, 1)
		count := c.resume(L)
		if L.Get(-count) == lua.LFalse {
			raised := L.Get(-1)
			// As in Lua, a message gains the caller's position. An overflow does not, or it would gain one at each level.
			if message, ok := raised.(lua.LString); ok && !isOverflow(raised) {
				raised = lua.LString(c.where(L, 1)) + message
			}
			L.Error(raised, 0)
		}
		return count - 1
	}))
	return 1
}
