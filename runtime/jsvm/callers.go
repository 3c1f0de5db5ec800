package jsvm

import (
	"context"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// contextOf returns the context of a call that is running, and for any other, one without values.
func (m *machine) contextOf(caller bridge.CallID) context.Context {
	if ctx := m.instance.ContextAt(m.instance.Position(caller)); ctx != nil {
		return ctx
	}
	return alarm.WithoutValues(m.interrupter.Context())
}

// runTask runs a tick or a microtask for the call that asked for it.
func (m *machine) runTask(t task) {
	if m.isLeftover(t.caller) {
		_, err := m.runLeftover(t.caller, func() error {
			_, err := t.call(nil, t.args...)
			return err
		})
		if err != nil {
			m.abort(err)
		}
		return
	}
	if t.caller != m.instance.Caller() {
		defer m.instance.Restore(m.instance.ActFor(t.caller, m.contextOf(t.caller)))
	}
	_, err := t.call(nil, t.args...)
	if _, interrupted := err.(*goja.InterruptedError); interrupted || err != nil && t.caller == m.instance.Outermost() {
		m.abort(err)
	} else if err != nil {
		m.reportLeftover(t.caller, err)
	}
}

func halfway(ctx context.Context) (moment time.Time, bounded bool) {
	deadline, bounded := ctx.Deadline()
	return deadline.Add(-time.Until(deadline) / 2), bounded
}
