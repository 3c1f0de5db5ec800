// Package adapter puts declared modules into a goja runtime. It implements package bridge's Frame, through which
// declared functions read their arguments and make their results.
//
// The files are:
//
//   - adapter.go has Binding, and builds each module's object.
//   - frame.go reads JavaScript values, and values.go makes them.
//   - function.go calls Go functions, errors.go throws their errors, and object.go shows Go objects as handles.
//   - record.go has rows, whose fields are made when they are read. key_order.go remembers the order of a map's keys.
//   - loans.go has the arguments of a call, whose large fields are made when they are read.
//   - views.go passes a script's writes to a map or slice on to the struct that it was read from.
package adapter

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
	"github.com/sennit/sennit/internal/js/private"
)

const rootName = "sennit"

// dialect tells package bridge how JavaScript spells names and values, in scripts and in messages.
var dialect = bridge.Dialect{CamelCase: true, UTF16: true, BigInts: true, Promises: true, Nil: "undefined",
	MethodCall: "."}

// Binding joins modules and Go values to one goja runtime.
type Binding struct {
	// Await, if set, is given what a script's callback returns, and can wait for a promise.
	Await func(goja.Value) (goja.Value, error)

	vm       *goja.Runtime
	instance *bridge.Instance
	modules  []*bridge.Module
	frame    frame
	maker    private.Maker
	handles  bridge.WeakValues[bridge.Identity, goja.Object]
	watchers bridge.WeakValues[uintptr, watcher]
	// plainKeys are those of a recent map that needed no care. The next record of a stream has the same ones.
	plainKeys []string

	// These are filled on first use, to keep a new VM cheap.
	built        map[string]*goja.Object
	prototypes   map[*bridge.Class]*goja.Object
	movers       map[string]*goja.Object
	fieldValues  []bridge.Value
	keyOrders    keyOrders
	constructors [builtinCount]goja.Value
	samples      [builtinCount]*goja.Object // of typed arrays, for the next ones to be modelled on
}

// New binds the modules to vm, and changes nothing in it. It fails if the program was built with a version of goja
// whose private fields have changed.
func New(vm *goja.Runtime, mods ...bindings.Module) (*Binding, error) {
	if err := private.Check(); err != nil {
		return nil, err
	}
	modules, err := bridge.Unwrap(mods)
	if err != nil {
		return nil, err
	}
	b := &Binding{vm: vm, instance: bridge.NewInstance(&dialect), modules: modules, maker: private.NewMaker(vm)}
	b.frame.Binding = b
	return b, nil
}

// Instance returns the modules' state.
func (b *Binding) Instance() *bindings.Instance { return (*bindings.Instance)(&b.instance.Public) }

// Names returns the names that Require accepts.
func (b *Binding) Names() []string {
	names := []string{rootName}
	for _, module := range b.modules {
		names = append(names, rootName+"/"+module.Name)
	}
	return names
}

// Require returns the object for "sennit" or "sennit/NAME", or nil for any other name.
func (b *Binding) Require(name string) *goja.Object {
	if object := b.built[name]; object != nil {
		return object
	}
	var object *goja.Object
	if name == rootName {
		object = b.vm.NewObject()
		for _, module := range b.modules {
			define(object, module.Name, b.Require(rootName+"/"+module.Name))
		}
	} else if short, ok := strings.CutPrefix(name, rootName+"/"); ok {
		object = b.build(short)
	}
	if object != nil {
		if b.built == nil {
			b.built = map[string]*goja.Object{}
		}
		b.built[name] = object
	}
	return object
}

func (b *Binding) build(name string) *goja.Object {
	for _, module := range b.modules {
		if module.Name != name {
			continue
		}
		object := b.vm.NewObject()
		for _, function := range module.Functions {
			define(object, function.Name.Camel, b.function(function))
		}
		for _, constant := range module.Constants {
			value, err := constant.Make(&b.frame)
			if err != nil {
				b.Throw(err)
			}
			define(object, constant.Name.Camel, value.(goja.Value))
		}
		return object
	}
	return nil
}

// ToJS converts a Go value, as script.Config.Globals describes. A function's errors give its name.
func (b *Binding) ToJS(name string, x any) (goja.Value, error) {
	value, err := hostvalue.WriteNamed(&b.frame, name, x)
	if err != nil {
		return nil, bridge.Within(err, name)
	}
	return value.(goja.Value), nil
}

// FromJS fills what target points to, as script.Call describes. Its errors call the value by name. Getters run, so call
// it where a script's exception may panic.
func (b *Binding) FromJS(name string, value goja.Value, target any) error {
	return bridge.Within(hostvalue.Read(&b.frame, value, target), name)
}

// Native makes a function that has the given name. goja would name it after its Go symbol, which would show in stack
// traces.
func (b *Binding) Native(name string, body func(goja.FunctionCall) goja.Value) *goja.Object {
	function := b.vm.ToValue(body).(*goja.Object)
	must(function.DefineDataProperty("name", b.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return function
}

// define adds an own property. Unlike Set, it treats "__proto__" as any other name.
func define(object *goja.Object, name string, value goja.Value) {
	must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

// must throws err in the script if it is not nil, as goja expects of native code.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
