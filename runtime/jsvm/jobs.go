package jsvm

import (
	"cmp"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
)

// jobs is the state of the promise jobs. A turn runs them itself, so that it can stop a leftover one and go on.
type jobs struct {
	// taken holds the jobs that have left goja's queue and are yet to run.
	taken    []func()
	draining bool
	runTaken goja.Callable
	// handlers is at least the number of promise handlers that are yet to run.
	handlers int
	// beforeJob is the state to restore after a job that belongs to another call.
	beforeJob bridge.Acting
	// endLimit is set while a leftover job runs. It returns the job's error as that should be reported.
	endLimit func(error) error
	// lastJob is the call that the previous job belonged to. It is set only between jobs.
	lastJob bridge.CallID
}

// jobTracker runs each promise job on behalf of the call that registered it.
type jobTracker struct{ *machine }

func (t jobTracker) Grab() any {
	t.handlers++
	return t.instance.Caller()
}

func (t jobTracker) Resumed(grabbed any) {
	caller, _ := grabbed.(bridge.CallID)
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
	t.lastJob = t.instance.Caller()
	_ = t.leaveJob(nil) // a job that ends by itself has its failure in its promise
}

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

func (m *machine) runEachJob(goja.FunctionCall) goja.Value {
	for {
		if len(m.taken) == 0 {
			m.taken = private.TakeJobs(m.vm)
		}
		if len(m.taken) == 0 {
			return goja.Undefined()
		}
		job := m.taken[0]
		m.taken[0], m.taken = nil, m.taken[1:]
		job()
	}
}

// withJobs makes a call of a script's function for the host. It takes a whole turn only if the function could set
// off a job that an earlier call has left.
func (m *machine) withJobs(call func() error) error {
	if m.handlers == 0 || m.isRunningScript() {
		return call()
	}
	return m.callInTurn(call)
}

// callExport is withJobs without the cost of a closure, where no job can be waiting.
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

// isRunningScript reports whether there is a script beneath the running Go code. If so, jobs have to wait.
func (m *machine) isRunningScript() bool {
	var top [1]goja.StackFrame
	return len(m.vm.CaptureCallStack(1, top[:0])) > 0
}
