package interp

import lua "github.com/yuin/gopher-lua"

// Coroutines: https://www.lua.org/manual/5.1/manual.html#2.11
//
// A coroutine yields when a Go function returns a negative count, as with the engine's Yield. That function's frame stays
// on top, and the values of the next resume become its results.

// NewCoroutine returns a thread that will call function when it is resumed, and has the context of L.
func (vm *VM) NewCoroutine(L *lua.LState, function *lua.LFunction) *lua.LState {
	const firstSlots = 48
	created := vm.newThread(L, firstSlots).state()
	created.Push(function)
	return created
}

func (t *thread) suspend() {
	if t.parent == nil || t.entries != 1 {
		Throw(lua.LString("attempt to yield across metamethod/C-call boundary"))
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
	t.parent, t.g.CurrentThread = L, coroutine
	ended := false
	defer func() {
		t.parent, t.g.CurrentThread = nil, L
		if resumer := own(L); resumer != nil {
			resumer.noteHook()
		}
		if !ended {
			failure = asError(recover())
			t.die()
		}
	}()
	t.reserve(t.values.top + count)
	t.values.top += copy(t.values.array[t.values.top:], from.array[from.top:from.top+count])
	results = t.proceed(count)
	ended = true
	t.handOver(L, results)
	return results, nil
}

// proceed starts or continues a coroutine with the values on top of its stack, and counts those that it leaves there.
func (t *thread) proceed(count int) int {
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
	t.dead = !t.suspended
	return t.state().GetTop()
}

// handOver moves the values on top of the stack to another thread.
func (t *thread) handOver(to *lua.LState, count int) {
	t.values.top -= count
	for _, v := range t.values.array[t.values.top : t.values.top+count] {
		to.Push(v)
	}
	if t.dead {
		t.forgetStale()
	}
}

// die ends a coroutine that has failed. Its registers are hidden from the engine's Get.
func (t *thread) die() {
	t.dead, t.suspended = true, false
	t.close(0)
	if t.currentFrame != nil {
		t.values.top = t.currentFrame.localBase
	}
}
