package interp

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Frame is a call that has not returned.
type Frame struct {
	Function *lua.LFunction
	// TailCalls counts the calls that this one has replaced.
	TailCalls int

	frame *frame
	// thread is nil if the frame is a foreign thread's.
	thread *thread
}

// Frames walks a thread's stack from the running function.
func Frames(L *lua.LState) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		t := own(L)
		for f := engineOf(L).currentFrame; f != nil; f = f.parent {
			found := Frame{Function: f.fn.public(), frame: f, thread: t}
			if t != nil {
				found.TailCalls = int(f.tailCalls)
			}
			if !yield(found) {
				return
			}
		}
	}
}

// Caller returns the frame that has made the call, and reports whether that is a Lua function's.
func (f Frame) Caller() (_ Frame, isLua bool) {
	if f.frame == nil || f.frame.parent == nil {
		return Frame{}, false
	}
	caller := f.frame.parent
	return Frame{Function: caller.fn.public(), frame: caller, thread: f.thread}, !caller.fn.isG
}

// Running returns the innermost frame. It has no Function if the thread has none.
func Running(L *lua.LState) Frame {
	for f := range Frames(L) {
		return f
	}
	return Frame{}
}

// Line is the line that a Lua function is at, or 0.
func (f Frame) Line() int {
	if f.frame == nil || f.Function.IsG {
		return 0
	}
	return f.Function.Proto.DbgSourcePositions[max(f.frame.pc-1, 0)]
}

// proto returns nil unless our loop is running the frame.
func (f Frame) proto() *Proto {
	if f.thread == nil || !f.frame.isOurs() {
		return nil
	}
	return f.frame.fn.proto
}

// Name tells how the caller has named the function. The kind is one of Lua's: "global", "local", "upvalue", "field" or
// "method". Both are empty if the function has no name there.
func (f Frame) Name() (name, kind string) {
	caller, isLua := f.Caller()
	if !isLua || f.TailCalls > 0 || caller.proto() == nil || f.frame.then != thenResume {
		return "", ""
	}
	switch i := caller.frame.running(); i.op {
	case opCall, opTailCall:
		return caller.proto().describe(caller.frame.pc-1, register(i.a))
	case opForIn:
		return "(for generator)", "local"
	}
	return "", ""
}

// local finds a variable by its number, from 1. After the named ones come the temporaries.
func (f Frame) local(number int) (name string, cell *value) {
	proto := f.proto()
	if proto == nil || number < 1 || f.frame.pc == 0 {
		return "", nil
	}
	var named []*Local
	scope, used := proto.scopes[f.frame.pc-1], 0
	for local := scope; local != nil; local = local.Outer {
		if used = max(used, local.Register+1); !local.Hidden {
			named = append(named, local)
		}
	}
	slices.Reverse(named)
	registers := f.thread.slots()[f.frame.localBase:]
	if number <= len(named) {
		return named[number-1].Name, &registers[named[number-1].Register]
	}
	// Only the temporaries below a call are known to be in use.
	index := used + number - len(named) - 1
	if i := f.frame.running(); (i.op == opCall || i.op == opTailCall) && index < register(i.a) {
		return temporaryName, &registers[index]
	}
	return "", nil
}

const temporaryName = "(*temporary)"

// Local returns the name and the value of a variable, by its number from 1. The name is empty if there is none.
func (f Frame) Local(number int) (string, lua.LValue) {
	name, cell := f.local(number)
	if cell == nil {
		return "", lua.LNil
	}
	return name, f.thread.vm.mendIterator(*cell).toEngine()
}

// SetLocal changes a variable, and returns its name as Local does. It reports false, and changes nothing, where the
// loop relies on the type of the value that is there.
func (f Frame) SetLocal(number int, to lua.LValue) (name string, ok bool) {
	name, cell := f.local(number)
	v := fromEngine(to)
	switch {
	case cell == nil:
	case (name == "(for index)" || name == "(for limit)" || name == "(for step)") && !v.isNumber(),
		name == temporaryName && cell.is(tableTag): // that may be a constructor's
		return name, false
	default:
		*cell = v
	}
	return name, true
}

// Lines goes through the lines that have code, with repeats.
func (p *Proto) Lines() iter.Seq[int] { return slices.Values(p.DbgSourcePositions[:len(p.code)]) }
