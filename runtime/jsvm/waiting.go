package jsvm

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// runLoop fires timers as they fall due and settles tasks as they finish, for as long as wanted says so.
func (m *machine) runLoop(ctx context.Context, wanted func() bool) error {
	for {
		if len(m.timers.postponed) > 0 && m.needsLeftovers() {
			m.timers.resume()
		}
		if err := m.pendingFailure(); err != nil || !wanted() {
			return err
		}
		err := m.awaitEvent(ctx)
		if ctx.Err() != nil {
			return m.stopWaiting(ctx)
		}
		if err == nil {
			err = m.settleTasks()
		}
		if err == nil {
			err = m.pendingFailure()
		}
		// A task's result may have made the timer needless, and a callback may have cleared it.
		if next := m.dueTimer(); err == nil && next != nil && wanted() {
			err = m.turn(func() error { return m.fire(next) })
		}
		if err != nil {
			return err
		}
	}
}

// awaitEvent returns when a timer is due or a task may have finished.
func (m *machine) awaitEvent(ctx context.Context) error {
	var due time.Time
	if len(m.timers.queue) > 0 {
		due = m.timers.queue[0].due
	}
	if m.instance.Unfinished() > 0 {
		return m.instance.AwaitTasks(due)
	}
	if delay := time.Until(due); delay > 0 {
		defer m.instance.LeaveGo(m.instance.EnterGo())
		if meter := m.instance.Meter; meter != nil {
			defer meter.Resume(meter.Pause(false))
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
	return nil
}

func (m *machine) dueTimer() *timer {
	if len(m.timers.queue) == 0 || m.timers.queue[0].due.After(time.Now()) {
		return nil
	}
	return m.timers.queue[0]
}

// hasEvents reports whether a turn of the event loop might have work. It counts the running call's unfinished tasks
// too, since a worker learns that one has ended only by asking.
func (m *machine) hasEvents() bool {
	return m.dueTimer() != nil || m.instance.HasFinished() || m.instance.UnfinishedOf(m.instance.Outermost()) > 0
}

// settleTasks settles the ready tasks in one turn, so that a rejection is not taken for unhandled
// while the script is about to reach it, as after `await first` in `await first; await second`.
func (m *machine) settleTasks() error {
	if !m.instance.HasFinished() {
		return nil
	}
	return m.turn(func() error {
		for _, t := range m.instance.TakeFinished() {
			m.settle(t, nil)
		}
		return nil
	})
}

func (m *machine) settle(t *bridge.Task, override error) {
	if t.Caller != m.instance.Caller() {
		defer m.instance.Restore(m.instance.ActFor(t.Caller, m.contextOf(t.Caller)))
	}
	t.Settle(override)
}

// settleReadyTasks settles the finished tasks without waiting. Otherwise they would pile up in calls that
// never await.
func (m *machine) settleReadyTasks() error {
	if m.instance.Unfinished() == 0 {
		return nil
	}
	if err := m.instance.AwaitTasks(time.Now()); err != nil {
		return nil //nolint:nilerr // the call has done its work, and a later one settles the tasks
	}
	if err := m.settleTasks(); err != nil {
		return err
	}
	return m.pendingFailure()
}

// stopWaiting ends a wait whose context has ended. The call's tasks fail with the context's error, as a
// Go function that the script had called directly would, so the script can unwind and keep its state.
func (m *machine) stopWaiting(ctx context.Context) error {
	if m.interrupter.Context().Err() == nil { // only a callback's own context has ended
		return script.Stopped(ctx)
	}
	own := m.instance.Outermost()
	if m.instance.UnfinishedOf(own) > 0 && m.awaited != nil {
		m.instance.Supervisor.AllowUnwinding()
		err := m.turn(func() error {
			for t := range m.instance.UnfinishedTasks {
				if t.Caller == own {
					m.settle(t, ctx.Err())
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	m.suspended = m.awaited == nil || m.awaited.State() == goja.PromiseStatePending
	return script.Stopped(ctx)
}

// hasOwnWork reports whether the running call has timers or tasks to wait for.
func (m *machine) hasOwnWork() bool {
	own := m.instance.Outermost()
	return m.timers.referenced[own] > 0 || m.instance.UnfinishedOf(own) > 0
}

// runToEnd waits for the call's own timers and tasks. Of the timers that earlier calls have left, it waits only
// for the ones that fire once and soon enough, since another caller's interval must not time it out.
func (m *machine) runToEnd(ctx context.Context) error {
	if m.config.Background {
		return m.pendingFailure()
	}
	if m.instance.Plugin != nil {
		return m.awaitPluginTimers(ctx)
	}
	own := m.instance.Outermost()
	var last time.Time
	limit, bounded := halfway(ctx)
	for _, t := range m.timers.queue {
		if t.caller != own && !t.repeats && !t.unreferenced && t.due.After(last) && (!bounded || t.due.Before(limit)) {
			last = t.due
		}
	}
	return m.runLoop(ctx, func() bool {
		return m.hasOwnWork() || len(m.timers.queue) > 0 && !m.timers.queue[0].due.After(last)
	})
}

// runToIdle serves realm.Machine.OnIdle. It waits for the call's own work even in a VM that is in the background.
func (m *machine) runToIdle(ctx context.Context, willExit bool) error {
	for m.onIdle != nil {
		if err := m.runLoop(ctx, m.hasOwnWork); err != nil {
			return err
		}
		err := m.turn(func() error {
			again, err := m.onIdle(nil, m.vm.ToValue(willExit))
			if err != nil || !again.ToBoolean() {
				m.onIdle = nil
			}
			return err
		})
		if err = cmp.Or(m.aborted, err); err != nil {
			return err
		}
	}
	return nil
}

func (m *machine) setOnIdle(callback goja.Callable) (wasSet bool) {
	wasSet, m.onIdle = m.onIdle != nil, callback
	return wasSet
}

func (m *machine) runDueTimers(ctx context.Context) error {
	now := time.Now()
	return m.runLoop(ctx, func() bool { return len(m.timers.queue) > 0 && !m.timers.queue[0].due.After(now) })
}

// runDue does the leftover work that is due, as a call of its own. Package script uses it before another call, or in
// the background.
func (m *machine) runDue(ctx context.Context) error {
	if m.config.Background {
		return m.runInBackground(ctx)
	}
	return m.Guard(ctx, func(ctx context.Context) error {
		if err := m.settleReadyTasks(); err != nil {
			return err
		}
		return m.runDueTimers(ctx)
	})
}

// runInBackground settles the ready tasks, or else fires one timer.
func (m *machine) runInBackground(ctx context.Context) error {
	m.inBackground = true
	defer func() { m.inBackground = false }()
	return m.Guard(ctx, func(context.Context) error {
		next := m.dueTimer()
		if next == nil || m.instance.HasFinished() {
			return nil // Guard settles the tasks
		}
		err := m.turn(func() error { return m.runTimer(next) })
		if ctx.Err() != nil { // otherwise an interval would hold the VM forever
			m.timers.stop(next)
		}
		return err
	})
}

// await returns a promise's value once it has one, and any other value as it is.
func (m *machine) await(ctx context.Context, value goja.Value) (goja.Value, error) {
	object, ok := value.(*goja.Object)
	if !ok || object.ExportType() != promiseType {
		return value, m.pendingFailure()
	}
	promise := object.Export().(*goja.Promise)
	// A rejection needs no handling here, since it ends the call as any unhandled rejection of the call does.
	outer := m.awaited
	m.awaited = promise
	defer func() { m.awaited = outer }()
	err := m.runLoop(ctx, func() bool {
		return promise.State() == goja.PromiseStatePending && (len(m.timers.queue) > 0 || m.instance.HasReferenced())
	})
	switch {
	case err != nil:
		return nil, err
	case promise.State() == goja.PromiseStateRejected:
		return nil, &thrown{value: promise.Result()}
	case promise.State() == goja.PromiseStatePending:
		return nil, &script.Error{Code: script.Runtime,
			Message: "the script waits for a promise that can never settle, as no timer or job is left to do it"}
	}
	return promise.Result(), nil
}

// awaitCallback waits for the promise that a script's callback has returned to Go. It can wait only if no script is
// running beneath the callback, since promise jobs run only when the stack is empty.
func (m *machine) awaitCallback(value goja.Value) (goja.Value, error) {
	object, ok := value.(*goja.Object)
	if !ok || object.ExportType() != promiseType {
		return value, nil
	}
	if m.isRunningScript() {
		if promise := object.Export().(*goja.Promise); promise.State() == goja.PromiseStateFulfilled {
			return promise.Result(), nil
		}
		return value, nil
	}
	ctx := m.instance.Context()
	if !m.instance.Nested() {
		return m.await(ctx, value)
	}
	m.inCallbacks++
	defer func() { m.inCallbacks-- }()
	result, err := m.await(ctx, value)
	if err != nil {
		return nil, m.failure(ctx, err)
	}
	return result, nil
}

// intervalPatience is how long a plugin's load waits for an interval to clear itself.
const intervalPatience = time.Second

// awaitPluginTimers waits for the timers and tasks of a plugin that is loading. It fails early if the only ones left
// would keep the load waiting until its deadline.
func (m *machine) awaitPluginTimers(ctx context.Context) error {
	own, patience := m.instance.Outermost(), time.Now().Add(intervalPatience)
	if half, bounded := halfway(ctx); bounded && half.Before(patience) {
		patience = half
	}
	deadline, bounded := ctx.Deadline()
	isAwaited := func(t *timer) bool { return t.caller == own && !t.unreferenced }
	endsInTime := func(t *timer) bool { return isAwaited(t) && !t.repeats && (!bounded || t.due.Before(deadline)) }
	err := m.runLoop(ctx, func() bool {
		queue := m.timers.queue
		return m.instance.UnfinishedOf(own) > 0 || m.timers.referenced[own] > 0 &&
			(queue[0].due.Before(patience) || slices.ContainsFunc(queue, endsInTime))
	})
	stuck := slices.IndexFunc(m.timers.queue, isAwaited)
	if err != nil || stuck < 0 {
		return err
	}
	culprit := "setTimeout waits past the load's deadline"
	if m.timers.queue[stuck].repeats {
		culprit = "setInterval would keep it loading for ever"
	}
	return script.AsError(fault.New(fault.Argument, "the plugin's %s; the host can set Script.Background to run timers "+
		"between calls, or the plugin can call the timer's unref() to have it fire during later ones", culprit))
}
