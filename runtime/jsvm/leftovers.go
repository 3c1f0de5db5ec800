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

// Timers and promise jobs can outlive the call that asked for them, and then run during another. Such leftover
// work sees no caller's context values, and fails no call. All of it together may take half of a call's time.

// allowance is the time that the running call gives to leftover work.
type allowance struct {
	total, spent time.Duration
	// overtime is the time that each earlier call's work has taken since the allowance was used up.
	overtime map[bridge.CallID]time.Duration
}

// isLeftover reports whether caller has ended, so that its work would use the time of another call.
func (m *machine) isLeftover(caller bridge.CallID) bool {
	return !m.inBackground && m.instance.Position(caller) < 0
}

// mayStartTimer reports whether at least half of the allowance is left, which a leftover timer needs in order to start.
func (a *allowance) mayStartTimer() bool { return a.spent <= a.total/2 }

// limitLeftover returns the context for a piece of leftover work. Call finish when that has ended.
func (m *machine) limitLeftover(caller bridge.CallID) (context.Context, func()) {
	ctx, finish := m.limitLeftoverTime(caller)
	if m.instance.Meter == nil || m.inBackground {
		return ctx, finish
	}
	ctx, finishMetering := m.instance.Meter.Leftover(ctx)
	return ctx, func() { finishMetering(); finish() }
}

func (m *machine) limitLeftoverTime(caller bridge.CallID) (_ context.Context, finish func()) {
	ctx, a := m.contextOf(caller), &m.allowance
	deadline, bounded := ctx.Deadline()
	if !bounded {
		return ctx, func() {}
	}
	began := time.Now()
	half := deadline.Sub(began) / 2
	if a.total == 0 {
		a.total = half
	}
	// A promise job cannot be put off, so one that comes too late still gets a little.
	limit, grace := a.total-a.spent, a.total/16
	late := limit < grace
	if late {
		limit = grace - a.overtime[caller]
	}
	ctx, cancel := context.WithDeadline(ctx, began.Add(min(limit, half)))
	spent, overtime := a.spent, a.overtime[caller] // a microtask runs inside a job, and must not count twice
	return ctx, func() {
		cancel()
		took := time.Since(began)
		a.spent = spent + took
		if late && a.overtime == nil {
			a.overtime = map[bridge.CallID]time.Duration{}
		}
		if late {
			a.overtime[caller] = overtime + took
		}
	}
}

func (m *machine) runTimer(t *timer) error {
	defer m.swapAsyncContext(m.swapAsyncContext(t.asyncContext))
	return m.offerException(m.timers.fire(t))
}

// fire runs a timer, or puts a leftover one off until a later call.
func (m *machine) fire(t *timer) error {
	if t.caller == m.instance.Outermost() {
		return m.runTimer(t)
	}
	if !m.allowance.mayStartTimer() {
		if !m.needsLeftovers() {
			m.timers.postpone(t)
			return nil
		}
		m.allowance = allowance{}
	}
	stopped, err := m.runLeftover(t.caller, func() error { return m.runTimer(t) })
	if stopped { // otherwise an interval would take its share of every call
		m.timers.stop(t)
	}
	return err
}

// runLeftover runs work within the allowance, and reports its failure. It returns an error only if the running call
// has ended.
func (m *machine) runLeftover(caller bridge.CallID, work func() error) (stopped bool, err error) {
	ctx, finish := m.limitLeftover(caller)
	defer finish()
	err = m.instance.Nest(ctx, caller, func(context.Context) error { return work() })
	if err == nil || m.callHasEnded() {
		return false, err
	}
	stopped = ctx.Err() != nil
	m.reportLeftover(caller, err)
	return stopped, nil
}

func (m *machine) callHasEnded() bool {
	return m.aborted != nil || m.interrupter.Context().Err() != nil
}

// needsLeftovers reports whether the call waits for a promise that only leftover work can settle.
func (m *machine) needsLeftovers() bool { return m.awaited != nil && !m.hasOwnWork() }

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

// contextOf returns the context for a call's work. If that call has ended, it is the running call's context without its
// values.
func (m *machine) contextOf(caller bridge.CallID) context.Context {
	if ctx := m.instance.ContextAt(m.instance.Position(caller)); ctx != nil {
		return ctx
	}
	return alarm.WithoutValues(m.interrupter.Context())
}

// runTask runs a tick or a microtask for the call that asked for it.
func (m *machine) runTask(t task) {
	defer m.swapAsyncContext(m.swapAsyncContext(t.asyncContext))
	if m.isLeftover(t.caller) {
		_, err := m.runLeftover(t.caller, func() error {
			_, err := t.call(nil, t.args...)
			return m.offerException(err)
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
	err = m.offerException(err)
	if _, interrupted := err.(*goja.InterruptedError); interrupted || err != nil && t.caller == m.instance.Outermost() {
		m.abort(err)
	} else if err != nil {
		m.reportLeftover(t.caller, err)
	}
}

// halfway returns the moment halfway between now and the context's deadline.
func halfway(ctx context.Context) (moment time.Time, bounded bool) {
	deadline, bounded := ctx.Deadline()
	return deadline.Add(-time.Until(deadline) / 2), bounded
}
