package luavm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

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
		function, ok := globals.RawGetString(name).(*lua.LFunction)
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
