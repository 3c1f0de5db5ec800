package jsvm

import (
	"cmp"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
)

// jobs is the state of the promise jobs. The machine runs them itself, so that it can stop a leftover job and go on
// with the rest. goja's own loop drops every job behind an interrupted one: https://github.com/dop251/goja/pull/405
type jobs struct {
	// taken holds the jobs that have left goja's queue and are yet to run.
	taken    []func()
	draining bool
	runTaken goja.Callable
	// handlers is an upper bound on the number of promise handlers that are yet to run.
	handlers int
	// beforeJob is the state to restore after a job that belongs to another call.
	beforeJob bridge.Acting
	// endLimit is set while a leftover job runs. It returns the job's error as that should be reported.
	endLimit func(error) error
	// lastJob is the call that the previous job belonged to. It is set only between jobs.
	lastJob bridge.CallID
	// lastJobContext is the async context of that job.
	lastJobContext goja.Value
}

// jobOrigin is what a promise job keeps if there is an async context. Otherwise it keeps only the call, which is cheaper.
type jobOrigin struct {
	caller       bridge.CallID
	asyncContext goja.Value
}

// jobTracker runs each promise job on behalf of the call that registered it. goja calls Grab when a handler is
// registered, and Resumed and Exited around its job.
type jobTracker struct{ *machine }

func (t jobTracker) Grab() any {
	t.handlers++
	if t.asyncContext != nil {
		return &jobOrigin{t.instance.Caller(), t.asyncContext}
	}
	return t.instance.Caller()
}

func (t jobTracker) Resumed(grabbed any) {
	caller, _ := grabbed.(bridge.CallID)
	t.asyncContext = nil
	if origin, ok := grabbed.(*jobOrigin); ok {
		caller, t.asyncContext = origin.caller, origin.asyncContext
	}
	t.handlers--
	t.lastJob = 0
	if caller == t.instance.Caller() {
		return
	}
	ctx := t.contextOf(caller)
	if t.draining && t.isLeftover(caller) {
		limited, finish := t.limitLeftover(caller)
		var leave func(error) error
		ctx, leave = t.interrupter.Enter(limited)
		t.endLimit = func(err error) error {
			defer finish()
			return leave(err)
		}
	}
	t.beforeJob = t.instance.ActFor(caller, ctx)
}

func (t jobTracker) Exited() {
	t.lastJob, t.lastJobContext = t.instance.Caller(), t.swapAsyncContext(nil)
	_ = t.leaveJob(nil) // a job that ends by itself has its failure in its promise
}

func (t jobTracker) IsRunningLastJob() bool { return t.draining && len(t.taken) == 0 }

// leaveJob restores the state from before a promise job. It is also needed after an interrupt, which ends a
// job without notifying the tracker.
func (m *machine) leaveJob(err error) error {
	if m.beforeJob != nil {
		m.instance.Restore(m.beforeJob)
		m.beforeJob = nil
	}
	if end := m.endLimit; end != nil {
		m.endLimit = nil
		return end(err)
	}
	return err
}

// runJobs runs the promise jobs until none is left, or the call has to end. It must run inside a native function,
// or else goja would run them.
func (m *machine) runJobs() {
	m.taken = private.TakeJobs(m.vm)
	if len(m.taken) == 0 {
		return
	}
	if m.runTaken == nil {
		m.runTaken, _ = goja.AssertFunction(m.binding.Native("jobs", m.runEachJob))
	}
	m.draining = true
	defer func() { m.draining, m.taken = false, nil }()
	for {
		_, err := m.runTaken(nil)
		if err == nil {
			return
		}
		caller, leftover := m.instance.Caller(), m.endLimit != nil
		stopped := m.leaveJob(err)
		if !leftover || m.callHasEnded() {
			panic(err)
		}
		m.reportLeftover(caller, stopped)
	}
}

func (m *machine) runEachJob(call goja.FunctionCall) goja.Value {
	for {
		if len(m.taken) == 0 {
			m.taken = private.TakeJobs(m.vm)
		}
		if len(m.taken) == 0 && len(m.ticks) > 0 && m.aborted == nil { // as in Node, a job's ticks wait for all jobs
			m.lastJob = 0
			m.runTicks(call)
			continue
		} else if len(m.taken) == 0 {
			return goja.Undefined()
		}
		job := m.taken[0]
		m.taken[0], m.taken = nil, m.taken[1:]
		job()
	}
}

// runAtOnce runs the promise jobs that cause adds, ahead of all others. It may be called from within a job.
func (m *machine) runAtOnce(cause func()) {
	outer, asyncContext := m.jobs, m.asyncContext
	m.beforeJob, m.endLimit, m.draining = nil, nil, false
	defer func() {
		_ = m.leaveJob(nil) // only an interrupt leaves anything to do, and that goes on up the stack
		m.beforeJob, m.endLimit, m.draining = outer.beforeJob, outer.endLimit, outer.draining
		m.lastJob, m.lastJobContext, m.asyncContext = outer.lastJob, outer.lastJobContext, asyncContext
	}()
	for _, job := range private.DivertJobs(m.vm, cause) {
		job()
	}
}

// withJobs runs a host's call of a script's function. It uses a whole turn of the event loop only if the function could
// set off a job that an earlier call has left. Otherwise goja may run the jobs itself, which is cheaper.
func (m *machine) withJobs(call func() error) error {
	if m.handlers == 0 || m.isRunningScript() {
		return call()
	}
	return m.callInTurn(call)
}

// callExport calls a function as withJobs does, but avoids the cost of a closure when no job can be waiting.
func (m *machine) callExport(function export, args []goja.Value) (goja.Value, error) {
	if m.handlers == 0 {
		return function.call(function.this, args...)
	}
	var value goja.Value
	err := m.withJobs(func() (err error) {
		value, err = function.call(function.this, args...)
		return err
	})
	return value, err
}

// callInTurn runs call as a turn of the event loop. The jobs still run after an exception, but not after an interrupt.
func (m *machine) callInTurn(call func() error) error {
	var thrown error
	err := m.turn(func() error {
		thrown = call()
		if _, catchable := thrown.(*goja.Exception); thrown != nil && !catchable {
			panic(thrown)
		}
		return nil
	})
	return cmp.Or(err, thrown)
}

// isRunningScript reports whether a script has called the running Go code. If so, jobs have to wait until it returns.
func (m *machine) isRunningScript() bool {
	var top [1]goja.StackFrame
	return len(m.vm.CaptureCallStack(1, top[:0])) > 0
}
