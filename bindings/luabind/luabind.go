// Package luabind puts declared modules into a gopher-lua state of your own.
package luabind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/adapter"
)

// Preload makes the modules available to L's require, as "sennit.NAME" and as
// fields of "sennit". Each is built when first required. Close the instance before L.
func Preload(L *lua.LState, mods ...bindings.Module) (*bindings.Instance, error) {
	b, err := adapter.New(L, mods...)
	if err != nil {
		return nil, err
	}
	var preload *lua.LTable
	if library, ok := L.GetGlobal(lua.LoadLibName).(*lua.LTable); ok {
		preload, _ = library.RawGetString("preload").(*lua.LTable)
	}
	if preload == nil {
		return nil, fault.New(fault.Argument, "the Lua state has no package library; call lua.OpenPackage first")
	}
	for _, name := range b.Names() {
		if preload.RawGetString(name) != lua.LNil {
			return nil, fault.New(fault.Argument, "%s is already preloaded; pass all the modules in one call", fault.Quote(name))
		}
		preload.RawSetString(name, b.Loader(L, name))
	}
	return b.Instance(), nil
}

// Binding joins modules and Go values to one Lua state. It is for a host with a require of its own; others need only
// [Preload]. Its methods take the running thread, which is the state itself or one of its coroutines.
type Binding interface {
	// Instance returns the modules' state. Close it before the Lua state.
	Instance() *bindings.Instance
	// Names lists the names that Require knows.
	Names() []string
	// Require returns the table for "sennit" or "sennit.NAME", or nil for any other name.
	Require(L *lua.LState, name string) lua.LValue
	// ToLua converts a Go value, as script.Config.Globals describes. A function's errors give its name.
	ToLua(L *lua.LState, name string, x any) (lua.LValue, error)
	// FromLua fills what target points to, as script.Call describes. Its errors call the value by name.
	FromLua(L *lua.LState, name string, value lua.LValue, target any) error
	// Raise raises err in the script, as a table with its code, message and position. It does not return.
	Raise(L *lua.LState, err error)
}

// New binds the modules to L, and changes nothing in it. It fails if the program was built with a version of
// gopher-lua whose private fields have changed.
func New(L *lua.LState, mods ...bindings.Module) (Binding, error) {
	b, err := adapter.New(L, mods...)
	if err != nil {
		return nil, err
	}
	return b, nil
}

// Cause returns the Go error that a raised value stands for, or nil if the script made the value.
func Cause(raised lua.LValue) error { return adapter.Cause(raised) }
