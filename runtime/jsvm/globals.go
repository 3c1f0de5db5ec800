package jsvm

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/codec"
	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/resolve"
)

// global is a global that is made when a script first reads it.
type global struct {
	name string
	make func(m *machine) goja.Value
}

func function(name string, body func(*machine, goja.FunctionCall) goja.Value) global {
	return global{name, func(m *machine) goja.Value {
		return m.binding.Native(name, func(call goja.FunctionCall) goja.Value { return body(m, call) })
	}}
}

var globals = []global{
	{"console", func(m *machine) goja.Value {
		console := inspect.NewConsole(m.vm, m.binding, consoleOutput{m, &m.stdout, m.output(m.config.Stdout)},
			consoleOutput{m, &m.stderr, m.output(m.config.Stderr)})
		if m.library != nil { // loading Node's module puts the class in this getter's place
			class := m.binding.Native("Console", func(goja.FunctionCall) goja.Value {
				return m.library.Require("console").ToObject(m.vm).Get("Console")
			})
			realm.Must(console.ToObject(m.vm).DefineAccessorProperty("Console", class, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
		}
		return console
	}},
	{"TextEncoder", func(m *machine) goja.Value { return codec.TextEncoder(m.vm, m.binding) }},
	{"TextDecoder", func(m *machine) goja.Value { return codec.TextDecoder(m.vm, m.binding) }},
	{"require", func(m *machine) goja.Value { return m.newRequire(m.entryLocation(evalName), nil) }},
	{"global", func(m *machine) goja.Value { return m.vm.GlobalObject() }},
	{"process", (*machine).newProcess},
	weakClass("WeakRef", weakRefMaker),
	weakClass("FinalizationRegistry", registryMaker),
	function("setTimeout", (*machine).setTimeout),
	function("setInterval", (*machine).setInterval),
	function("setImmediate", (*machine).setImmediate),
	function("clearTimeout", (*machine).clearTimer),
	function("clearInterval", (*machine).clearTimer),
	function("clearImmediate", (*machine).clearTimer),
	function("queueMicrotask", (*machine).queueMicrotask),
	{resolve.AsyncGeneratorsName, (*machine).newAsyncGenerators},
	function(scopeHook, (*machine).takeScope),
	function(rewriteHook, (*machine).rewriteCaller),
}

// lazyGlobals is the prototype of the global object, so it is asked for each name that the global object lacks. It
// makes the global and defines it there. A new VM thus pays for one object, however many globals there are.
type lazyGlobals struct{ *machine }

func (l lazyGlobals) index(name string) int {
	return slices.IndexFunc(globals, func(g global) bool { return g.name == name })
}

func (l lazyGlobals) Get(name string) goja.Value {
	switch {
	case l.made[name] != nil:
	case l.index(name) >= 0:
		l.Set(name, l.intrinsic(name))
	case l.Has(name):
		l.Set(name, l.library.Global(name))
	}
	return l.made[name]
}

// intrinsic returns one of the machine's own globals, even if a script has replaced it.
func (m *machine) intrinsic(name string) goja.Value {
	if m.intrinsics[name] == nil {
		if m.intrinsics == nil {
			m.intrinsics = map[string]goja.Value{}
		}
		m.intrinsics[name] = globals[lazyGlobals{m}.index(name)].make(m)
		if name == "process" && m.library != nil {
			m.library.ExtendProcess(m.intrinsics[name].(*goja.Object))
		}
	}
	return m.intrinsics[name]
}

func (m *machine) startLibrary() {
	if m.engine.StartLibrary != nil {
		m.library = m.engine.StartLibrary(&realm.Machine{
			VM: m.vm, Binding: m.binding, Config: &m.config, Intrinsic: m.intrinsic, RequireFrom: m.requireFrom,
			HasEvents: m.hasEvents, AsyncContext: &m.asyncContext, OnIdle: m.setOnIdle, Filename: m.filenameOf,
			Owe: m.owe, TakeOwed: m.takeOwed,
		})
		m.guard.Locales.Library = m.library
	}
}

func (l lazyGlobals) Set(name string, value goja.Value) bool {
	if l.made == nil {
		l.made = map[string]goja.Value{}
	}
	l.made[name] = value
	// If the global object is frozen, the value is still found here.
	_ = l.vm.GlobalObject().DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	return true
}

func (l lazyGlobals) Has(name string) bool {
	return l.index(name) >= 0 || l.library != nil && l.library.HasGlobal(name)
}

func (lazyGlobals) Delete(string) bool { return false }
func (lazyGlobals) Keys() []string     { return nil }

func (m *machine) defineGlobals() {
	m.prepareBuiltins()
	realm.Must(m.vm.GlobalObject().SetPrototype(m.vm.NewDynamicObject(lazyGlobals{m})))
	if !m.config.ModuleGlobals {
		return
	}
	for _, name := range m.binding.Names() {
		if _, short, ok := strings.Cut(name, "/"); ok {
			realm.Must(m.vm.Set(short, m.binding.Require(name)))
		}
	}
}
