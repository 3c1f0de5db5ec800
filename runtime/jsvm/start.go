package jsvm

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/bounds"
	"github.com/sennit/sennit/internal/js/regexps"
	"github.com/sennit/sennit/internal/js/repair"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

func (e *engine) Start(c script.Config) (script.Machine, error) {
	if c.MaxMemory > 0 {
		return nil, vmutil.CannotCount("JavaScript")
	}
	vm := goja.New()
	vm.SetMaxCallStackSize(c.MaxDepth)
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	binding, err := adapter.New(vm, c.Modules...)
	if err != nil {
		return nil, err
	}
	m := &machine{
		engine: e, config: vmutil.Unpinned(bridge.Of(binding.Instance()), c), vm: vm, binding: binding,
		exports: map[string]export{}, scripts: scripts{published: map[string]goja.Value{}},
	}
	m.interrupter = alarm.NewInterrupter(m.interrupt, m.resume, vmutil.Stopped)
	m.instance = bridge.Of(binding.Instance())
	m.instance.Supervisor, m.instance.RunDue = supervisor{m.interrupter, m}, m.runDue
	vm.SetAsyncContextTracker(jobTracker{m})
	binding.Await, m.instance.AroundCallback = m.awaitCallback, m.withJobs
	vm.SetPromiseRejectionTracker(m.trackRejection)
	m.defineGlobals()
	m.startLibrary()
	if err := m.setUp(); err != nil {
		return nil, err
	}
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

// builtins holds the state of the wrappers around the language's own functions.
type builtins struct {
	guard   *bounds.Guard
	regexps *regexps.Engine
}

// prepareBuiltins repairs and limits the built-in functions. It must be called before any script runs.
func (m *machine) prepareBuiltins() {
	repair.Builtins(m.vm)
	regExp := m.vm.GlobalObject().Get("RegExp").(*goja.Object) // the guard must see only a script read it
	m.guard = bounds.Install(m.vm, m.binding, m.config.MaxBytes, m.config.MaxDepth)
	m.regexps = regexps.Install(m.vm, regExp, m.guard)
	m.guard.BeforeRegExp = m.regexps.OfferLastMatch
	repair.JSONParse(m.vm, m.guard)
	m.watchEvals()
	m.watchCoroutines()
}

// setUp runs the functions that the host gave to WithSetup.
func (m *machine) setUp() error {
	for _, setup := range m.engine.Setups {
		if err := m.runSetup(setup); err != nil {
			return fmt.Errorf("the JavaScript engine's setup failed: %w", err)
		}
	}
	return nil
}

func (m *machine) runSetup(setup func(*goja.Runtime) error) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = bridge.Panicked(recovered)
		}
	}()
	if thrown := m.vm.Try(func() { err = setup(m.vm) }); thrown != nil {
		return thrown
	}
	return err
}
