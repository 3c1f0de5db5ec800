package jsvm

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
)

// WithSetup adds to each new runtime what the host has written for goja itself. Setups run in the
// order given, after the built-in globals are there and before Config.Globals are set. An error or a
// panic fails the VM's start. A worker runs those of the engine that was given to worker.Main.
//
// What a setup adds is outside the grants of Config. The deadline stops script code, but it cannot
// end a Go function of a setup's that blocks.
func WithSetup(setup func(*goja.Runtime) error) Option {
	return func(e *engine) { e.setups = append(e.setups, setup) }
}

func (m *machine) setUp() error {
	for _, setup := range m.engine.setups {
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
