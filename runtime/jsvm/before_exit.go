package jsvm

import (
	"cmp"
	"context"
)

// runToExit runs the event loop until it is empty. For a script that may exit, it then raises beforeExit, and goes on
// if a listener has started more work.
func (m *machine) runToExit(ctx context.Context) error {
	for {
		if err := m.runToEnd(ctx); err != nil || !m.config.Exit || m.intrinsics["process"] == nil {
			return err
		}
		heard := false
		err := m.turn(func() (err error) {
			heard, err = m.emit("beforeExit", m.vm.ToValue(m.exitCode))
			return err
		})
		if err = cmp.Or(m.aborted, err); err != nil || !heard {
			return err
		}
		if m.config.Background || !m.hasOwnWork() {
			return m.pendingFailure()
		}
	}
}
