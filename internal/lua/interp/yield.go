package interp

import lua "github.com/yuin/gopher-lua"

// NewYield makes coroutine.yield. As in Lua 5.1, it raises an error for a yield across Go code, such as pcall, a
// metamethod or an iterator. The engine's own goes ahead, and the coroutine then misbehaves:
// https://github.com/yuin/gopher-lua/issues/45
// https://github.com/yuin/gopher-lua/issues/233
// https://github.com/yuin/gopher-lua/issues/306
func NewYield(L *lua.LState) *lua.LFunction {
	// passOn is a Lua function of one instruction, which returns all that is on its stack. It has no line, so it stays
	// out of stack traces.
	passOn := L.NewFunctionFromProto(&lua.FunctionProto{
		SourceName: "yield", Code: []uint32{uint32(lua.OP_RETURN) << opShift}, DbgSourcePositions: []int{0},
	})
	return L.NewFunction(func(L *lua.LState) int {
		t := threadOf(L)
		if L.Parent == nil || !t.canYield() {
			L.Error(lua.LString("attempt to yield across metamethod/C-call boundary"), 0)
		}
		suspendIn(L, passOn)
		return -1
	})
}

// suspendIn prepares the running Go function's frame for a yield. The engine's own yield hands the values of the next
// resume to the caller without fitting them to the number that the caller wants. So the frame becomes a call of passOn,
// whose return does fit them.
//
// The engine removes one frame as it yields, or two after a tail call. Spare frames are pushed for it to remove, so
// that this one stays.
func suspendIn(L *lua.LState, passOn *lua.LFunction) {
	t := threadOf(L)
	own, spares := t.currentFrame, 1
	if own.parent != nil && own.parent.op() == lua.OP_TAILCALL {
		// The caller stays, and the return that follows every tail call hands the values on.
		own.returnBase, own.nRet, spares = own.base, lua.MultRet, 2
	}
	for range spares {
		if t.stack.IsFull() {
			L.RaiseError("stack overflow")
		}
		t.stack.Push(frame{fn: own.fn, parent: own, localBase: own.localBase, returnBase: own.localBase})
	}
	own.fn, t.currentFrame = passOn, t.stack.Last()
}

// canYield reports whether only call instructions lead to the running function, and no metamethod, iterator or
// Go function. That holds for as long as a frame lives, so a yield from deep recursion checks only the new frames.
func (t *thread) canYield() bool {
	checked := 0
	stack, remembers := t.stack.(*growingStack)
	if remembers {
		checked = stack.yieldable
	}
	for call := t.currentFrame; call.idx >= checked && call.parent != nil; call = call.parent {
		skipsGo := call.idx != call.parent.idx+1 // see AsOperator
		if op := call.parent.op(); skipsGo || op != lua.OP_CALL && op != lua.OP_TAILCALL {
			return false
		}
	}
	if remembers {
		stack.yieldable = stack.sp
	}
	return true
}

// op is the operation that a frame is at. A Go function is at none.
func (f *frame) op() int {
	if f.fn.IsG {
		return lua.OP_NOP
	}
	return At(f.fn.Proto, f.pc-1).Op()
}
