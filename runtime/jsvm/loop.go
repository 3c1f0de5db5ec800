package jsvm

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/realm"
)

// turnProgram is the script function inside which a turn runs. goja runs promise jobs whenever its call stack empties,
// so keeping a frame on the stack holds them back until the turn runs them itself.
var turnProgram = goja.MustCompile("", "((work, runsJobs) => { work(runsJobs) })", true)

// emptyProgram does nothing. dropWork runs it in order to be interrupted.
var emptyProgram = goja.MustCompile("", "0", true)

var promiseType = reflect.TypeFor[*goja.Promise]()

// loop is the event loop, which holds the work that a script has deferred. All of it runs on the goroutine of
// a call.
type loop struct {
	timers     timers
	ticks      []task
	rejections []rejection
	// awaited is the promise that the call is waiting for.
	awaited *goja.Promise
	// inCallbacks counts the async callbacks that are being awaited inside the call's own wait.
	inCallbacks int
	// suspended is set if the call was stopped while it waited for a timer, which leaves a function half done.
	suspended bool
	// runTurn is the function of turnProgram. It calls the native function runWork, which calls work.
	runTurn goja.Callable
	runWork goja.Value
	work    func() error
	// asyncContext is the value that follows the running code into the work that it defers, or nil.
	asyncContext goja.Value
	// onIdle is what realm.Machine.OnIdle has set during this call.
	onIdle goja.Callable
	// owed has the steps of realm.Machine.Owe that are yet to run, and lastOwed is the latest one's number.
	owed     map[int64]task
	lastOwed int64
}

func (l *loop) swapAsyncContext(next goja.Value) (previous goja.Value) {
	previous, l.asyncContext = l.asyncContext, next
	return previous
}

// task is a script's callback that is waiting to run, with its arguments.
type task struct {
	call goja.Callable
	args []goja.Value
	// caller is the call that queued the task.
	caller       bridge.CallID
	asyncContext goja.Value
}

// rejection is a rejected promise that has no handler yet.
type rejection struct {
	promise      *goja.Promise
	stack        []goja.StackFrame
	caller       bridge.CallID
	asyncContext goja.Value
}

// thrown is the error for a value that was thrown or rejected. The stack is used if the value has none of its own.
type thrown struct {
	value goja.Value
	stack []goja.StackFrame
	// offered is set once the listeners of uncaughtException have had their chance.
	offered bool
}

func (*thrown) Error() string { return "a promise was rejected" }

// trackRejection is called by goja when a promise without a handler is rejected, and again if it gets one.
func (m *machine) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		rejected := rejection{promise, m.vm.CaptureCallStack(0, nil), m.instance.Caller(), m.asyncContext}
		if m.lastJob != 0 { // the engine rejects a job's promise after the job has returned
			rejected.caller, rejected.asyncContext = m.lastJob, m.lastJobContext
		}
		m.rejections = append(m.rejections, rejected)
		return
	}
	// Handlers mostly come in the order of the rejections, or straight after one.
	if last := len(m.rejections) - 1; last >= 0 && m.rejections[last].promise == promise {
		m.rejections = m.rejections[:last]
	} else if i := slices.IndexFunc(m.rejections, func(r rejection) bool { return r.promise == promise }); i >= 0 {
		m.rejections[i] = m.rejections[0]
		m.rejections = m.rejections[1:]
	}
}

// abort ends the call with err, in a way that the script cannot catch.
func (m *machine) abort(err error) {
	if m.aborted == nil {
		m.aborted = err
	}
	m.vm.Interrupt(nil)
}

// turn is one turn of the event loop. It runs work, then the nextTick callbacks, then the promise jobs. After a failure
// none of the rest runs.
func (m *machine) turn(work func() error) error {
	if m.runTurn == nil {
		function, err := m.vm.RunProgram(turnProgram)
		if err != nil {
			return err
		}
		m.runTurn, _ = goja.AssertFunction(function)
		m.runWork = m.binding.Native("run", func(call goja.FunctionCall) goja.Value {
			if err := m.work(); err != nil {
				m.abort(err)
			}
			m.runTicks(call)
			if m.aborted == nil && call.Argument(0).ToBoolean() {
				m.runJobs()
			}
			return goja.Undefined()
		})
	}
	m.work, m.lastJob = work, 0
	outermost := !m.isRunningScript()
	_, err := m.runTurn(nil, m.runWork, m.vm.ToValue(outermost))
	m.work = nil
	if !outermost {
		return err
	}
	return m.leaveJob(err)
}

