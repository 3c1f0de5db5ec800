package luavm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// DefaultMaxSource is the largest script, in bytes, that compiles unless an option says otherwise.
const DefaultMaxSource = 4 << 20

// Option changes an engine.
type Option func(*engine)

// WithMaxSource sets the largest script, in bytes, that compiles.
func WithMaxSource(bytes int) Option { return func(e *engine) { e.maxSource = bytes } }

type engine struct {
	maxSource int
	setups    []func(*lua.LState) error
}

// Engine returns the Lua engine.
func Engine(opts ...Option) script.Engine {
	e := &engine{maxSource: DefaultMaxSource}
	for _, opt := range opts {
		opt(e)
	}
	return e
}

func (*engine) Name() string         { return "lua" }
func (*engine) Extensions() []string { return []string{".lua"} }

func (e *engine) Compile(name, source string) (script.Code, error) {
	compiled, err := e.compile(name, source)
	if err != nil {
		return nil, err
	}
	return compiled, nil
}

// WithSetup adds to each new state what has been written for gopher-lua itself, such as a module for
// PreloadModule. Setups run in the order given, after the standard library is open and before
// Config.Globals are set. An error or a panic fails the VM's start. A worker runs those of the
// engine that was given to worker.Main.
//
// What a setup adds is outside the grants of Config. In its functions, the state's Context has the
// deadline and the values of the running call, and ends when the script is stopped.
func WithSetup(setup func(*lua.LState) error) Option {
	return func(e *engine) { e.setups = append(e.setups, setup) }
}

func (m *machine) setUp() error {
	for _, setup := range m.engine.setups {
		if err := m.runSetup(setup); err != nil {
			return fmt.Errorf("the Lua engine's setup failed: %w", err)
		}
	}
	return nil
}

func (m *machine) runSetup(setup func(*lua.LState) error) (err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
			m.state.SetTop(0)
		case *lua.ApiError:
			recovered.StackTrace = ""
			err = recovered
		default:
			err = bridge.Panicked(recovered)
		}
	}()
	m.contexts.enter(m.state)
	defer m.contexts.leave()
	return setup(m.state)
}
