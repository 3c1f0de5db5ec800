package luavm

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/runtime/script"
)

// export is a function that the host can call.
type export struct {
	function *lua.LFunction
	// self is the table to pass first to a function that was defined as M:name, and otherwise nil.
	self *lua.LTable
}

// remember records as exports the functions of the table that a script has returned, and those that it inherits through
// __index.
func (m *machine) remember(returned *lua.LTable) {
	const maxIndexChain = 100
	taken := map[lua.LValue]bool{}
	for link, owner := 0, returned; owner != nil && link < maxIndexChain; link++ {
		for key, value := range interp.Pairs(owner) {
			if function, ok := value.(*lua.LFunction); ok && key.Type() == lua.LTString && !taken[key] {
				found := export{function: function}
				if proto := interp.ProtoOf(function); proto != nil && proto.IsMethod() {
					found.self = returned
				}
				m.exports[key.String()] = found
			}
			taken[key] = true
		}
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
		found = interp.Field(table, name)
		if found != lua.LNil {
			continue
		}
		if spelling, ok := bridge.Respelled(name, stringKeys(table)); ok {
			found = interp.Field(table, spelling)
		}
	}
	return found
}

func stringKeys(table *lua.LTable) (keys []string) {
	for key := range interp.Pairs(table) {
		if name, ok := key.(lua.LString); ok {
			keys = append(keys, string(name))
		}
	}
	return keys
}

// checkPluginGlobals refuses a plugin with a global function that was probably meant as a hook, since a hook is
// called only if the plugin returns it. chunk is the plugin's own file.
func (m *machine) checkPluginGlobals(chunk *lua.LFunction) error {
	instance := bridge.Of(m.Instance())
	if instance.Plugin == nil {
		return nil
	}
	isUnreachable := len(m.exports) == 0 && !instance.Callbacks
	globals := m.state.G.Global
	for _, name := range stringKeys(globals) {
		function, ok := interp.Field(globals, name).(*lua.LFunction)
		if !ok || function.IsG {
			continue
		}
		spellings := []string{name, bridge.OtherSpelling(name)}
		isExported := slices.ContainsFunc(spellings, func(name string) bool { return m.exports[name].function != nil })
		isHook := slices.ContainsFunc(spellings, func(name string) bool {
			return slices.Contains(instance.Plugin.Hooks, name)
		})
		isOwn := function.Proto.SourceName == chunk.Proto.SourceName
		if isExported || !isHook && (!isUnreachable || !isOwn) {
			continue
		}
		failure := script.AsError(fault.New(fault.Name, "the global function %s would never be called; to make it a hook, "+
			"end the plugin with return {%s = %[2]s}, or else make it local", fault.Quote(name), fault.Printable(name)))
		if isOwn {
			failure.File, failure.Line = m.entryName, function.Proto.LineDefined
		}
		return failure
	}
	return nil
}
