package luavm

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// functionInfo is what debug.getinfo and debug.traceback say about a level or a function.
type functionInfo struct {
	what, shortSource         string
	name, nameKind            string
	line, firstLine, lastLine int
	// proto is nil unless a script defined the function.
	proto *lua.FunctionProto
}

func describeLevel(at level) functionInfo {
	info := functionInfo{what: "C", shortSource: "[C]", line: -1, firstLine: -1, lastLine: -1}
	if at.Function == nil {
		info.what, info.shortSource = "tail", "(tail call)"
		return info
	}
	if at.Caller.Function != nil && at.TailCalls == 0 {
		info.name, info.nameKind = interp.CallName(at.Caller)
	}
	if !isScriptFunction(at.Function) {
		return info
	}
	info.proto = at.Function.Proto
	info.what, info.shortSource = "Lua", info.proto.SourceName
	info.firstLine, info.lastLine = info.proto.LineDefined, info.proto.LastLineDefined
	if info.firstLine == 0 {
		info.what, info.lastLine = "main", 0
	}
	if at.Line() > 0 {
		info.line = at.Line()
	}
	return info
}

// isScriptFunction reports whether a script defined the function. That leaves out Go functions, and the stub of one
// instruction in which interp.NewYield suspends a coroutine.
func isScriptFunction(function *lua.LFunction) bool {
	return !function.IsG && !isYieldStub(function.Proto)
}

func isYieldStub(proto *lua.FunctionProto) bool {
	return proto.IsVarArg == 0 && slices.Equal(proto.DbgSourcePositions, []int{0})
}

// levelOf is levelAt for any thread. In Lua, level 0 of a coroutine that has failed is the
// call to error, which the engine has taken off the stack.
func (d *debugLibrary) levelOf(thread *lua.LState, number int) (_ level, ok bool) {
	if top, ok := d.levelAt(thread, 0); ok && isScriptFunction(top.Function) {
		if number == 0 {
			caller := interp.Position{Function: top.Function, PC: top.PC}
			return level{Frame: interp.Frame{Function: &lua.LFunction{IsG: true}, PC: -1, Caller: caller}}, true
		}
		number--
	}
	return d.levelAt(thread, number)
}

func (d *debugLibrary) getInfo(L *lua.LState) int {
	thread, first := d.threadArgument(L)
	var at level
	if function, ok := L.Get(first).(*lua.LFunction); ok {
		at.Function, at.PC = function, -1
	} else if _, ok := stdlib.AsNumber(L.Get(first)); !ok {
		stdlib.Refuse(L, first, "function or level expected")
	} else if found, ok := d.levelOf(thread, stdlib.Integer(L, first)); ok {
		at = found
	} else {
		L.Push(lua.LNil)
		return 1
	}
	info, result := describeLevel(at), L.CreateTable(0, 10)
	for _, option := range stdlib.TextOr(L, first+1, "flnSu") {
		switch option {
		case 'S':
			result.RawSetString("source", lua.LString(d.sourceOf(info)))
			result.RawSetString("short_src", lua.LString(info.shortSource))
			result.RawSetString("linedefined", lua.LNumber(info.firstLine))
			result.RawSetString("lastlinedefined", lua.LNumber(info.lastLine))
			result.RawSetString("what", lua.LString(info.what))
		case 'l':
			result.RawSetString("currentline", lua.LNumber(info.line))
		case 'u':
			count := 0
			if info.proto != nil {
				count = len(at.Function.Upvalues)
			}
			result.RawSetString("nups", lua.LNumber(count))
		case 'n':
			if info.name != "" || at.Function == nil {
				result.RawSetString("name", lua.LString(info.name))
			}
			result.RawSetString("namewhat", lua.LString(info.nameKind))
		case 'L':
			if info.proto != nil {
				result.RawSetString("activelines", activeLines(L, info.proto))
			}
		case 'f':
			if at.Function != nil && (!at.Function.IsG || at.Function.GFunction != nil) {
				result.RawSetString("func", at.Function)
			}
		default:
			L.Push(lua.LNil) // as the engine's own tests require, though Lua raises an error
			return 1
		}
	}
	L.Push(result)
	return 1
}

