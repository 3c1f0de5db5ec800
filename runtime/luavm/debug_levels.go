package luavm

import (
	"fmt"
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
	source                    string
	upvalues                  int
}

func describeLevel(at interp.Frame) functionInfo {
	info := functionInfo{what: "C", source: "=[C]", shortSource: "[C]", line: -1, firstLine: -1, lastLine: -1}
	if at.Function == nil {
		info.what, info.source, info.shortSource = "tail", "=(tail call)", "(tail call)"
		return info
	}
	if info.name, info.nameKind = at.Name(); at.Function.IsG {
		return info
	}
	proto := at.Function.Proto
	info.what, info.source, info.shortSource = "Lua", "@"+proto.SourceName, proto.SourceName
	info.firstLine, info.lastLine, info.upvalues = proto.LineDefined, proto.LastLineDefined, len(proto.DbgUpvalues)
	if ours := interp.ProtoOf(at.Function); ours != nil {
		info.source = ours.Source.FullName
	}
	if info.firstLine == 0 {
		info.what, info.lastLine = "main", 0
	}
	if at.Line() > 0 {
		info.line = at.Line()
	}
	return info
}

func getInfo(L *lua.LState) int {
	thread, first := threadArgument(L)
	var at interp.Frame
	if function, ok := L.Get(first).(*lua.LFunction); ok {
		at.Function = function
	} else if _, ok := stdlib.AsNumber(L.Get(first)); !ok {
		stdlib.Refuse(L, first, "function or level expected")
	} else if found, ok := levelAt(thread, stdlib.Integer(L, first)); ok {
		at = found
	} else {
		L.Push(lua.LNil)
		return 1
	}
	info, result := describeLevel(at), interp.NewTable(L, 0, 8)
	for _, option := range stdlib.TextOr(L, first+1, "flnSu") {
		switch option {
		case 'S':
			interp.SetField(L, result, "source", lua.LString(info.source))
			interp.SetField(L, result, "short_src", lua.LString(info.shortSource))
			interp.SetField(L, result, "linedefined", lua.LNumber(info.firstLine))
			interp.SetField(L, result, "lastlinedefined", lua.LNumber(info.lastLine))
			interp.SetField(L, result, "what", lua.LString(info.what))
		case 'l':
			interp.SetField(L, result, "currentline", lua.LNumber(info.line))
		case 'u':
			interp.SetField(L, result, "nups", lua.LNumber(info.upvalues))
		case 'n':
			if info.name != "" || at.Function == nil {
				interp.SetField(L, result, "name", lua.LString(info.name))
			}
			interp.SetField(L, result, "namewhat", lua.LString(info.nameKind))
		case 'L':
			if at.Function != nil && interp.ProtoOf(at.Function) != nil {
				interp.SetField(L, result, "activelines", activeLines(L, interp.ProtoOf(at.Function)))
			}
		case 'f':
			if at.Function != nil {
				interp.SetField(L, result, "func", at.Function)
			}
		default:
			L.Push(lua.LNil) // as the engine's own tests require, though Lua raises an error
			return 1
		}
	}
	L.Push(result)
	return 1
}

func activeLines(L *lua.LState, proto *interp.Proto) *lua.LTable {
	lines := interp.NewTable(L, 0, 0)
	for line := range proto.Lines() {
		interp.SetItem(L, lines, line, lua.LTrue)
	}
	return lines
}

// localArguments reads the arguments that getlocal and setlocal share, and gives the position of the next one.
func localArguments(L *lua.LState) (at interp.Frame, number, next int) {
	thread, first := threadArgument(L)
	at, ok := levelAt(thread, stdlib.Integer(L, first))
	if !ok {
		stdlib.Refuse(L, first, "level out of range")
	}
	return at, stdlib.Integer(L, first+1), first + 2
}

func getLocal(L *lua.LState) int {
	at, number, _ := localArguments(L)
	name, value := at.Local(number)
	if name == "" {
		L.Push(lua.LNil)
		return 1
	}
	interp.PushString(L, name)
	L.Push(value)
	return 2
}

func setLocal(L *lua.LState) int {
	at, number, next := localArguments(L)
	switch name, ok := at.SetLocal(number, stdlib.Any(L, next)); {
	case !ok:
		stdlib.Refuse(L, next, name+" must keep its type")
	case name == "":
		L.Push(lua.LNil)
	default:
		interp.PushString(L, name)
	}
	return 1
}

// A long traceback shows the levels below firstLevels, and the last lastLevels, as Lua's does.
const firstLevels, lastLevels = 12, 10

func traceback(L *lua.LState) int {
	thread, first := threadArgument(L)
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
			if depth := depthOf(thread); depth > number+lastLevels+1 {
				text.WriteString("\n\t...")
				number = depth - lastLevels
			}
		}
		at, ok := levelAt(thread, number)
		if !ok {
			break
		}
		text.WriteString("\n\t" + describeLevel(at).tracebackLine())
	}
	L.Push(lua.LString(text.String()))
	return 1
}

// depthOf counts the levels that levelAt finds.
func depthOf(thread *lua.LState) (depth int) {
	for frame := range interp.Frames(thread) {
		depth += 1 + frame.TailCalls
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
	case info.what != "Lua":
		return position + " ?"
	}
	return fmt.Sprintf("%s in function <%s:%d>", position, info.shortSource, info.firstLine)
}
