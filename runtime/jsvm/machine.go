package jsvm

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/jsbind"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/script"
)

type machine struct {
	engine  *engine
	config  script.Config
	vm      *goja.Runtime
	binding *jsbind.Binding
	exports map[string]export
	// texts holds the source of each script by name, to show the line of an error.
	texts map[string]string

	stop    func()
	stopped chan struct{}
	// exit is set once the script has asked to exit.
	exit *script.Error
}

type export struct {
	call goja.Callable
	this goja.Value
}

func (e *engine) Start(c script.Config) (script.Machine, error) {
	vm := goja.New()
	vm.SetMaxCallStackSize(c.MaxDepth)
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	binding, err := jsbind.New(vm, c.Modules...)
	if err != nil {
		return nil, err
	}
	m := &machine{
		engine: e, config: c, vm: vm, binding: binding, stopped: make(chan struct{}, 1),
		exports: map[string]export{}, texts: map[string]string{},
	}
	m.stop = func() {
		vm.Interrupt(nil)
		m.stopped <- struct{}{}
	}
	m.defineGlobals()
	for _, name := range slices.Sorted(maps.Keys(c.Globals)) {
		value, err := binding.ToJS(name, c.Globals[name])
		if err == nil {
			err = vm.Set(name, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *machine) Instance() *bindings.Instance { return m.binding.Instance() }
func (m *machine) Complete() error              { return m.Instance().Complete() }
func (m *machine) Close() error                 { return m.Instance().Close() }
func (m *machine) Exports() []string            { return slices.Sorted(maps.Keys(m.exports)) }

// Guard keeps the deadline armed while an error is worded, as that can run script code too.
func (m *machine) Guard(ctx context.Context, work func(context.Context) error) error {
	disarm := context.AfterFunc(ctx, m.stop)
	err := m.try(func() error { return work(ctx) })
	if err != nil {
		err = m.failure(ctx, err)
	}
	if !disarm() {
		<-m.stopped // or the interrupt could land on the next call
	}
	m.vm.ClearInterrupt()
	if m.exit != nil {
		err, m.exit = m.exit, nil
	}
	return err
}

func (m *machine) run(compiled *code) (goja.Value, error) {
	m.texts[compiled.name] = compiled.text
	return m.vm.RunProgram(compiled.program)
}

func (m *machine) Run(ctx context.Context, c script.Code) error {
	compiled, ok := c.(*code)
	if !ok {
		return fault.New(fault.Argument, "%s was compiled by another engine", fault.Quote(c.Name()))
	}
	return m.Guard(ctx, func(context.Context) error {
		module, exports := m.vm.NewObject(), m.vm.NewObject()
		must(module.Set("exports", exports))
		must(m.vm.Set("module", module))
		must(m.vm.Set("exports", exports))
		if _, err := m.run(compiled); err != nil {
			return err
		}
		if exported, ok := module.Get("exports").(*goja.Object); ok {
			for _, name := range exported.Keys() {
				if call, ok := goja.AssertFunction(exported.Get(name)); ok {
					m.exports[name] = export{call, exported}
				}
			}
		}
		return nil
	})
}

// compileEntry reads {a: 1} as an object, where the language would see a block.
func (m *machine) compileEntry(name, text string) (*code, *script.Error) {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		if compiled, err := m.engine.compile(name, "("+text+")"); err == nil {
			return compiled, nil
		}
	}
	return m.engine.compile(name, text)
}

func (m *machine) Eval(ctx context.Context, text string, result any) error {
	compiled, err := m.compileEntry("eval", text)
	if err != nil {
		return err
	}
	return m.Guard(ctx, func(context.Context) error {
		value, err := m.run(compiled)
		if err != nil {
			return err
		}
		return m.binding.FromJS("the result", value, result)
	})
}

func (m *machine) Show(ctx context.Context, entry script.Entry) (shown string, err error) {
	compiled, failure := m.compileEntry(entry.Name, entry.Source)
	if failure != nil {
		return "", failure
	}
	err = m.Guard(ctx, func(context.Context) error {
		value, err := m.run(compiled)
		if err != nil || entry.Prompt && goja.IsUndefined(value) {
			return err
		}
		shown = m.format(value, entry.Prompt)
		if entry.Prompt {
			return m.vm.GlobalObject().Set("_", value)
		}
		return nil
	})
	return shown, err
}

func (m *machine) Call(ctx context.Context, name string, args []any, result any) error {
	return m.Guard(ctx, func(context.Context) error {
		function, ok := m.find(name)
		if !ok {
			return source.NoFunction(name, append(m.Exports(), m.vm.GlobalObject().Keys()...))
		}
		values := make([]goja.Value, len(args))
		for i, arg := range args {
			var err error
			if values[i], err = m.binding.ToJS("an argument", arg); err != nil {
				return err
			}
		}
		value, err := function.call(function.this, values...)
		if err != nil {
			return err
		}
		return m.binding.FromJS("the result", value, result)
	})
}

// find looks among the exports, then the globals, where a name may have dots.
func (m *machine) find(name string) (function export, ok bool) {
	if function, ok = m.exports[name]; ok {
		return function, true
	}
	if spelling, ok := source.Respelled(name, m.Exports()); ok {
		return m.exports[spelling], true
	}
	// A global made by let or const is no property of the global object.
	found := m.vm.Get(name)
	if function.this = goja.Undefined(); found == nil {
		found = m.vm.GlobalObject()
		for step := range strings.SplitSeq(name, ".") {
			owner, ok := found.(*goja.Object)
			if !ok {
				return function, false
			}
			if function.this, found = owner, owner.Get(step); found != nil {
				continue
			}
			if spelling, ok := source.Respelled(step, owner.Keys()); ok {
				found = owner.Get(spelling)
			}
		}
	}
	function.call, ok = goja.AssertFunction(found)
	return function, ok
}

// must throws a script's exception on, as goja expects of native code.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
