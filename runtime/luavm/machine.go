package luavm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// machine is one Lua VM. It implements script.Machine.
type machine struct {
	engine   *engine
	config   script.Config
	vm       *interp.VM
	state    *lua.LState
	binding  *adapter.Binding
	instance *bridge.Instance
	exports  map[string]export
	sources  sources
	// entryName names the latest script that the host has run.
	entryName string
	// failedSource is the last file that did not compile. No function keeps its text alive, and its error needs a line.
	failedSource *interp.Source

	contexts    *moduleContexts
	interrupter *alarm.Interrupter
	// exit is set once the script has asked to exit.
	exit *script.Error

	packages *lua.LTable
	// loading marks a module in package.loaded while it runs.
	loading *lua.LUserData
	// locals holds the top-level locals of earlier entries at a prompt.
	locals  map[string]interp.Variable
	proxies *stdlib.Proxies
	// io is nil unless the script is trusted.
	io *stdlib.IO

	yield *lua.LFunction
	// resumed counts the coroutines that are running.
	resumed int
	// failed holds the latest coroutines that have failed in this call.
	failed []*failedCoroutine
	// hadCensus says that MaxMemory has counted the VM during this call.
	hadCensus bool
}

func (e *engine) Start(c script.Config) (script.Machine, error) {
	if err := interp.Check(); err != nil {
		return nil, err
	}
	m := &machine{engine: e, config: c, exports: map[string]export{}}
	m.vm = interp.NewVM(interp.Options{
		MaxDepth: c.MaxDepth, Reserve: m.reserve, Growing: m.growing, ShortString: min(c.MaxBytes, shortString),
		StockTables: e.setups != nil, // a setup's functions read tables with the engine's own methods
	})
	L := m.vm.State()
	binding, err := adapter.New(L, c.Modules...)
	if err != nil {
		return nil, err
	}
	m.state, m.binding, binding.Protect = L, binding, m.callBack
	m.config = vmutil.Unpinned(bridge.Of(binding.Instance()), c)
	m.interrupter = alarm.NewInterrupter(m.stop, m.clearStop, vmutil.Stopped)
	m.instance = bridge.Of(binding.Instance())
	m.instance.Supervisor = supervisor{m.interrupter, m}
	interp.SetContext(L, stopper{m.vm})
	if err := m.limitMemory(); err != nil {
		return nil, err
	}
	m.openLibraries()
	if e.setups != nil {
		m.contexts = newModuleContexts(binding.Instance())
		if err := m.setUp(); err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Globals)) {
		value, err := binding.ToLua(L, name, c.Globals[name])
		if err != nil {
			return nil, err
		}
		interp.SetIndex(L, L.G.Global, lua.LString(name), value)
	}
	return m, nil
}

func (m *machine) Instance() *bindings.Instance { return m.binding.Instance() }
func (m *machine) Lost() bool                   { return false }
func (m *machine) Complete() error              { return bridge.Of(m.Instance()).Complete() }
func (m *machine) Exports() []string            { return slices.Sorted(maps.Keys(m.exports)) }

func (m *machine) Close() error {
	defer m.state.Close()
	m.finalize()
	m.contexts.stop()
	if m.io != nil {
		return errors.Join(m.Instance().Close(), m.io.Close())
	}
	return m.Instance().Close()
}

// finalize calls the __gc of a trusted script's proxies, as Lua does when it closes. Close has no context, so this
// takes the default timeout where a call has none.
func (m *machine) finalize() {
	if !m.config.Trusted || !m.proxies.Pending() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(max(m.config.Timeout, 0), script.DefaultTimeout))
	defer cancel()
	// Lua ignores the errors of these calls too.
	_ = m.Guard(ctx, func(context.Context) error { return m.protect(m.state.NewFunction(m.proxies.Close)) })
}

// Guard runs work as one call from the host. It stops the script when ctx ends, turns a panic of the engine into an
// error, and leaves the VM ready for the next call.
func (m *machine) Guard(ctx context.Context, work func(context.Context) error) (err error) {
	m.interrupter.Arm(ctx)
	m.contexts.enter(m.state)
	defer func() {
		recovered := recover()
		if recovered != nil {
			err = &script.Error{Code: fault.Panic, Message: fmt.Sprint("the Lua engine panicked: ", recovered)}
		}
		instance := m.instance
		instance.Unwound = m.interrupter.Unwinding() && m.exit == nil && recovered == nil
		stopped := m.interrupter.Disarm()
		if stopped {
			err = withPosition(script.Stopped(ctx), err)
			interp.SetHook(m.state, interp.Hook{}) // the hook may be what ran away, and would do so in every later call
		}
		if m.io != nil {
			m.io.EndCall(ctx, 0, stopped)
		}
		if m.exit != nil {
			err, m.exit = m.exit, nil
		}
		err = vmutil.SettleExit(instance, err)
		m.contexts.leave()
		m.clearStop()
		m.failed = nil
		m.vm.EndCall()
		m.vm.CheckMemory()
		m.hadCensus = false
	}()
	err = work(ctx)
	if thrown, ok := err.(*bridge.Thrown); ok && thrown.From == bridge.Of(m.Instance()) {
		return m.callbackFailure(thrown)
	}
	return err
}

// withPosition copies the script's position from err to stopped.
func withPosition(stopped *script.Error, err error) *script.Error {
	if at, ok := err.(*script.Error); ok {
		stopped.File, stopped.Line, stopped.Source, stopped.Stack = at.File, at.Line, at.Source, at.Stack
	}
	return stopped
}

func (m *machine) load(compiled *code) *lua.LFunction {
	m.sources.add(compiled.proto.Source, compiled.added)
	return m.vm.ChargeCode(interp.NewFunction(compiled.proto, m.state.Env))
}

func (m *machine) Run(ctx context.Context, c script.Code) error {
	compiled, ok := c.(*code)
	if !ok {
		return fault.New(fault.Argument, "%s was compiled by another engine", fault.Quote(c.Name()))
	}
	return m.Guard(ctx, func(context.Context) error {
		m.entryName = strings.Clone(compiled.Name())
		m.searchBeside(compiled.Name())
		var args []lua.LValue
		for i := 1; i < len(m.config.Args); i++ {
			args = append(args, lua.LString(m.config.Args[i]))
		}
		chunk := m.load(compiled)
		if err := m.protect(chunk, args...); err != nil {
			return err
		}
		if returned, ok := m.state.Get(1).(*lua.LTable); ok {
			m.remember(returned)
		}
		return m.checkPluginGlobals(chunk)
	})
}

func (m *machine) Eval(ctx context.Context, text string, result any) error {
	compiled, err := m.engine.compileEntry("eval", text, nil)
	if err != nil {
		return err
	}
	return m.Guard(ctx, func(context.Context) error {
		if err := m.protect(m.load(compiled)); err != nil {
			return err
		}
		return m.binding.FromLua(m.state, "the result", m.state.Get(1), result)
	})
}

func (m *machine) Call(ctx context.Context, name string, args []any, result any) error {
	found := m.find(name)
	if found.function == nil {
		return vmutil.NoFunction(name, append(m.Exports(), stringKeys(m.state.G.Global)...))
	}
	return m.Guard(ctx, func(context.Context) error {
		values := make([]lua.LValue, 0, 4)
		if found.self != nil {
			values = append(values, found.self)
		}
		for _, arg := range args {
			value, err := m.binding.Lend(m.state, arg)
			if err != nil {
				return err
			}
			values = append(values, value)
		}
		if err := m.protect(found.function, values...); err != nil {
			return err
		}
		return m.binding.ReadResult(m.state, m.state.Get(1), result)
	})
}
