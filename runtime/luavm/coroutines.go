package luavm

import (
	"runtime"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

// coroutines wraps the engine's, which keep the context that they were made under,
// nest without bound, and can be resumed by their own children.
type coroutines struct {
	*machine
	stockCreate, stockResume lua.LGFunction
	// top is the innermost call of a coroutine that is failing.
	top call
}

func (m *machine) repairCoroutines(library *lua.LTable) {
	stock := func(name string) lua.LGFunction { return library.RawGetString(name).(*lua.LFunction).GFunction }
	c := &coroutines{machine: m, stockCreate: stock("create"), stockResume: stock("resume")}
	m.state.SetFuncs(library, map[string]lua.LGFunction{
		"create": c.create, "resume": c.resume, "wrap": c.wrap, "status": c.status, "running": c.running,
	})
	m.state.Push(m.state.NewFunctionFromProto(yieldWrapper()))
	m.state.Push(m.state.NewFunction(yield))
	m.state.Push(m.state.NewFunction((*lua.LState).GetTop))
	m.state.Call(2, 1)
	library.RawSetString("yield", m.state.Get(-1))
	m.state.Pop(1)
}

// yieldWrapper takes all that a resume passes. The engine does not fit those values
// to the number that the caller of yield wants, and mislays them after a tail call.
var yieldWrapper = sync.OnceValue(func() *lua.FunctionProto {
	const source = "local yield, pass = ... return function(...) return pass(yield(...)) end"
	compiled, err := (&engine{maxSource: DefaultMaxSource}).compile("yield", source)
	if err != nil {
		panic(err)
	}
	clear(compiled.proto.FunctionPrototypes[0].DbgSourcePositions) // with no lines it stays out of stack traces
	return compiled.proto
})

func (c *coroutines) create(L *lua.LState) int {
	if function, ok := L.Get(1).(*lua.LFunction); !ok || function.IsG {
		L.ArgError(1, "Lua function expected")
	}
	c.stopper.check(L)
	L.Options = c.coroutineOptions
	ctx := L.RemoveContext() // or the engine would derive one that nothing cancels
	defer L.SetContext(ctx)
	c.stockCreate(L)
	L.Get(-1).(*lua.LState).SetContext(ctx)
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
	} else if c.guarded+c.resumed >= deepestNesting {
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
	if _, started := thread.GetStack(0); !started {
		thread.SetContext(&firstStep{thread.Context(), thread, c.unwindCoroutine})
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
			if message, ok := raised.(lua.LString); ok && !isOverflow(raised) { // or each level would add its place
				raised = lua.LString(c.where(L, 1)) + message
			}
			L.Error(raised, 0)
		}
		return count - 1
	}))
	return 1
}

// yield refuses to cross Go code, which the engine would carry on in with a wrecked
// stack. Only the Go stack shows whether a metamethod or an iterator is in the way.
func yield(L *lua.LState) int {
	var callers [5]uintptr
	for _, caller := range callers[:runtime.Callers(2, callers[:])] {
		name := runtime.FuncForPC(caller - 1).Name()
		if strings.HasSuffix(name, ".threadRun") {
			return -1
		}
		if strings.HasSuffix(name, ".callR") {
			break
		}
	}
	L.Error(lua.LString("attempt to yield across metamethod/C-call boundary"), 0)
	return 0
}
