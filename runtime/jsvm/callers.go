package jsvm

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// Timers, ticks and promise jobs can outlive the call that asked for them, and then run
// during another. Such leftover work sees no caller's context values, and fails no call.

// callers tracks the call on whose behalf the current code runs.
type callers struct {
	instance *bridge.Instance
	// beforeJob is the state to restore after a promise job that belongs to another call.
	beforeJob bridge.Acting
	// lastJob is the call that the previous promise job belonged to. It is set only between jobs.
	lastJob bridge.CallID
}

// contextOf returns the context of a call that is running, and for any other, one without values.
func (m *machine) contextOf(caller bridge.CallID) context.Context {
	if ctx := m.instance.ContextAt(m.instance.Position(caller)); ctx != nil {
		return ctx
	}
	return alarm.WithoutValues(m.interrupter.Context())
}

// jobTracker runs each promise job on behalf of the call that registered it.
type jobTracker struct{ *machine }

func (t jobTracker) Grab() any { return t.instance.Caller() }

func (t jobTracker) Exited() {
	t.lastJob = t.instance.Caller()
	t.leaveJob()
}

func (t jobTracker) Resumed(grabbed any) {
	caller, _ := grabbed.(bridge.CallID)
	t.lastJob = 0
	if caller != t.instance.Caller() {
		t.beforeJob = t.instance.ActFor(caller, t.contextOf(caller))
	}
}

// leaveJob restores the state from before a promise job. It is also needed after an interrupt, which ends a
// job without notifying the tracker.
func (m *machine) leaveJob() {
	if m.beforeJob != nil {
		m.instance.Restore(m.beforeJob)
		m.beforeJob = nil
	}
}

// runTask runs a tick or a microtask for the call that asked for it.
func (m *machine) runTask(t task) {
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

// fire runs a timer. A leftover one may take half of the time that the running call still has.
func (m *machine) fire(t *timer) error {
	if t.caller == m.instance.Outermost() {
		return m.timers.fire(t)
	}
	ctx := m.contextOf(t.caller)
	if limit, bounded := halfway(ctx); bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, limit)
		defer cancel()
	}
	err := m.instance.Nest(ctx, t.caller, func(context.Context) error { return m.timers.fire(t) })
	if err == nil || m.aborted != nil || m.interrupter.Context().Err() != nil {
		return err
	}
	if ctx.Err() != nil && m.timers.byID[t.id] == t { // otherwise an interval would take its share of every call
		m.timers.remove(t)
	}
	m.reportLeftover(t.caller, err)
	return nil
}

func halfway(ctx context.Context) (moment time.Time, bounded bool) {
	deadline, bounded := ctx.Deadline()
	return deadline.Add(-time.Until(deadline) / 2), bounded
}

// reportLeftover passes on the failure of work whose call has ended, and drops that call's writers.
func (m *machine) reportLeftover(caller bridge.CallID, err error) {
	defer m.instance.Restore(m.instance.ActFor(caller, m.contextOf(caller))) // formatting an error can run script code
	failure := *m.failure(m.interrupter.Context(), err)
	m.instance.DropTouchedBy(caller)
	failure.Dropped = slices.Concat(failure.Dropped, m.instance.TakeDropped())
	if !errors.Is(&failure, bridge.ErrAbandoned) || len(failure.Dropped) > 0 {
		m.config.OnError(&failure)
	}
}
