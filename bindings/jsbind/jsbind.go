// Package jsbind puts declared modules into a goja runtime of your own.
package jsbind

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/adapter"
)

// Install makes the modules available to the global require, as "sennit/NAME" and
// as fields of "sennit". Each is built when first required. Any other name goes to
// the require that vm already has, so enable that one first.
func Install(vm *goja.Runtime, mods ...bindings.Module) (*bindings.Instance, error) {
	b, err := adapter.New(vm, mods...)
	if err != nil {
		return nil, err
	}
	hosts := vm.Get("require")
	hostsRequire, hasRequire := goja.AssertFunction(hosts)
	require := b.Native("require", func(call goja.FunctionCall) goja.Value {
		name := call.Argument(0).String()
		if module := b.Require(name); module != nil {
			return module
		}
		if !hasRequire {
			b.Throw(bridge.Unknown("module", name, b.Names()))
		}
		module, err := hostsRequire(call.This, call.Arguments...)
		if err != nil {
			panic(err)
		}
		return module
	})
	if hasRequire {
		// This keeps properties such as require.resolve within reach.
		if err := require.SetPrototype(hosts.ToObject(vm)); err != nil {
			return nil, err
		}
	}
	return b.Instance(), vm.Set("require", require)
}

// Binding joins modules and Go values to one goja runtime. It is for a host with a require of its own; others need only
// [Install].
type Binding interface {
	// Instance returns the modules' state. Close it before you drop the runtime.
	Instance() *bindings.Instance
	// Names returns the names that Require accepts.
	Names() []string
	// Require returns the object for "sennit" or "sennit/NAME", or nil for any other name.
	Require(name string) *goja.Object
	// ToJS converts a Go value, as script.Config.Globals describes. A function's errors give its name.
	ToJS(name string, x any) (goja.Value, error)
	// FromJS fills what target points to, as script.Call describes. Its errors call the value by name. Getters run,
	// so call it where a script's exception may panic.
	FromJS(name string, value goja.Value, target any) error
	// Throw throws err in the script, as an Error with its code, message and position. It does not return.
	Throw(err error)
}

// New binds the modules to vm, and changes nothing in it. It fails if the program was built with a version of goja
// whose private fields have changed.
func New(vm *goja.Runtime, mods ...bindings.Module) (Binding, error) {
	b, err := adapter.New(vm, mods...)
	if err != nil {
		return nil, err
	}
	return b, nil
}

// Cause returns the Go error that a thrown value stands for, or nil if the script made the value.
func Cause(thrown goja.Value) error { return adapter.Cause(thrown) }
