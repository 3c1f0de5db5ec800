package luavm

import (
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
	// thread still has its stack.
	thread, resumer *lua.LState
	// inner is the coroutine whose error this one passed on, or nil.
	inner *failedCoroutine
}

func (m *machine) recordFailure(thread, resumer *lua.LState, raised lua.LValue) {
	failed := &failedCoroutine{raised: raised, thread: thread, resumer: resumer, inner: m.failedUnder(thread, raised)}
	if len(m.failed) == keptFailures {
		m.failed = slices.Delete(m.failed, 0, 1)
	}
	m.failed = append(m.failed, failed)
}

// failedUnder finds the failed coroutine whose error resumer is passing on by raising this value.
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
	for failed := m.failedUnder(m.state, raised); failed != nil; failed = failed.inner {
		calls := scriptCalls(failed.thread)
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
