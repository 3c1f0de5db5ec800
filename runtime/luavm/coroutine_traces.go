package luavm

import (
	"context"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// A failed coroutine gives its resumer only the error's value, with no trace, and wrap or the script then raises that
// value again. To show the calls inside the coroutine as well, the machine keeps its latest failed coroutines, and
// matches an uncaught error with one of them by its value.

// keptFailures is enough for a scheduler that resumes a few coroutines before it raises an error.
const keptFailures = 8

// failedCoroutine records a coroutine that ended with an error.
type failedCoroutine struct {
	raised lua.LValue
	// thread still has its stack, apart from the innermost call, which is top.
	thread *lua.LState
	top    call
	// resumer is nil unless another coroutine resumed it.
	resumer *lua.LState
	// inner is the coroutine whose error this one passed on, or nil.
	inner *failedCoroutine
}

// firstStep is a coroutine's context until its first instruction. The engine overwrites a thread's Panic hook as it
// starts the thread, and the first code of ours to run after that is the context's Done. So Done installs our hook, and
// then puts the real context back.
type firstStep struct {
	context.Context
	thread *lua.LState
	hook   func(*lua.LState)
}

func (s *firstStep) Done() <-chan struct{} {
	s.thread.Panic = s.hook
	s.thread.SetContext(s.Context)
	return s.Context.Done()
}

// unwindCoroutine is a coroutine's Panic hook. It records the innermost call, which the engine is about to take off the
// stack.
func (c *coroutines) unwindCoroutine(L *lua.LState) {
	for call := range c.levels(L) {
		c.top = call
		break
	}
	abort(reword(L.Get(-1), L))
}

func (c *coroutines) recordFailure(thread, resumer *lua.LState, raised lua.LValue) {
	failed := &failedCoroutine{raised: raised, thread: thread, top: c.top, resumer: resumer}
	c.top = call{}
	failed.inner = c.failedUnder(thread, raised)
	if len(c.failed) == keptFailures {
		c.failed = slices.Delete(c.failed, 0, 1)
	}
	c.failed = append(c.failed, failed)
}

// failedUnder finds the failed coroutine whose error resumer is passing on by raising this value. A nil resumer is the
// main thread.
func (m *machine) failedUnder(resumer *lua.LState, raised lua.LValue) *failedCoroutine {
	for _, failed := range slices.Backward(m.failed) {
		if failed.resumer == resumer && passesOn(raised, failed.raised) {
			return failed
		}
	}
	return nil
}

// passesOn reports whether outer is inner, or a message that quotes it.
func passesOn(outer, inner lua.LValue) bool {
	message, isText := outer.(lua.LString)
	quoted, wasText := inner.(lua.LString)
	if !isText || !wasText || message == quoted {
		return outer == inner
	}
	const searched = 1000
	if positionPrefix.MatchString(string(quoted[:min(len(quoted), searched)])) {
		return strings.Contains(string(message[:min(len(message), len(quoted)+searched)]), string(quoted))
	}
	return strings.HasSuffix(string(message), ": "+string(quoted))
}

// withCoroutines puts the calls inside failed coroutines in front of the trace of the error that they led to.
func (m *machine) withCoroutines(raised lua.LValue, trace []call) []call {
	for failed := m.failedUnder(nil, raised); failed != nil; failed = failed.inner {
		calls := m.scriptCalls(failed.thread)
		if failed.top.line > 0 {
			calls = slices.Insert(calls, 0, failed.top)
		}
		if len(calls) == 0 {
			continue
		}
		samePosition := len(trace) > 0 && calls[0].file == trace[0].file && calls[0].line == trace[0].line
		if samePosition && raised == failed.raised {
			break // the same line has raised the same error anew
		}
		calls[len(calls)-1].name = "coroutine"
		raised, trace = failed.raised, append(calls, trace...)
	}
	return trace
}
