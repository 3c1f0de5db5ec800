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
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/internal/lowering"
	"github.com/sennit/sennit/runtime/internal/source"
	"github.com/sennit/sennit/runtime/jsvm/internal/builtins"
	"github.com/sennit/sennit/runtime/script"
)

const evalName = "eval"

type machine struct {
	engine  *engine
	config  script.Config
	vm      *goja.Runtime
	binding *jsbind.Binding
	exports map[string]export
	// codes holds each script by name, to show the line of an error.
	codes map[string]*code
	// made holds the lazy globals that have been read.
	made map[string]goja.Value

	// published holds the getters that stand for earlier runs' top-level names.
	published map[string]goja.Value
	describe  goja.Callable

	modules, main *goja.Object
	resolved      map[resolution]location
	// running names the entry or snippet under way, and scope is what it gave to the scope hook.
	running string
	scope   *goja.Object

	loop
	alarm *alarm.Alarm
	// aborted is why the machine has interrupted the script itself.
	aborted  error
	exitCode int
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
		engine: e, config: c, vm: vm, binding: binding,
		exports: map[string]export{}, codes: map[string]*code{}, published: map[string]goja.Value{},
	}
	m.alarm = alarm.New(func() { vm.Interrupt(nil) })
	binding.Await = m.awaitCallback
	vm.SetPromiseRejectionTracker(m.trackRejection)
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
func (m *machine) Lost() bool                   { return false }
func (m *machine) Complete() error              { return m.Instance().Complete() }
func (m *machine) Close() error                 { return m.Instance().Close() }
func (m *machine) Exports() []string            { return slices.Sorted(maps.Keys(m.exports)) }

// Guard keeps the deadline armed while an error is worded, as that can run script code too.
func (m *machine) Guard(ctx context.Context, work func(context.Context) error) error {
	m.alarm.Arm(ctx)
	err := m.try(func() error { return work(ctx) })
	if err == nil || m.aborted != nil {
		err = m.trouble()
	}
	if err != nil {
		m.dropWork()
		if ctx.Err() != nil { // dropping has used up the interrupt
			m.vm.Interrupt(nil)
		}
		err = m.failure(ctx, err)
		m.dropWork()
		m.exitCode = 0
	}
	m.alarm.Disarm()
	m.vm.ClearInterrupt()
	m.running = ""
	return err
}

// awaitCallback can wait only if no script is running beneath the callback, since jobs run when the stack is empty.
func (m *machine) awaitCallback(value goja.Value) (goja.Value, error) {
	object, ok := value.(*goja.Object)
	switch {
	case !ok || object.ExportType() != promiseType:
		return value, nil
	case len(m.vm.CaptureCallStack(1, nil)) == 0:
		return m.await(m.Instance().Context(), value)
	}
	if promise := object.Export().(*goja.Promise); promise.State() == goja.PromiseStateFulfilled {
		return promise.Result(), nil
	}
	return value, nil
}

// enter runs an entry or a snippet, gives its value to use, and publishes its names, even after a failure.
func (m *machine) enter(ctx context.Context, c *code, use func(value goja.Value, module *goja.Object) error) error {
	err := m.Guard(ctx, func(ctx context.Context) error {
		m.running = c.name
		var at location
		var module *goja.Object
		if c.wrapped {
			at = m.entryLocation(c.name)
			module = m.newModule(at)
		}
		if c.entry {
			m.main = module
			must(m.cache().Set(at.path, module))
		}
		var value goja.Value
		err := m.turn(func() (err error) {
			value, err = m.execute(c, at, module)
			return err
		})
		if err == nil && (c.async || !c.entry) {
			value, err = m.await(ctx, value)
		}
		if err != nil {
			return err
		}
		return use(value, module)
	})
	m.publish(c)
	return err
}

// finish waits for the timers, and then honours process.exitCode.
func (m *machine) finish(ctx context.Context) error {
	if err := m.runAllTimers(ctx); err != nil || m.exitCode == 0 {
		return err
	}
	// The script has run to its end, so what it wrote is whole.
	if err := m.Complete(); err != nil {
		return err
	}
	return source.Exited(m.exitCode)
}

func (m *machine) Run(ctx context.Context, c script.Code) error {
	compiled, ok := c.(*code)
	if !ok {
		return fault.New(fault.Argument, "%s was compiled by another engine", fault.Quote(c.Name()))
	}
	return m.enter(ctx, compiled, func(_ goja.Value, module *goja.Object) error {
		if err := m.finish(ctx); err != nil {
			return err
		}
		if exported, ok := module.Get("exports").(*goja.Object); ok {
			if byDefault, ok := exported.Get("default").(*goja.Object); ok {
				m.remember(byDefault)
			}
			m.remember(exported)
		}
		return nil
	})
}

// remember takes an object's own functions, and the methods of its classes.
func (m *machine) remember(exported *goja.Object) {
	names := exported.Keys()
	if _, isFunction := goja.AssertFunction(exported); !isFunction && exported.ClassName() == "Object" {
		for owner, inherited := range plainChain(exported.Prototype()) {
			if owner.Prototype() != nil { // Object's own methods are no hooks
				m.keepDescriber()
				names = append(names, slices.DeleteFunc(inherited, func(name string) bool {
					return name == "constructor" || m.ownValue(owner, m.vm.ToValue(name)) == nil
				})...)
			}
		}
	}
	for _, name := range names {
		if call, ok := goja.AssertFunction(exported.Get(name)); ok {
			m.exports[name] = export{call, exported}
		}
	}
}

// compileSnippet reads {a: 1} as an object, where the language would see a block.
func (m *machine) compileSnippet(name, text string) (*code, *script.Error) {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		if compiled, err := m.engine.compile(name, "("+text+")", lowering.Snippet); err == nil {
			return compiled, nil
		}
	}
	return m.engine.compile(name, text, lowering.Snippet)
}

func (m *machine) Eval(ctx context.Context, text string, result any) error {
	compiled, err := m.compileSnippet(evalName, text)
	if err != nil {
		return err
	}
	return m.enter(ctx, compiled, func(value goja.Value, _ *goja.Object) error {
		return m.binding.FromJS("the result", value, result)
	})
}

func (m *machine) Show(ctx context.Context, entry script.Entry) (shown string, err error) {
	compiled, failure := m.compileSnippet(entry.Name, entry.Source)
	if failure != nil {
		return "", failure
	} else if entry.CheckOnly {
		return "", nil
	}
	m.keepDescriber()
	err = m.enter(ctx, compiled, func(value goja.Value, _ *goja.Object) error {
		if !entry.Prompt {
			shown = builtins.Inspect(m.vm, value, builtins.Style{})
			return m.finish(ctx)
		}
		if !goja.IsUndefined(value) {
			shown = builtins.Inspect(m.vm, value, builtins.Style{Quote: true, Cut: true})
			if err := m.vm.GlobalObject().DefineDataProperty("_", value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE); err != nil {
				return err
			}
		}
		return m.runDueTimers(ctx)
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
		if err == nil {
			value, err = m.await(ctx, value)
		}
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
