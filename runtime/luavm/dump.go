package luavm

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
	"github.com/sennit/sennit/internal/lua/syntax"
)

// A dump holds a function's source, so loading one lets in no forged instructions. It begins with the header of a Lua
// 5.1 dump for a 64-bit machine, from which libraries learn the type of numbers: luaU_header in
// https://www.lua.org/source/5.1/lundump.c.html
//
// Then come a line of four numbers, the chunk's full name, and the source. The numbers are the length of each of those
// two, the line on which the source begins, and 1 if it returns the function or 0 if it is the function.
const dumpHeader = "\x1bLuaQ\x00\x01\x04\x08\x04\x08\x00"

// dump is string.dump.
func (m *machine) dump(L *lua.LState) int {
	proto := interp.ProtoOf(stdlib.Function(L, 1))
	if proto == nil || proto.Source.IsForeign {
		stdlib.Raise(L, "unable to dump given function")
	}
	text, line, isInner := proto.Source.Text, 1, 0
	if proto.Number > 0 {
		text, line = syntax.FunctionText(text, proto.Number)
		if proto.ImpliesSelf && proto.Parameters == 1 && !proto.IsVararg {
			text = "(self" + text[1:]
		} else if proto.ImpliesSelf {
			text = "(self," + text[1:]
		}
		text, isInner = "return function"+text, 1
		if len(proto.DbgUpvalues) > 0 {
			text = "local " + strings.Join(proto.DbgUpvalues, ",") + " " + text
		}
	}
	name := proto.Source.FullName
	m.reserve(L, len(name)+len(text))
	interp.PushString(L, fmt.Sprintf("%s%d %d %d %d\n%s%s", dumpHeader, len(name), len(text), line, isInner, name, text))
	return 1
}

// undump returns nil if the text is not a dump of ours.
func (e *engine) undump(dumped string) *interp.Proto {
	var nameLength, textLength, line, isInner int
	numbers, rest, _ := strings.Cut(strings.TrimPrefix(dumped, dumpHeader), "\n")
	if _, err := fmt.Sscanf(numbers, "%d %d %d %d", &nameLength, &textLength, &line, &isInner); err != nil ||
		nameLength < 0 || nameLength > len(rest) || textLength != len(rest)-nameLength || line < 1 || line > e.maxSource {
		return nil
	}
	compiled, failure := e.compileWith(rest[:nameLength], strings.Repeat("\n", line-1)+rest[nameLength:], nil)
	if failure != nil {
		return nil
	} else if isInner == 0 {
		return compiled.proto
	}
	return compiled.proto.FirstChild()
}
