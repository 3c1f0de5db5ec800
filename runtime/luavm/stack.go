package luavm

import (
	"fmt"
	"iter"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/luavm/internal/luaarg"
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

// mostLevels bounds a walk of the stack, in which each tail call counts as a level.
const mostLevels = 1000

// levels walks the stack from the running function, on through the threads of protected calls.
func (m *machine) levels(L *lua.LState) iter.Seq[call] {
	return func(yield func(call) bool) {
		for thread := L; thread != nil; {
			caller := m.callerOf(thread)
			for level := range mostLevels {
				info, ok := thread.GetStack(level)
				if _, more := thread.GetStack(level + 1); !ok || !more && caller != nil {
					break // a guard's last level is its entry, which scripts must not count
				}
				if _, err := thread.GetInfo("Sln", info, lua.LNil); err != nil || !yield(call{info.Name, info.Source, max(info.CurrentLine, 0)}) {
					return
				}
			}
			thread = caller
		}
	}
}

func (m *machine) callerOf(thread *lua.LState) *lua.LState {
	for _, g := range m.guards[:m.guarded] {
		if g.thread == thread {
			return g.caller
		}
	}
	return nil
}

// scriptCalls lists the script's functions on the stack, from a level on.
func (m *machine) scriptCalls(L *lua.LState, from int) (calls []call) {
	for call := range m.levels(L) {
		if from--; from < 0 && call.line > 0 {
			calls = append(calls, call)
		}
	}
	return calls
}

// where gives the "file:line: " of a level, or nothing.
func (m *machine) where(L *lua.LState, level int) string {
	for call := range m.levels(L) {
		if level--; level < 0 && call.line > 0 {
			return fmt.Sprintf("%s:%d: ", call.file, call.line)
		} else if level < 0 {
			break
		}
	}
	return ""
}

// raise is Lua's error. The engine's own blames the wrong level.
func (m *machine) raise(L *lua.LState) int {
	value, level := L.Get(1), L.OptInt(2, 1)
	if lua.LVCanConvToString(value) && level > 0 {
		value = lua.LString(m.where(L, level) + plainText(value))
	}
	L.Error(value, 0)
	return 0
}

// checkLevels makes getfenv and setfenv refuse a level past the stack, by which a file can tell that it is the main one.
func (m *machine) checkLevels(globals *lua.LTable) {
	for _, name := range []string{"getfenv", "setfenv"} {
		function := globals.RawGetString(name).(*lua.LFunction)
		stock := function.GFunction
		function.GFunction = func(L *lua.LState) int {
			level, _ := L.Get(1).(lua.LNumber)
			for range m.levels(L) {
				if level--; level < 0 {
					return stock(L)
				}
			}
			luaarg.Refuse(L, 1, "invalid level")
			return 0
		}
	}
}

func (m *machine) repairDebug(library *lua.LTable) {
	stockInfo := library.RawGetString("getinfo").(*lua.LFunction).GFunction
	// The engine keeps one name for a chunk, and we give it the one for messages.
	getInfo := func(L *lua.LState) int {
		count := stockInfo(L)
		if info, ok := L.Get(-1).(*lua.LTable); ok && count == 1 {
			switch what := info.RawGetString("what").String(); {
			case what == "G":
				info.RawSetString("what", lua.LString("C"))
			case what == "Lua" && info.RawGetString("linedefined") == lua.LNumber(0):
				info.RawSetString("what", lua.LString("main"))
			}
			name := info.RawGetString("source").String()
			info.RawSetString("short_src", lua.LString(name))
			if given, ok := strings.CutPrefix(name, `[string "`); ok {
				info.RawSetString("source", lua.LString(strings.TrimSuffix(given, `"]`)))
			} else if m.listings.text(name) != "" {
				info.RawSetString("source", lua.LString("@"+name))
			}
		}
		return count
	}
	m.state.SetFuncs(library, map[string]lua.LGFunction{
		"traceback": m.traceback, "getinfo": getInfo, "getmetatable": rawMetatable, "setmetatable": setRawMetatable,
	})
}

// traceback is debug.traceback, which must see through protected calls.
func (m *machine) traceback(L *lua.LState) int {
	thread, first, level := L, 1, 1
	if given, ok := L.Get(1).(*lua.LState); ok {
		thread, first, level = given, 2, 0
	}
	text := ""
	if message := L.Get(first); lua.LVCanConvToString(message) {
		text = message.String() + "\n"
	} else if L.GetTop() >= first {
		L.Push(message)
		return 1
	}
	var lines []string
	for _, call := range m.scriptCalls(thread, L.OptInt(first+1, level)) {
		lines = append(lines, fmt.Sprintf("%s:%d: in function '%s'", call.file, call.line, call.name))
	}
	L.Push(lua.LString(text + strings.Join(append([]string{"stack traceback:"}, source.Shorten(lines)...), "\n\t")))
	return 1
}
