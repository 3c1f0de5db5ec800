package interp

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// continuation says what happens once a call has returned and its results are in place.
type continuation uint8

const (
	// thenResume goes on with the Lua function that made the call.
	thenResume continuation = iota
	// thenLeave returns to the Go code that made the call.
	thenLeave
	// thenSucceed returns from the pcall or xpcall that made the call.
	thenSucceed
	// These finish the instruction that has called a metamethod.
	thenBranch
	thenBranchOnFalse
	thenConcat
)

var callEvent = newName("__call")

// callable returns the function to call for the value in a slot, and the count of its arguments. For a value with a
// __call, it makes that value the first of them.
func (t *thread) callable(slot, count int) (*function, int) {
	called := t.slots()[slot]
	if called.is(functionTag) {
		return called.function(), count
	}
	handler := t.metamethod(called, callEvent)
	if !handler.is(functionTag) {
		t.failOn(called, "call")
	}
	t.reserve(slot + count + 2)
	slots := t.slots()
	copy(slots[slot+1:], slots[slot:slot+count+1])
	slots[slot] = handler
	return handler.function(), count + 1
}

// call begins a call of the value in a slot, which a count of arguments follow. A Go function has run to its end, or
// has yielded, when this returns. A Lua function has only been given its frame.
func (t *thread) call(slot, count, returnBase, wanted int, then continuation) {
	fn, count := t.callable(slot, count)
	t.values.top = slot + 1 + count
	if !fn.isG && fn.kind != closureKind {
		fn = adopt(fn)
	}
	if fn.kind == closureKind {
		t.reserve(t.values.top + fn.proto.size)
	} else {
		t.reserve(t.values.top)
	}
	f := t.push()
	f.fn, f.callState = fn, callState{then: then}
	f.base, f.localBase, f.returnBase, f.nRet = slot, slot+1, returnBase, wanted
	switch {
	case fn.kind == closureKind:
		t.begin(f, count)
	case fn.kind != engineKind && count >= int(fn.kind-closureKind):
		t.beginProtected(f, count)
	default:
		t.callGo(f)
	}
}

// begin puts the arguments of a Lua function where it expects them. The extra ones of a function with ... stay below
// its registers.
func (t *thread) begin(f *frame, count int) {
	proto, slots := f.fn.proto, t.slots()
	first := f.base + 1
	f.pc, f.localBase = 0, first
	if proto.IsVararg {
		f.localBase += count
		copy(slots[f.localBase:], slots[first:first+min(count, proto.Parameters)])
		slots[f.localBase+proto.Parameters] = nilValue
	}
	for missing := count; missing < proto.Parameters; missing++ {
		slots[f.localBase+missing] = nilValue
	}
	if proto.NeedsArg {
		extra := slots[first+min(count, proto.Parameters) : f.localBase]
		arg := t.newTable(len(extra), 1)
		arg.initItems(0, extra)
		arg.set(oneByteStrings['n'], number(float64(len(extra))))
		slots[f.localBase+proto.Parameters] = arg.value()
	}
}

// tailCall reuses the frame for a Lua function. Any other is called as usual, as in Lua, and the return that follows
// every tail call hands its results on.
func (t *thread) tailCall(slot, count int) {
	fn, count := t.callable(slot, count)
	if !fn.isG && fn.kind != closureKind {
		fn = adopt(fn)
	}
	if fn.kind != closureKind {
		t.call(slot, count, slot, lua.MultRet, thenResume)
		return
	}
	f := t.currentFrame
	t.reserve(f.base + 1 + count + fn.proto.size)
	t.close(f.localBase)
	slots := t.slots()
	for i := range count + 1 {
		slots[f.base+i] = slots[slot+i]
	}
	f.fn, f.announced, f.tailCalls = fn, false, min(f.tailCalls+1, 1<<30)
	t.begin(f, count)
}

func (t *thread) callGo(f *frame) {
	if t.hook != nil {
		t.callHook(callEventName, -1)
	}
	t.boxAll(t.slots()[f.localBase:t.values.top])
	if !f.fn.isG {
		t.runOnEngine()
	} else if count := f.fn.body(t.state()); count >= 0 {
		t.returnFromGo(count)
	} else {
		t.suspend()
	}
}

