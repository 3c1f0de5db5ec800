package luavm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
)

// WithSetup adds to each new state what has been written for gopher-lua itself, such as a module for
// PreloadModule. Setups run in the order given, after the standard library is open and before
// Config.Globals are set. An error or a panic fails the VM's start. A worker runs those of the
// engine that was given to worker.Main.
//
// What a setup adds is outside the grants of Config. In its functions, the state's Context has the
// deadline and the values of the running call, and ends when the script is stopped.
func WithSetup(setup func(*lua.LState) error) Option {
	return func(e *engine) {
		if e.setups == nil {
			e.setups = new([]func(*lua.LState) error)
		}
		*e.setups = append(*e.setups, setup)
	}
}

func (m *machine) setUp() error {
	for _, setup := range *m.engine.setups {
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
