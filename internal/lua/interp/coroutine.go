package interp

import lua "github.com/yuin/gopher-lua"

// Coroutines: https://www.lua.org/manual/5.1/manual.html#2.11
//
// A coroutine yields when a Go function returns a negative count, as with the engine's Yield. That function's frame
// stays on top, and the values of the next resume become its results.

// NewCoroutine returns a thread that will call function when it is resumed, and has the context of L.
func (vm *VM) NewCoroutine(L *lua.LState, function *lua.LFunction) *lua.LState {
	const firstSlots = 48
	created := vm.newThread(L, firstSlots).state()
	created.Push(function)
	return created
}

const yieldRefused = "attempt to yield across metamethod/C-call boundary"

func (t *thread) suspend() {
	if t.parent == nil || t.entries != 1 {
		Throw(lua.LString(yieldRefused))
	}
	t.suspended, t.leaving = true, true
}

// Resume runs a coroutine that is suspended or new, with the top count values of L's stack. It replaces those with the
// values that the coroutine yields or returns, and counts them. A coroutine that has failed keeps its frames.
func Resume(L, coroutine *lua.LState, count int) (results int, failure *lua.ApiError) {
	t := own(coroutine)
	if t == nil {
		return resumeForeign(L, coroutine, count)
	}
	from := engineOf(L).reg
	from.top -= count
	if failure = t.refusal(); failure == nil {
		failure = t.proceed(L, from.array[from.top:from.top+count])
	}
	if failure != nil {
		return 0, failure
	} else if results = coroutine.GetTop(); from.top+results > from.maxSize {
		t.values.top -= results
		return 0, newError("stack overflow")
	}
	return t.handOver(L), nil
}

// refusal returns nil for a coroutine that can be resumed. Modules can reach one in ways that its status does not show.
func (t *thread) refusal() *lua.ApiError {
	switch {
	case t.dead:
		return newError("cannot resume dead coroutine")
	case t.entries > 0:
		return newError("cannot resume non-suspended coroutine")
	case t.vm.entries >= maxEntries:
		return newError("C stack overflow")
	}
	return nil
}

// proceed starts or continues a coroutine, and leaves on its stack the values that it yields or returns.
func (t *thread) proceed(resumer *lua.LState, args []lua.LValue) (failure *lua.ApiError) {
	// The current thread is not the resumer if a module has called a function on some other thread.
	current, top, ended := t.g.CurrentThread, engineOf(resumer).reg.top, false
	t.parent, t.resumer, t.g.CurrentThread = resumer, resumer, t.state()
	defer func() {
		t.parent, t.resumer, t.g.CurrentThread = nil, nil, current
		engineOf(resumer).reg.top = top // the engine pushes values there before we can refuse its yield or its resume
		if resumer := own(resumer); resumer != nil {
			resumer.noteHook()
		}
		if !ended {
			failure = asError(recover())
			t.die()
		}
	}()
	count := len(args)
	t.reserve(t.values.top + count)
	t.values.top += copy(t.values.array[t.values.top:], args)
	t.noteHook()
	t.enterAbove(0, func() {
		if t.suspended {
			t.suspended = false
			t.returnFromGo(count)
		} else {
			slot := t.values.top - count - 1
			importAll(t.slots()[slot:t.values.top])
			t.call(slot, count, 0, lua.MultRet, thenLeave)
		}
	})
	t.dead, ended = !t.suspended, true
	return nil
}

// handOver moves what a coroutine has yielded or returned to another thread, and counts the values.
func (t *thread) handOver(to *lua.LState) int {
	count := t.state().GetTop()
	t.values.top -= count
	for _, v := range t.values.array[t.values.top : t.values.top+count] {
		to.Push(v)
	}
	if t.dead {
		t.forgetStale()
	}
	return count
}

// die ends a coroutine that has failed. Its registers are hidden from the engine's Get.
func (t *thread) die() {
	t.dead, t.suspended = true, false
	t.close(0)
	t.closeForEngine(0)
	if t.currentFrame != nil {
		t.values.top = t.currentFrame.localBase
	}
}