func (d *debugLibrary) sourceOf(info functionInfo) string {
	if info.proto == nil {
		return "=" + info.shortSource
	}
	return d.chunks.of(info.proto)
}

func activeLines(L *lua.LState, proto *lua.FunctionProto) *lua.LTable {
	lines := L.NewTable()
	for _, line := range proto.DbgSourcePositions {
		if line > 0 {
			interp.SetItem(L, lines, line, lua.LTrue)
		}
	}
	return lines
}

// local is a variable of a running function.
type local struct {
	thread *lua.LState
	frame  *lua.Debug
	index  int
	name   string
}

// findLocal reads the arguments that getlocal and setlocal share. The name is empty if there is no such variable. It
// relies on the engine's record of locals, which can be wrong after a block has ended; that is not repaired.
func (d *debugLibrary) findLocal(L, thread *lua.LState, first int) local {
	at, ok := d.levelOf(thread, stdlib.Integer(L, first))
	if !ok {
		stdlib.Refuse(L, first, "level out of range")
	}
	found := local{thread: at.thread, index: stdlib.Integer(L, first+1)}
	if at.Line() > 0 && found.index > 0 {
		found.frame, _ = at.thread.GetStack(at.Level)
		found.name, _ = at.thread.GetLocal(found.frame, found.index)
	}
	return found
}

func (d *debugLibrary) getLocal(L *lua.LState) int {
	thread, first := d.threadArgument(L)
	found := d.findLocal(L, thread, first)
	if found.name == "" {
		L.Push(lua.LNil)
		return 1
	}
	_, value := found.thread.GetLocal(found.frame, found.index)
	if value == nil { // a register that was never written
		value = lua.LNil
	}
	L.Push(lua.LString(found.name))
	L.Push(value)
	return 2
}

func (d *debugLibrary) setLocal(L *lua.LState) int {
	thread, first := d.threadArgument(L)
	found, value := d.findLocal(L, thread, first), L.CheckAny(first+2)
	if found.name == "" {
		L.Push(lua.LNil)
		return 1
	}
	found.thread.SetLocal(found.frame, found.index, value)
	L.Push(lua.LString(found.name))
	return 1
}

// A long traceback shows the levels below firstLevels, and the last lastLevels, as Lua's does.
const firstLevels, lastLevels = 12, 10

func (d *debugLibrary) traceback(L *lua.LState) int {
	thread, first := d.threadArgument(L)
	var text strings.Builder
	if message, ok := stdlib.AsText(L.Get(first)); ok {
		text.WriteString(message + "\n")
	} else if L.GetTop() >= first {
		L.Push(L.Get(first))
		return 1
	}
	number := 0
	if _, given := stdlib.AsNumber(L.Get(first + 1)); given {
		number = stdlib.Integer(L, first+1)
	} else if thread == L {
		number = 1
	}
	text.WriteString("stack traceback:")
	for shortened := false; ; number++ {
		if number >= firstLevels && !shortened {
			shortened = true
			if depth := d.depthOf(thread); depth > number+lastLevels+1 {
				text.WriteString("\n\t...")
				number = depth - lastLevels
			}
		}
		at, ok := d.levelOf(thread, number)
		if !ok {
			break
		}
		text.WriteString("\n\t" + describeLevel(at).tracebackLine())
	}
	L.Push(lua.LString(text.String()))
	return 1
}

// depthOf counts the levels that levelOf finds.
func (d *debugLibrary) depthOf(thread *lua.LState) (depth int) {
	for frame := range d.frames(thread) {
		depth += 1 + frame.TailCalls
	}
	if _, more := d.levelOf(thread, depth); more {
		depth++
	}
	return depth
}

func (info functionInfo) tracebackLine() string {
	position := info.shortSource + ":"
	if info.line > 0 {
		position += fmt.Sprintf("%d:", info.line)
	}
	switch {
	case info.nameKind != "":
		return fmt.Sprintf("%s in function '%s'", position, info.name)
	case info.what == "main":
		return position + " in main chunk"
	case info.proto == nil:
		return position + " ?"
	}
	return fmt.Sprintf("%s in function <%s:%d>", position, info.shortSource, info.firstLine)
}
