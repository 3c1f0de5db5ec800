package luavm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// call is a script's function on the stack. Its name may be empty.
type call struct {
	name, file string
	line       int
}

func (c call) String() string {
	if c.name == "" || c.name == "?" || c.name[0] == '(' {
		return fmt.Sprintf("%s:%d", c.file, c.line)
	}
	return fmt.Sprintf("%s (%s:%d)", c.name, c.file, c.line)
}

// maxTraceLevels bounds the trace of an error.
const maxTraceLevels = 1000

// scriptCalls lists the script's functions on the stack, innermost first.
func scriptCalls(L *lua.LState) (calls []call) {
	for frame := range interp.Frames(L) {
		if len(calls) == maxTraceLevels {
			break
		} else if line := frame.Line(); line > 0 {
			name, _ := frame.Name()
			calls = append(calls, call{name, frame.Function.Proto.SourceName, line})
		}
	}
	return calls
}

// levelAt counts as Lua does, where each tail call is a level. The frame of such a level has no Function.
func levelAt(L *lua.LState, number int) (_ interp.Frame, ok bool) {
	for frame := range interp.Frames(L) {
		if number < 0 {
			break
		} else if number == 0 {
			return frame, true
		} else if number <= frame.TailCalls {
			return interp.Frame{}, true
		}
		number -= 1 + frame.TailCalls
	}
	return interp.Frame{}, false
}

// where returns the "file:line: " of a level, or nothing.
func where(L *lua.LState, number int) string {
	if found, _ := levelAt(L, number); found.Line() > 0 {
		return fmt.Sprintf("%s:%d: ", found.Function.Proto.SourceName, found.Line())
	}
	return ""
}

// raise is Lua's error function.
func raise(L *lua.LState) int {
	value, level := L.Get(1), stdlib.IntegerOr(L, 2, 1)
	if lua.LVCanConvToString(value) && level > 0 {
		value = lua.LString(where(L, level) + stdlib.PlainText(value))
	}
	interp.Throw(value)
	return 0
}

// functionAt reads the first argument of getfenv or setfenv, which is a function or a level.
func functionAt(L *lua.LState, number int) *lua.LFunction {
	if function, ok := L.Get(1).(*lua.LFunction); ok {
		return function
	}
	found, ok := levelAt(L, number)
	switch {
	case number < 0:
		stdlib.Refuse(L, 1, "level must be non-negative")
	case !ok:
		stdlib.Refuse(L, 1, "invalid level")
	case found.Function == nil:
		stdlib.Raise(L, "no function environment for tail call at level %d", number)
	}
	return found.Function
}

func getEnvironment(L *lua.LState) int {
	level := 0
	if L.Get(1).Type() != lua.LTFunction {
		level = stdlib.IntegerOr(L, 1, 1)
	}
	if function := functionAt(L, level); function.IsG {
		L.Push(L.Env)
	} else {
		L.Push(function.Env)
	}
	return 1
}

func setEnvironment(L *lua.LState) int {
	environment, level := stdlib.Table(L, 2), 1
	if L.Get(1).Type() != lua.LTFunction {
		level = stdlib.Integer(L, 1)
	}
	if level == 0 {
		L.Env = environment
		return 0
	}
	function := functionAt(L, level)
	if function.IsG {
		stdlib.Raise(L, "'setfenv' cannot change environment of given object")
	}
	function.Env = environment
	L.Push(function)
	return 1
}
