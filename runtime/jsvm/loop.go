package jsvm

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/script"
)

// goja runs promise jobs whenever its call stack empties. Working under this function holds them back.
var holder = goja.MustCompile("", "(work => { work() })", true)

var nothing = goja.MustCompile("", "0", true)

var promiseType = reflect.TypeFor[*goja.Promise]()

// loop is the work that a script has put off. All of it runs on the goroutine of a call.
type loop struct {
	timers     timers
	ticks      []task
	rejections []rejection
	// hold calls runWork, which does the work of the innermost turn.
	hold    goja.Callable
	runWork goja.Value
	work    func() error
}

type task struct {
	call goja.Callable
	args []goja.Value
}

// rejection is a rejected promise that has no handler yet.
type rejection struct {
	promise *goja.Promise
	stack   []goja.StackFrame
}

// thrown is a value that was thrown or rejected, with a place to give if it has none itself.
type thrown struct {
	value goja.Value
	stack []goja.StackFrame
}

func (*thrown) Error() string { return "a promise was rejected" }

func (m *machine) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		m.rejections = append(m.rejections, rejection{promise, m.vm.CaptureCallStack(0, nil)})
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

// turn does work, then the ticks, then the promise jobs. After a failure none of the rest runs.
func (m *machine) turn(work func() error) error {
	if m.hold == nil {
		function, err := m.vm.RunProgram(holder)
		if err != nil {
			return err
		}
		m.hold, _ = goja.AssertFunction(function)
		m.runWork = m.binding.Native("run", func(call goja.FunctionCall) goja.Value {
			if err := m.work(); err != nil {
				m.abort(err)
			}
			return m.runTicks(call)
		})
	}
	m.work = work
	_, err := m.hold(nil, m.runWork)
	m.work = nil
	return err
}

func (m *machine) runTicks(goja.FunctionCall) goja.Value {
	for len(m.ticks) > 0 && m.aborted == nil {
		tick := m.ticks[0]
		m.ticks = m.ticks[1:]
		if _, err := tick.call(nil, tick.args...); err != nil {
			m.abort(err)
		}
	}
	return goja.Undefined()
}

func (m *machine) nextTick(call goja.FunctionCall) goja.Value {
	if m.ticks = append(m.ticks, m.task("nextTick", call, 1)); len(m.ticks) == 1 {
		m.enqueue(m.runTicks) // for a tick asked for outside a turn
	}
	return goja.Undefined()
}

func (m *machine) queueMicrotask(call goja.FunctionCall) goja.Value {
	job := m.task("queueMicrotask", call, len(call.Arguments))
	m.enqueue(func(goja.FunctionCall) goja.Value {
		if _, err := job.call(nil); err != nil {
			m.abort(err)
		}
		return goja.Undefined()
	})
	return goja.Undefined()
}

func (m *machine) enqueue(job func(goja.FunctionCall) goja.Value) {
	promise, resolve, _ := m.vm.NewPromise()
	object := m.vm.ToValue(promise).(*goja.Object)
	then, ok := goja.AssertFunction(object.Get("then"))
	if !ok {
		panic(m.vm.NewTypeError("Promise.prototype.then is not a function"))
	}
	_, err := then(object, m.vm.ToValue(job))
	must(err)
	must(resolve(goja.Undefined()))
}

// task takes a callback from the first argument, and its arguments from those at and after rest.
func (m *machine) task(name string, call goja.FunctionCall, rest int) task {
	callback, ok := goja.AssertFunction(call.Argument(0))
	if !ok {
		panic(m.vm.NewTypeError("the first argument of %s must be a function", name))
	}
	return task{callback, slices.Clone(call.Arguments[min(rest, len(call.Arguments)):])}
}

// trouble is what ends a call between turns.
func (m *machine) trouble() error {
	if m.aborted == nil && len(m.rejections) > 0 {
		return &thrown{m.rejections[0].promise.Result(), m.rejections[0].stack}
	}
	return m.aborted
}

// runTimers runs timers as they fall due, for as long as wanted says so and any keeps the script alive.
func (m *machine) runTimers(ctx context.Context, wanted func() bool) error {
	for {
		if err := m.trouble(); err != nil || !wanted() {
			return err
		}
		next := m.timers.queue[0]
		if delay := time.Until(next.due); delay > 0 {
			select {
			case <-time.After(delay):
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return script.Stopped(ctx)
		}
		if err := m.turn(func() error { return m.timers.fire(next) }); err != nil {
			return err
		}
	}
}

func (m *machine) runAllTimers(ctx context.Context) error {
	return m.runTimers(ctx, func() bool { return m.timers.referenced > 0 })
}

func (m *machine) runDueTimers(ctx context.Context) error {
	now := time.Now()
	return m.runTimers(ctx, func() bool { return len(m.timers.queue) > 0 && !m.timers.queue[0].due.After(now) })
}

// await gives a promise's value once it has one, and any other value as it is.
func (m *machine) await(ctx context.Context, value goja.Value) (goja.Value, error) {
	object, ok := value.(*goja.Object)
	if !ok || object.ExportType() != promiseType {
		return value, m.trouble()
	}
	promise := object.Export().(*goja.Promise)
	// Its rejection needs no care here: it is reported as any unhandled one is.
	err := m.runTimers(ctx, func() bool { return promise.State() == goja.PromiseStatePending && len(m.timers.queue) > 0 })
	switch {
	case err != nil:
		return nil, err
	case promise.State() == goja.PromiseStateRejected:
		return nil, &thrown{value: promise.Result()}
	case promise.State() == goja.PromiseStatePending:
		return nil, &script.Error{Code: script.Runtime, Message: "the script waits for a promise that can never settle, as no timer or job is left to do it"}
	}
	return promise.Result(), nil
}

// dropWork forgets what a failed call has put off.
func (m *machine) dropWork() {
	// An interrupted run is the one way to have goja empty its job queue.
	m.vm.Interrupt(nil)
	_, _ = m.vm.RunProgram(nothing)
	m.timers.clear()
	m.ticks, m.rejections, m.aborted = nil, nil, nil
}
