package plugins

import (
	"maps"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/describe"
	"github.com/sennit/sennit/internal/hostvalue"
	"github.com/sennit/sennit/internal/store"
	"github.com/sennit/sennit/runtime/script"
)

// WriteTypes puts editor types for a plugin's author in dir: sennit.d.ts for TypeScript and JavaScript,
// and stubs for LuaLS. They cover the modules, the globals, the hooks and the structs of both. Keep dir
// apart from the plugins, or give it a name that starts with a dot.
//
// The type Host.Hooks gives a hook its argument and result:
//
//	export const onEvent: Host.Hooks["onEvent"] = (event) => event;    // TypeScript
//
//	/** @type {Host.Hooks["onEvent"]} */                               // JavaScript
//	exports.onEvent = (event) => event;
//
//	---@type Host.Hooks                                                -- Lua
//	local hooks = { on_event = function(event) return event end }
//	return hooks
//
// A struct Event is Host.Event as a script gets it, and Host.EventInput as a script gives it, where any
// field may be left out. A hook with one type for its argument and result may also return false, as in a
// chain. A global or a hook's argument is taken not to be nil.
//
// Configure is not called. For a global that it sets, put a zero value of the same name in Script.Globals.
func WriteTypes(dir string, c Config) error {
	if err := writeTypes(dir, c); err != nil {
		return script.AsError(err)
	}
	return nil
}

func writeTypes(dir string, c Config) error {
	modules, err := bridge.Unwrap(c.Script.Modules)
	if err != nil {
		return err
	}
	hasOwnStore := slices.ContainsFunc(modules, func(module *bridge.Module) bool { return module.Name == store.Name })
	if kept := c.newStore(""); kept != nil && !hasOwnStore {
		modules = append(modules, bridge.ModuleRef(store.Direct(kept).Module()).Module())
	}
	host, err := describeHost(c, modules)
	if err != nil {
		return err
	}
	if err := describe.WriteStubs(dir, modules, host); err != nil {
		return fault.New(fault.IO, "cannot write the types: %v", err).Because(err)
	}
	return nil
}

// describeHost takes the hooks first, so that their structs keep their names if others have the same.
func describeHost(c Config, modules []*bridge.Module) (*describe.Host, error) {
	var host describe.Host
	var shapes hostvalue.Shapes
	for _, declared := range c.Hooks {
		if declared == nil {
			return nil, fault.New(fault.Argument, "Config.Hooks holds nil; make each hook with NewHook")
		}
		hook := declared.declaration()
		name := hookSpellings(hook.name)
		if slices.ContainsFunc(host.Hooks, func(earlier bridge.Field) bool { return earlier.Name == name }) {
			return nil, fault.New(fault.Argument, "two hooks are named %s; rename one", fault.Quote(hook.name))
		}
		shape, err := shapes.Hook(hook.name, hook.in, hook.out)
		if err != nil {
			return nil, err
		}
		host.Hooks = append(host.Hooks, bridge.Field{Name: name, Doc: hook.doc, Shape: shape, Optional: true})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Script.Globals)) {
		shape, err := shapes.Global(name, c.Script.Globals[name])
		if err != nil {
			return nil, err
		}
		host.Globals = append(host.Globals, bridge.Field{Name: bridge.Name{Snake: name, Camel: name}, Shape: shape})
	}
	for _, module := range modules {
		if _, replaced := c.Script.Globals[module.Name]; c.Script.ModuleGlobals && !replaced {
			host.ModuleGlobals = append(host.ModuleGlobals, module.Name)
		}
	}
	return &host, nil
}

// hookSpellings gives each language its usual spelling of a hook, if a call would find the hook under it.
func hookSpellings(name string) bridge.Name {
	other := bridge.OtherSpelling(name)
	switch {
	case bridge.OtherSpelling(other) != name:
		return bridge.Name{Snake: name, Camel: name}
	case strings.Count(other, "_") > strings.Count(name, "_"):
		return bridge.Name{Snake: other, Camel: name}
	}
	return bridge.Name{Snake: name, Camel: other}
}
