package luavm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// export is a function that the host can call.
type export struct {
	function *lua.LFunction
	// self is set for one written as M:name, whose arguments would otherwise all be off by one.
	self *lua.LTable
}

// remember takes the functions of the table that a script has returned, and those that it inherits.
func (m *machine) remember(returned *lua.LTable) {
	const maxIndexChain = 100
	taken := map[lua.LValue]bool{}
	for link, owner := 0, returned; owner != nil && link < maxIndexChain; link++ {
		owner.ForEach(func(key, value lua.LValue) {
			if function, ok := value.(*lua.LFunction); ok && key.Type() == lua.LTString && !taken[key] {
				found := export{function: function}
				if !function.IsG && function.Proto.NumParameters > 0 && function.Proto.DbgLocals[0].Name == "self" {
					found.self = returned
				}
				m.exports[key.String()] = found
			}
			taken[key] = true
		})
		owner, _ = interp.MetaField(m.state, owner, "__index").(*lua.LTable)
	}
}

// find looks among the exports, then the globals, where a name may have dots.
func (m *machine) find(name string) export {
	if found, ok := m.exports[name]; ok {
		return found
	}
	if spelling, ok := bridge.Respelled(name, m.Exports()); ok {
		return m.exports[spelling]
	}
	function, _ := m.lookUp(name).(*lua.LFunction)
	return export{function: function}
}

func (m *machine) lookUp(path string) lua.LValue {
	var found lua.LValue = m.state.G.Global
	for name := range strings.SplitSeq(path, ".") {
		table, ok := found.(*lua.LTable)
		if !ok {
			return lua.LNil
		}
		found = table.RawGetString(name)
		if found != lua.LNil {
			continue
		}
		if spelling, ok := bridge.Respelled(name, stringKeys(table)); ok {
			found = table.RawGetString(spelling)
		}
	}
	return found
}

func stringKeys(table *lua.LTable) (keys []string) {
	for key, _ := table.Next(lua.LNil); key != lua.LNil; key, _ = table.Next(key) {
		if name, ok := key.(lua.LString); ok {
			keys = append(keys, string(name))
		}
	}
	return keys
}
