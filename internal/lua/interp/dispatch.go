package interp

import (
	"context"
	"errors"
	"math"
	"sync"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// The engine boxes the result of + - * and / through a cache of small integers, which turns -0 into 0. Rewriting those
// operators to test for it would slow all arithmetic. So our threads run the loop in this file, which watches for that
// one result. It hands every instruction to the engine's own function for it, except those that fast_paths.go takes.

// operations is the engine's function for each instruction. It is only read.
//
//go:linkname operations github.com/yuin/gopher-lua.jumpTable
var operations [lua.OP_NOP + 1]func(L *lua.LState, instruction uint32, base *frame) int

var negativeZero lua.LValue = lua.LNumber(math.Copysign(0, -1))

// SetContext is the engine's method of that name, but gives the thread our loop, dispatch, in place of the engine's.
func SetContext(L *lua.LState, ctx context.Context) {
	t := threadOf(L)
	t.ctx, t.mainLoop = ctx, dispatch
}

// dispatch runs a thread until base returns or the thread yields.
func dispatch(L *lua.LState, base *frame) {
	t := threadOf(L)
	call := t.stack.Last()
	if call == nil || call.fn.IsG {
		engineLoop()(L, base)
		return
	}
	t.currentFrame = call
	loop := (*unsafe.Pointer)(unsafe.Pointer(&t.mainLoop))
	ours := *loop
	for {
		call = t.currentFrame
		instruction := Instruction(call.fn.Proto.Code[call.pc])
		call.pc++
		if done := t.ctx.Done(); done != nil {
			select {
			case <-done:
				L.RaiseError("%s", t.ctx.Err())
			default:
			}
		}
		if *loop != ours { // a module has called the engine's own SetContext, which installs the engine's loop
			*loop = ours
		}
		op := instruction.Op()
		if (op == lua.OP_GETTABLE || op == lua.OP_GETTABLEKS) && t.index(L, instruction) ||
			op == lua.OP_CALL && t.store(L, instruction) || op == lua.OP_TFORLOOP && t.step(L, instruction) ||
			(op == lua.OP_SETTABLEKS || op == lua.OP_SETGLOBAL) && t.storeField(L, instruction) {
			continue
		}
		if op >= lua.OP_ADD && op <= lua.OP_DIV && t.mayGiveNegativeZero(instruction) && t.givesNegativeZero(instruction) {
			operations[op](L, uint32(instruction), base)
			t.reg.array[call.localBase+instruction.A()] = negativeZero
		} else if operations[op](L, uint32(instruction), base) == 1 {
			return
		}
	}
}

// engineLoop returns the engine's own loop. dispatch uses it to call a Go function, which has no instructions.
var engineLoop = sync.OnceValue(func() func(*lua.LState, *frame) {
	blank := new(lua.LState)
	blank.RemoveContext()
	return threadOf(blank).mainLoop
})

// mayGiveNegativeZero is a quick test that saves computing most sums and differences twice. They can be -0
// only if an operand is.
func (t *thread) mayGiveNegativeZero(instruction Instruction) bool {
	if instruction.Op() > lua.OP_SUB || instruction.B() >= FirstConstant {
		return true
	}
	left, ok := t.reg.array[t.currentFrame.localBase+instruction.B()].(lua.LNumber)
	return ok && left == 0
}

func (t *thread) givesNegativeZero(instruction Instruction) bool {
	a, leftOK := t.operand(instruction.B()).(lua.LNumber)
	b, rightOK := t.operand(instruction.C()).(lua.LNumber)
	switch instruction.Op() {
	case lua.OP_ADD:
		a += b
	case lua.OP_SUB:
		a -= b
	case lua.OP_MUL:
		a *= b
	default:
		a /= b
	}
	return math.Float64bits(float64(a)) == 1<<63 && leftOK && rightOK
}

func (t *thread) operand(index int) lua.LValue {
	if index >= FirstConstant {
		return t.currentFrame.fn.Proto.Constants[index-FirstConstant]
	}
	return t.reg.array[t.currentFrame.localBase+index]
}

func checkDispatch() error {
	for _, operation := range operations {
		if operation == nil {
			return errors.New("it has no jumpTable with a function for each instruction")
		}
	}
	if lua.OP_SUB != lua.OP_ADD+1 || lua.OP_MUL != lua.OP_ADD+2 || lua.OP_DIV != lua.OP_ADD+3 {
		return errors.New("its instructions are numbered in another way")
	}
	return nil
}
