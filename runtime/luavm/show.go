package luavm

import (
	"context"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/script"
)

func (m *machine) Show(ctx context.Context, entry script.Entry) (shown string, err error) {
	var change rewrite
	if entry.Prompt {
		change = m.sharingLocals(entry.Source)
	}
	compiled, failure := m.engine.compileEntry(entry.Name, entry.Source, change)
	if failure != nil {
		return "", failure
	} else if entry.CheckOnly {
		return "", nil
	}
	function := m.load(compiled)
	if entry.Prompt {
		function = m.withLocals(compiled.proto)
	}
	L := m.state
	show := L.NewFunction(func(L *lua.LState) int {
		L.Call(0, lua.MultRet)
		texts := make([]string, L.GetTop())
		for i := range texts {
			if text, ok := L.Get(i + 1).(lua.LString); ok && !entry.Prompt {
				texts[i] = string(text)
			} else {
				texts[i] = (&inspector{thread: L, binding: m.binding, cut: entry.Prompt}).inspect(L.Get(i + 1))
			}
		}
		if entry.Prompt && len(texts) > 0 {
			L.G.Global.RawSetString("_", L.Get(1))
		}
		shown = strings.Join(texts, "\t")
		return 0
	})
	err = m.Guard(ctx, func(context.Context) error { return m.protect(show, function) })
	return shown, err
}
