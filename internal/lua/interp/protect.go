package interp

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// An error is a Go panic with a *lua.ApiError, as in the engine. It unwinds Go's stack but leaves the frames, so
// whoever catches it can still read them.

// Throw raises a value as an error.
func Throw(raised lua.LValue) { panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: raised}) }

// throwTop is the Panic hook of our threads, which the engine's own RaiseError and Error call. The stock one also
// builds a trace.
func throwTop(L *lua.LState) { Throw(L.Get(-1)) }

func newError(message string) *lua.ApiError {
	return &lua.ApiError{Type: lua.ApiErrorRun, Object: lua.LString(message)}
}

func asError(recovered any) *lua.ApiError {
	if raised, ok := recovered.(*lua.ApiError); ok {
		return raised
	}
	return &lua.ApiError{Type: lua.ApiErrorPanic, Object: lua.LString(fmt.Sprint(recovered))}
}

// IsOverflow reports whether a raised value is the error of a full stack.
func IsOverflow(raised lua.LValue) bool {
	message, _ := raised.(lua.LString)
	return strings.HasSuffix(string(message), "stack overflow") || strings.HasSuffix(string(message), "registry overflow")
}

// enter is how Go code runs Lua. It calls begin, which begins or continues a call, and runs the loop until that is
// over. An error under a pcall inside that call is caught here.
func (t *thread) enter(begin func()) { t.enterAbove(t.depth, begin) }

func (t *thread) enterAbove(depth int, begin func()) {
	for caught := t.attempt(depth, begin); caught != nil; {
		caught = t.attempt(depth, func() { t.catch(t.protected, caught.Object) })
	}
}

// attempt recovers only what it can catch, since a panic that is raised again at each level takes quadratic time.
func (t *thread) attempt(depth int, begin func()) (caught *lua.ApiError) {
	ended := false
	t.entries++
	t.vm.entries++
	defer func() {
		t.entries--
		t.vm.entries--
		if !ended && t.protected != nil && t.protected.level >= depth && !t.vm.Stopped() {
			if recovered := recover(); recovered != nil {
				caught = asError(recovered)
			}
		}
	}()
	begin()
	t.run()
	ended = true
	return nil
}

// beginProtected begins pcall or xpcall, whose frame is f. The handler of xpcall is moved to just after that function.
func (t *thread) beginProtected(f *frame, count int) {
	if t.hook != nil {
		t.callHook(callEventName, -1)
	}
	slot := f.localBase
	if f.fn.kind == xpcallKind {
		slots := t.slots()
		slots[slot], slots[slot+1] = slots[slot+1], slots[slot]
		slot, count = slot+1, count-1
	}
	f.outerProtected, t.protected = t.protected, f
	t.call(slot, count-1, slot, lua.MultRet, thenSucceed)
}

func (t *thread) endProtected(first, count int) {
	t.protected = t.currentFrame.outerProtected
	if t.hook != nil {
		t.callHook(returnEventName, -1)
	}
	t.finish(first, count)
}

// catch makes a protected call return an error.
func (t *thread) catch(f *frame, raised lua.LValue) {
	if f.fn.kind == xpcallKind {
		raised = t.handle(t.slots()[f.localBase].toEngine(), raised)
	}
	t.unwind(f.level + 1)
	slots := t.slots()
	slots[f.localBase], slots[f.localBase+1] = falseValue, fromEngine(raised)
	if t.budget != nil {
		t.budget.admit(slots[f.localBase+1])
	}
	t.values.top = f.localBase + 2
	t.endProtected(f.localBase, 2)
}

// handle runs xpcall's handler on top of the calls that have failed. It gets some room past the limits, so that it can
// report their overflow. As in Lua, the handler is also called for its own errors.
func (t *thread) handle(handler, raised lua.LValue) lua.LValue {
	const extraFrames, extraSlots, maxAttempts = 50, 1 << 12, 20
	defer func(depth, slots int) { t.maxDepth, t.values.maxSize = depth, slots }(t.maxDepth, t.values.maxSize)
	t.maxDepth, t.values.maxSize = t.vm.options.MaxDepth+extraFrames, maxSlots+extraSlots
	hasRoom := t.depth < t.maxDepth && t.free()+2*spareSlots < t.values.maxSize
	for attempt := 0; hasRoom && attempt < maxAttempts; attempt++ {
		t.reserve(t.free())
		L := t.forGo()
		L.Push(handler)
		L.Push(raised)
		failure := Protect(L, 1, 1, nil)
		if t.vm.Stopped() {
			t.fail(stoppedMessage)
		} else if failure == nil {
			return L.Get(-1)
		}
		raised = failure.Object
	}
	return lua.LString("error in error handling")
}

// Protect is Call, but returns an error in place of raising it, and then leaves no results. It catches a stop too. If
// failing is not nil, it is called while the calls that have failed are still on the stack.
func Protect(L *lua.LState, count, results int, failing func()) (failure *lua.ApiError) {
	t := own(L)
	if t == nil {
		failure, _ = L.PCall(count, results, nil).(*lua.ApiError)
		return failure
	}
	depth, slot, ended := t.depth, t.values.top-count-1, false
	defer func() {
		if ended {
			return
		}
		if recovered := recover(); recovered != nil {
			failure = asError(recovered)
		}
		if failing != nil {
			failing()
		}
		t.unwind(depth)
		t.values.top = slot
	}()
	Call(L, count, results)
	ended = true
	return nil
}

// CallFromHost is Protect on the main thread, for all results. The call is made from the frame of a Go function, as it
// is from a C function in Lua's own command. Scripts count on that level to tell whether they are the main one.
func (vm *VM) CallFromHost(count int, failing func()) *lua.ApiError {
	t := vm.main
	depth, f := t.depth, t.push()
	f.fn, f.callState, f.base, f.localBase = &vm.host, callState{}, t.values.top-count-1, t.values.top-count-1
	defer t.unwind(depth)
	return Protect(t.state(), count, lua.MultRet, failing)
}

// NewPcall makes pcall, or xpcall. Our loop does their work itself, so body runs only under the engine's loop, and for
// a call with too few arguments.
func NewPcall(L *lua.LState, withHandler bool, body lua.LGFunction) *lua.LFunction {
	made := openFunction(L.NewFunction(body))
	if made.kind = pcallKind; withHandler {
		made.kind = xpcallKind
	}
	return made.public()
}
