package interp

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// frame mirrors the engine's record of a call.
type frame struct {
	idx        int
	fn         *lua.LFunction
	parent     *frame
	pc         int
	base       int
	localBase  int
	returnBase int
	nArgs      int
	nRet       int
	tailCall   int
}

// Position is an instruction of a Lua function.
type Position struct {
	Function *lua.LFunction
	PC       int
}

// Running returns the instruction that a thread is at, if it is in a Lua function.
func Running(L *lua.LState) (_ Position, ok bool) { return threadOf(L).currentFrame.position() }

// Calling returns the instruction that has called the running Go function, if a Lua function has.
func Calling(L *lua.LState) (_ Position, ok bool) {
	if running := threadOf(L).currentFrame; running != nil {
		return running.parent.position()
	}
	return Position{}, false
}

func (f *frame) position() (_ Position, ok bool) {
	if f == nil || f.fn.IsG || f.pc < 1 {
		return Position{}, false
	}
	return Position{f.fn, f.pc - 1}, true
}

// AsOperator runs work with the running Go function hidden from the call stack. It is for a function that stands in for
// an operator, which in Lua has no frame. The metamethods that it calls, and the errors that it raises, then count
// levels as in Lua. work can push and pop values, but cannot read the function's arguments.
func AsOperator(L *lua.LState, work func()) {
	t := threadOf(L)
	own := t.currentFrame
	if own.parent != nil {
		t.currentFrame = own.parent
	}
	work()
	t.currentFrame = own
}

// Frame is a call that has not returned.
type Frame struct {
	Function *lua.LFunction
	// PC is the instruction that a Lua function is at, or -1.
	PC int
	// Level is the number by which the engine's GetStack finds the frame.
	Level int
	// TailCalls counts the calls that this one has replaced.
	TailCalls int
	// Caller has no Function unless a Lua function made the call.
	Caller Position
	// Outermost marks the thread's first call.
	Outermost bool
}

// Frames walks a thread's stack from the running function. The engine's GetStack cannot
// tell a tail call from the outermost frame, and starts from the top for each level.
func Frames(L *lua.LState) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		level := 0
		for f := threadOf(L).currentFrame; f != nil; f = f.parent {
			found := Frame{Function: f.fn, PC: -1, Level: level, Outermost: f.parent == nil}
			if !f.fn.IsG {
				found.PC, found.TailCalls = f.pc-1, f.tailCall
			}
			found.Caller, _ = f.parent.position()
			if !yield(found) {
				return
			}
			level += 1 + found.TailCalls
		}
	}
}

// Line is the line that a Lua function is at, or 0.
func (f Frame) Line() int {
	if f.PC < 0 {
		return 0
	}
	return f.Function.Proto.DbgSourcePositions[f.PC]
}

// CallName tells how the call at a position names its function. The kind is one of Lua's: "global",
// "local", "upvalue", "field" or "method". Both are empty if the function has no name there.
func CallName(call Position) (name, kind string) {
	proto := call.Function.Proto
	if At(proto, call.PC).Op() == lua.OP_TFORLOOP {
		return "(for generator)", "local"
	}
	for _, known := range proto.DbgCalls {
		if known.Pc == call.PC {
			name = known.Name
			break
		}
	}
	for pc := call.PC - 1; pc >= 0 && name != ""; pc-- {
		if At(proto, pc).A() != At(proto, call.PC).A() {
			continue
		}
		switch At(proto, pc).Op() {
		case lua.OP_SELF:
			return name, "method"
		case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
			return name, "field"
		case lua.OP_GETGLOBAL:
			return name, "global"
		case lua.OP_GETUPVAL:
			return name, "upvalue"
		case lua.OP_MOVE, lua.OP_MOVEN:
			return name, "local"
		case lua.OP_CALL, lua.OP_CLOSURE, lua.OP_LOADK:
			return "", ""
		}
	}
	return "", ""
}
