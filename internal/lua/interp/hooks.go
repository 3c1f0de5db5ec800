package interp

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Hooks: https://www.lua.org/manual/5.1/manual.html#pdf-debug.sethook
//
// The loop has no test for a hook. A thread with one runs other code, in which each instruction is an opTrace.

// Hook is the setting of debug.sethook.
type Hook struct {
	// Function is nil for no hook.
	Function              lua.LValue
	Calls, Returns, Lines bool
	// Count is the number of instructions between the events of that name, or 0.
	Count int
}

type hook struct {
	Hook
	// left counts down to the next count event.
	left int
	// running is set while the hook is, since it is not called for its own code.
	running bool
}

const callEventName, returnEventName, tailReturnEventName = "call", "return", "tail return"

// SetHook sets a thread's hook, and reports false if that is a foreign thread, which can have none.
func SetHook(L *lua.LState, setting Hook) bool {
	t := own(L)
	if t == nil {
		return setting.Function == nil
	}
	switch {
	case t.hook != nil && t.hook.running: // callHook drops it afterwards if it has been turned off
		t.hook.Hook, t.hook.left = setting, setting.Count
	case setting.Function == nil:
		t.hook = nil
	default:
		t.hook = &hook{Hook: setting, left: setting.Count}
		for f := t.currentFrame; f != nil; f = f.parent {
			f.announced, f.traced = true, int32(f.pc)
		}
		t.noteHook()
	}
	return true
}

// HookOf returns a thread's hook.
func HookOf(L *lua.LState) Hook {
	if t := own(L); t != nil && t.hook != nil {
		return t.hook.Hook
	}
	return Hook{}
}

// noteHook must be called when a thread begins to run.
func (t *thread) noteHook() {
	if t.hook != nil {
		t.vm.attention.Or(hookSet)
	}
}

func (p *Proto) tracingCode() []instruction {
	p.tracing.Do(func() {
		p.tracing.code = make([]instruction, len(p.code))
		for pc := range p.code {
			traced := value{pointer: unsafe.Pointer(&p.code[pc])}
			p.tracing.code[pc] = instruction{op: opTrace, pc: int32(pc + 1), k: traced}
		}
	})
	return p.tracing.code
}

// trace gives the hook the events that come before an instruction.
func (t *thread) trace(i *instruction) {
	f, h := t.currentFrame, t.hook
	if h == nil {
		return
	}
	lines, previous := f.fn.proto.DbgSourcePositions, f.traced
	f.pc, f.traced = int(i.pc), i.pc
	if i.op == opForInLoop && f.announced { // in Lua, this is a part of the instruction before it
		return
	}
	if !f.announced {
		f.announced, previous = true, 0
		t.callHook(callEventName, -1)
	}
	if h.left--; h.Count > 0 && h.left <= 0 {
		h.left = h.Count
		t.callHook("count", -1)
	}
	// Lua enters the body of a numeric for by a jump back.
	isEntry := previous == 0 || i.pc == previous+1 && f.fn.proto.code[previous-1].op == opForPrepare
	if h.Lines && (isEntry || i.pc <= previous || lines[i.pc-1] != lines[previous-1]) {
		t.callHook("line", lines[i.pc-1])
	}
	if i.op == opReturn {
		t.callHook(returnEventName, -1)
		for tail := uint32(0); tail < f.tailCalls && h.Returns; tail++ {
			t.callHook(tailReturnEventName, -1)
		}
	}
}

// callHook calls the hook if it wants the event. line is negative for all but a line event.
func (t *thread) callHook(event string, line int) {
	h := t.hook
	if h == nil || h.running || event == callEventName && !h.Calls ||
		(event == returnEventName || event == tailReturnEventName) && !h.Returns {
		return
	}
	// The instruction to come may take values up to the top.
	L, top := t.state(), t.values.top
	h.running, t.values.top = true, max(top, t.free())
	defer func() {
		if h.running = false; h.Function == nil {
			t.hook = nil
		}
	}()
	t.reserve(t.values.top)
	L.Push(h.Function)
	PushString(L, event)
	if line >= 0 {
		PushNumber(L, float64(line))
	} else {
		L.Push(lua.LNil)
	}
	Call(L, 2, 0)
	t.values.top = top
	t.vm.CheckStop(L)
}
