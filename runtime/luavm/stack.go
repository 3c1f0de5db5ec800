package luavm

import (
	"fmt"
	"iter"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// call is one level of the stack. Its line is 0 unless it is a script's function.
type call struct {
	name, file string
	line       int
}

func (c call) String() string {
	if strings.HasPrefix(c.name, "<") || strings.HasPrefix(c.name, "(") {
		return fmt.Sprintf("%s:%d", c.file, c.line)
	}
	return fmt.Sprintf("%s (%s:%d)", c.name, c.file, c.line)
}

// level is a frame and its thread. Its Function is nil for a call that a tail call has replaced, which Lua still counts
// as a level.
type level struct {
	interp.Frame
	thread *lua.LState
}

// maxTraceLevels bounds the trace of an error.
const maxTraceLevels = 1000

// frames walks the stack from the running function, on through the threads of protected calls.
func (m *machine) frames(L *lua.LState) iter.Seq[level] {
	return func(yield func(level) bool) {
		for thread := L; thread != nil; {
			caller := m.callerOf(thread)
			for frame := range interp.Frames(thread) {
				if frame.Outermost && caller != nil {
					break // this is the entry function of a pcallThread, which scripts must not count
				}
				if !yield(level{frame, thread}) {
					return
				}
			}
			thread = caller
		}
	}
}

// levelAt counts as Lua does, where each tail call is a level.
func (m *machine) levelAt(L *lua.LState, number int) (_ level, ok bool) {
	for frame := range m.frames(L) {
		if number < 0 {
			break
		}
		if number == 0 {
			return frame, true
		}
		if number <= frame.TailCalls {
			return level{Frame: interp.Frame{PC: -1}}, true
		}
		number -= 1 + frame.TailCalls
	}
	return level{}, false
}

// levels returns the frames as the trace of an error shows them.
func (m *machine) levels(L *lua.LState) iter.Seq[call] {
	return func(yield func(call) bool) {
		count := 0
		for frame := range m.frames(L) {
			info, ok := frame.thread.GetStack(frame.Level)
			count++
			if !ok || count > maxTraceLevels {
				return
			}
			_, err := frame.thread.GetInfo("Sn", info, lua.LNil)
			if err != nil || !yield(call{info.Name, info.Source, frame.Line()}) {
				return
			}
		}
	}
}

func (m *machine) callerOf(thread *lua.LState) *lua.LState {
	for _, p := range m.pcallThreads[:m.protected] {
		if p.thread == thread {
			return p.caller
		}
	}
	return nil
}

// scriptCalls lists the script's functions on the stack, innermost first.
func (m *machine) scriptCalls(L *lua.LState) (calls []call) {
	for call := range m.levels(L) {
		if call.line > 0 {
			calls = append(calls, call)
		}
	}
	return calls
}

// where returns the "file:line: " of a level, or nothing.
func (m *machine) where(L *lua.LState, number int) string {
	if found, ok := m.levelAt(L, number); ok && found.Line() > 0 {
		return fmt.Sprintf("%s:%d: ", found.Function.Proto.SourceName, found.Line())
	}
	return ""
}

// raise is Lua's error function. The stock one takes its position from the wrong level of the stack.
func (m *machine) raise(L *lua.LState) int {
	value, level := L.Get(1), L.OptInt(2, 1)
	if lua.LVCanConvToString(value) && level > 0 {
		value = lua.LString(m.where(L, level) + stdlib.PlainText(value))
	}
	L.Error(value, 0)
	return 0
}

// repairEnvironments wraps getfenv and setfenv. The stock ones cannot count levels through a protected call, so the
// wrapper looks the level up and passes its function. It also refuses a level past the end of the stack, as Lua does; a
// file uses that to find out whether it is the main script.
func (m *machine) repairEnvironments(globals *lua.LTable) {
	for _, name := range []string{"getfenv", "setfenv"} {
		function := globals.RawGetString(name).(*lua.LFunction)
		stock := function.GFunction
		function.GFunction = func(L *lua.LState) int {
			if L.Get(1).Type() == lua.LTFunction {
				return stock(L)
			}
			L.SetTop(max(L.GetTop(), 1))
			number := stdlib.IntegerOr(L, 1, 1)
			switch found, ok := m.levelAt(L, number); {
			case number < 0:
				stdlib.Refuse(L, 1, "level must be non-negative")
			case number == 0:
				L.Replace(1, lua.LNumber(0))
			case !ok:
				stdlib.Refuse(L, 1, "invalid level")
			case found.Function == nil:
				stdlib.Raise(L, "no function environment for tail call at level %d", number)
			default:
				L.Replace(1, found.Function)
			}
			return stock(L)
		}
	}
}