// callGoQuickly is call for an opCall with a fixed count of arguments. It does in one function what call, callGo and
// returnFromGo do in the usual case, which saves a quarter of the time.
func (t *thread) callGoQuickly(i *instruction, fn *function) {
	caller := t.currentFrame
	f, slot := caller.child, caller.localBase+register(i.a)
	if !fn.isG || fn.kind != engineKind || f == nil || f.level >= t.maxDepth || t.hook != nil {
		t.call(slot, int(i.b), slot, int(i.n), thenResume)
		return
	}
	f.fn, f.callState = fn, callState{}
	f.base, f.localBase, f.returnBase, f.nRet = slot, slot+1, slot, int(i.n)
	t.currentFrame, t.depth, t.values.top = f, f.level+1, slot+1+int(i.b)
	t.boxAll(t.slots()[slot+1 : t.values.top])
	switch count := fn.body(t.state()); {
	case count < 0:
		t.suspend()
	case count != 1 || i.n > 1 || t.hook != nil || t.budget != nil || t.values.top <= slot+1 ||
		t.values.top > t.reserved:
		t.returnFromGo(count)
	default:
		slots := t.slots()
		slots[slot] = slots[t.values.top-1].imported()
		t.currentFrame, t.depth, t.values.top = caller, f.level, slot+1
	}
}

// returnFromGo ends the call of a Go function, whose results are the values on top of the stack.
func (t *thread) returnFromGo(count int) {
	top := t.values.top
	count = min(count, top-t.currentFrame.localBase) // a module's wrong count must not reach its caller's registers
	t.reserved = max(t.reserved, top)
	importAll(t.slots()[top-count : top])
	if t.budget != nil {
		t.budget.admit(t.slots()[top-count : top]...)
	}
	if t.hook != nil {
		t.noteHook() // the function may have run a thread that has none
		t.callHook(returnEventName, -1)
	}
	t.finish(top-count, count)
}

// finish ends the current call, given the slot of its first result and their count.
func (t *thread) finish(first, count int) {
	f := t.currentFrame
	wanted := f.nRet
	if wanted == lua.MultRet {
		wanted = count
	}
	slots := t.slots()
	results := slots[f.returnBase : f.returnBase+wanted]
	for i := range results {
		if i < count {
			results[i] = slots[first+i]
		} else {
			results[i] = nilValue
		}
	}
	t.values.top = f.returnBase + wanted
	t.currentFrame, t.depth = f.parent, f.level
	switch f.then {
	case thenResume:
	case thenLeave:
		t.boxAll(results)
		t.leaving = true
	case thenSucceed:
		slots[f.returnBase-1] = trueValue
		t.endProtected(f.returnBase-1, wanted+1)
	case thenBranch, thenBranchOnFalse:
		t.branch(results[0].isFalse() == (f.then == thenBranchOnFalse))
	case thenConcat:
		t.concat(int(f.parent.joining))
	}
}

// free returns the first slot past everything that the current call uses.
func (t *thread) free() int {
	if f := t.currentFrame; f != nil && f.isOurs() {
		return f.localBase + f.fn.proto.size
	}
	return t.values.top
}

// forGo readies the stack for Go code that runs without a frame of its own, and may push values or call functions.
func (t *thread) forGo() *lua.LState {
	t.values.top = t.free()
	return t.state()
}

// callHandler begins a call of a metamethod with two arguments, whose result goes into a slot.
func (t *thread) callHandler(handler, first, second value, to int, then continuation) {
	slot := t.free()
	*(*[3]value)(unsafe.Pointer(&t.slots()[slot])) = [3]value{handler, first, second}
	t.call(slot, 2, to, 1, then)
}

// callUnaryHandler gives a Lua function the second argument that Lua 5.1 does. A Go function gets only the operand, as
// from the engine.
func (t *thread) callUnaryHandler(handler, operand, second value, to int) {
	if handler.is(functionTag) && handler.function().isG {
		slot := t.free()
		t.slots()[slot], t.slots()[slot+1] = handler, operand
		t.call(slot, 1, to, 1, thenResume)
	} else {
		t.callHandler(handler, operand, second, to, thenResume)
	}
}

// Call calls the value that lies under the top count values of the stack, and replaces them all with its results.
func Call(L *lua.LState, count, results int) {
	t := own(L)
	if t == nil {
		L.Call(count, results)
		return
	}
	slot := t.values.top - count - 1
	t.enter(func() {
		importAll(t.slots()[slot:t.values.top])
		if t.budget != nil {
			t.budget.admit(t.slots()[slot+1 : t.values.top]...)
		}
		t.reserve(slot + results)
		t.call(slot, count, slot, results, thenLeave)
	})
}
