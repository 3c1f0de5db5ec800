package luavm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// When the engine raises an error, it closes every upvalue of the thread, even those of callers that will catch the
// error. Their closures then no longer share variables with them: https://github.com/yuin/gopher-lua/issues/448
// Given an error handler, it closes none, which is wrong too. So each protected call runs on a thread of its own, where
// closing all of them is exactly right.

// maxNesting bounds protected calls and coroutines within each other, as Lua does.
const maxNesting = 200

// pcallThread runs the protected calls at one depth of nesting, and is reused from one to the next.
type pcallThread struct {
	thread, caller *lua.LState
	entry          *lua.LFunction
	// handler is xpcall's, until it has been called.
	handler lua.LValue
}

func (m *machine) newPcallThread() *pcallThread {
	p := &pcallThread{thread: m.newThread(m.pcallOptions)}
	p.entry = m.entryWith(p.unwind)
	return p
}

// entryWith returns a function that calls its first argument with unwind as the thread's Panic hook. The hook must be
// set from inside the call, since PCall overwrites it.
func (m *machine) entryWith(unwind func(*lua.LState)) *lua.LFunction {
	return m.state.NewFunction(func(L *lua.LState) int {
		L.Panic = unwind
		L.Call(L.GetTop()-1, lua.MultRet)
		return L.GetTop()
	})
}

func (m *machine) newThread(options lua.Options) *lua.LState {
	m.state.Options = options
	// With a context, the engine would derive another that nothing cancels.
	defer interp.SetContext(m.state, m.state.RemoveContext())
	thread, _ := m.state.NewThread()
	interp.SetContext(thread, &m.stopper)
	return thread
}

// unwind runs xpcall's handler before the stack is unwound, if there is room on the stack.
func (p *pcallThread) unwind(L *lua.LState) {
	raised := reword(L.Get(-1), L)
	if handler := p.handler; handler != nil && !isOverflow(raised) {
		p.handler = nil
		L.Push(handler)
		L.Push(raised)
		L.Call(1, 1)
		raised = L.Get(-1)
	}
	abort(raised)
}

// abort unwinds to the nearest PCall. The error has a blank trace because the engine would otherwise build one, with a
// line for every tail call ever made.
func abort(raised lua.LValue) {
	panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: raised, StackTrace: " "})
}

func isOverflow(raised lua.LValue) bool {
	message, _ := raised.(lua.LString)
	return strings.HasSuffix(string(message), "stack overflow") || strings.HasSuffix(string(message), "registry overflow")
}

// callProtected calls the function that lies under the top count values of L's
// stack, and replaces them all with its results.
func (m *machine) callProtected(L *lua.LState, count int, handler lua.LValue) *lua.ApiError {
	base := L.GetTop() - count
	if m.protected+m.resumed >= maxNesting {
		L.SetTop(base - 1)
		return &lua.ApiError{Type: lua.ApiErrorRun, Object: lua.LString("C stack overflow")}
	}
	if m.protected == len(m.pcallThreads) {
		m.pcallThreads = append(m.pcallThreads, m.newPcallThread())
	}
	p := m.pcallThreads[m.protected]
	p.caller, p.handler, p.thread.Env = L, handler, L.Env
	p.thread.Push(p.entry)
	L.XMoveTo(p.thread, count+1)

	m.protected++
	L.G.CurrentThread = p.thread
	m.contexts.enter(p.thread)
	err := p.thread.PCall(count+1, lua.MultRet, nil)
	m.contexts.leave()
	L.G.CurrentThread = L
	m.protected--

	unused := p.handler
	p.caller, p.handler = nil, nil
	if err == nil {
		defer p.thread.SetTop(0) // even if there is no room for the results
		p.thread.XMoveTo(L, p.thread.GetTop())
		return nil
	}
	failure := err.(*lua.ApiError)
	if unused != nil {
		failure.Object = m.handleLate(L, unused, failure.Object)
	}
	return failure
}

// handleLate runs xpcall's handler after the stack has been unwound, for an error that left no room to run it before,
// such as a stack overflow.
func (m *machine) handleLate(L *lua.LState, handler, raised lua.LValue) lua.LValue {
	result, failure := m.callOnce(L, handler, []lua.LValue{raised})
	if failure != nil {
		return lua.LString("error in error handling")
	}
	return result
}

// callOnce is a protected call with one result.
func (m *machine) callOnce(L *lua.LState, function lua.LValue, args []lua.LValue) (lua.LValue, *lua.ApiError) {
	top := L.GetTop()
	defer L.SetTop(top)
	L.Push(function)
	for _, arg := range args {
		L.Push(arg)
	}
	failure := m.callProtected(L, len(args), nil)
	return L.Get(top + 1), failure
}

func (m *machine) pcall(L *lua.LState) int {
	if callee := L.CheckAny(1); callee.Type() != lua.LTFunction && L.GetMetaField(callee, "__call") == lua.LNil {
		L.SetTop(0)
		return m.protectedResults(L,
			&lua.ApiError{Object: lua.LString("attempt to call a " + callee.Type().String() + " value")})
	}
	return m.protectedResults(L, m.callProtected(L, L.GetTop()-1, nil))
}

func (m *machine) xpcall(L *lua.LState) int {
	handler := L.CheckAny(2)
	L.SetTop(1)
	return m.protectedResults(L, m.callProtected(L, 0, handler))
}

func (m *machine) protectedResults(L *lua.LState, failure *lua.ApiError) int {
	m.stopper.check(L)
	if failure != nil {
		L.Push(failure.Object)
	}
	L.Insert(lua.LBool(failure == nil), 1)
	return L.GetTop()
}