func (m *machine) runTicks(goja.FunctionCall) goja.Value {
	for len(m.ticks) > 0 && m.aborted == nil {
		tick := m.ticks[0]
		m.ticks = m.ticks[1:]
		m.runTask(tick)
	}
	return goja.Undefined()
}

func (m *machine) nextTick(call goja.FunctionCall) goja.Value {
	m.ticks = append(m.ticks, m.task("nextTick", call, 1))
	if len(m.ticks) == 1 && m.work == nil && !m.draining { // outside a turn, nothing else would run it
		m.enqueue(m.runTicks)
	}
	return goja.Undefined()
}

func (m *machine) queueMicrotask(call goja.FunctionCall) goja.Value {
	job := m.task("queueMicrotask", call, len(call.Arguments))
	m.enqueue(func(goja.FunctionCall) goja.Value {
		m.runTask(job)
		return goja.Undefined()
	})
	return goja.Undefined()
}

// enqueue adds a promise job. goja's API has no way to do so but through a promise.
func (m *machine) enqueue(job func(goja.FunctionCall) goja.Value) {
	promise, resolve, _ := m.vm.NewPromise()
	object := m.vm.ToValue(promise).(*goja.Object)
	then, ok := goja.AssertFunction(object.Get("then"))
	if !ok {
		panic(m.vm.NewTypeError("Promise.prototype.then is not a function"))
	}
	_, err := then(object, m.vm.ToValue(job))
	realm.Must(err)
	realm.Must(resolve(goja.Undefined()))
}

// task reads a callback from a call's first argument. The callback's own arguments are those from the index rest on.
func (m *machine) task(name string, call goja.FunctionCall, rest int) task {
	callback, ok := goja.AssertFunction(call.Argument(0))
	if !ok {
		panic(m.vm.NewTypeError("the first argument of %s must be a function", name))
	}
	args := slices.Clone(call.Arguments[min(rest, len(call.Arguments)):])
	return task{callback, args, m.instance.Caller(), m.asyncContext}
}

// pendingFailure returns the error that ends a call between turns, if there is one. Rejections that belong to
// other calls are reported and do not end it.
func (m *machine) pendingFailure() error {
	if m.inCallbacks > 0 { // a callback fails only by its own rejection
		m.rejections = slices.DeleteFunc(m.rejections, func(r rejection) bool { return r.promise == m.awaited })
		return m.aborted
	}
	for m.aborted == nil && len(m.rejections) > 0 {
		first := m.rejections[0]
		var failure error = &thrown{value: first.promise.Result(), stack: first.stack}
		m.rejections = m.rejections[1:]
		if first.promise != m.awaited {
			heard, err := m.emitRejection(first)
			if err != nil {
				return err
			} else if heard {
				continue
			}
			outer := m.swapAsyncContext(first.asyncContext)
			failure = m.offerRejection(failure.(*thrown))
			if m.asyncContext = outer; failure == nil {
				continue
			} else if m.callHasEnded() {
				return failure
			}
		}
		if first.caller == m.instance.Outermost() || first.promise == m.awaited {
			return failure
		}
		m.reportLeftover(first.caller, failure)
	}
	return m.aborted
}

// dropWork discards the work that a failed call has deferred.
func (m *machine) dropWork() {
	// An interrupted run is the one way to have goja empty its job queue.
	m.vm.Interrupt(nil)
	_, _ = m.vm.RunProgram(emptyProgram)
	own := m.instance.Outermost()
	m.timers.removeAllOf(own)
	m.rejections = slices.DeleteFunc(m.rejections, func(r rejection) bool { return r.caller == own })
	m.ticks, m.aborted = nil, nil
	m.forgetCutShort(own)
}
