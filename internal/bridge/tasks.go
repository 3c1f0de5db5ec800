package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// maxUnfinishedTasks bounds the async calls of one VM. A task is unfinished until its script has had the result.
const maxUnfinishedTasks = 10_000

// ErrAbandoned marks the failure of a task that was canceled because its call had ended. It is not reported.
var ErrAbandoned = errors.New("the call that started the task has ended")

// Task is one call of an async function. Its exported parts belong to the goroutine that holds the engine's lock.
type Task struct {
	ID     uint64
	Caller CallID
	// Settle passes the result, or the given error, to the task's promise.
	Settle func(override error)

	function *Function // nil for a task that runs in another process
	work     Work
	ctx      context.Context
	cancel   context.CancelFunc
	// endsWith is the call whose end cancels the task. It is zero in the background.
	endsWith  CallID
	abandoned bool
	// unreferenced is set while the task must not keep its call from ending.
	unreferenced bool
	// awaited is set, under taskMutex, once a script waits for this task in particular.
	awaited bool
	// started is set, under taskMutex, when the task leaves the queue to run.
	started bool
	// orphaned is set, under taskMutex, if the task's engine has gone before it has finished.
	orphaned      bool
	argumentBytes int

	// done is closed once the fields after it are set.
	done        chan struct{}
	outcome     Outcome
	resultBytes int
	err         error
}

// tasks is the async calls of a VM.
type tasks struct {
	// OnTaskFinished is called on the task's goroutine. Set it before any task starts.
	OnTaskFinished func()
	// AwaitRemote waits for the tasks that run in another process. A time that is not zero is its deadline.
	AwaitRemote func(until time.Time) error

	unfinished map[uint64]*Task
	// byCaller counts only the referenced tasks.
	byCaller map[CallID]int
	lastTask uint64
	remote   int
	// beforeCall is set during RunDueBeforeCall.
	beforeCall bool

	kept keptResults
	taskQueue
}

// newTask makes a task whose context ends with the call that the script is working for, unless the VM runs in the
// background.
func (in *Instance) newTask(fn *Function) (*Task, error) {
	if len(in.unfinished) >= maxUnfinishedTasks {
		return nil, fault.New(fault.Limit, "more than %d async calls are unfinished; wait for some before starting more",
			maxUnfinishedTasks)
	}
	in.lastTask++
	t := &Task{ID: in.lastTask, Caller: in.Caller(), function: fn, done: make(chan struct{})}
	parent := in.Context()
	switch {
	case in.Background:
		parent = context.WithoutCancel(parent)
	case in.Position(in.Caller()) >= 0:
		t.endsWith = in.Caller()
	default:
		t.endsWith = in.Outermost()
	}
	if in.beforeCall && t.endsWith == in.Outermost() {
		parent = context.WithoutCancel(parent)
	} else if call := in.ContextAt(in.Position(t.endsWith)); call != nil && call != parent {
		parent = &withValuesOf{call, parent} // a timer's or a callback's own context ends too soon
	}
	t.ctx, t.cancel = context.WithCancel(parent)
	return t, nil
}

// withValuesOf ends with one context, and has the values of another.
type withValuesOf struct {
	context.Context
	values context.Context
}

func (w *withValuesOf) Value(key any) any { return context.WithoutCancel(w.values).Value(key) }

func (in *Instance) addTask(t *Task) {
	if in.unfinished == nil {
		in.unfinished, in.byCaller = map[uint64]*Task{}, map[CallID]int{}
	}
	in.unfinished[t.ID] = t
	in.countReferenced(t, 1)
}

func (in *Instance) countReferenced(t *Task, change int) {
	in.byCaller[t.Caller] += change
	if in.byCaller[t.Caller] == 0 {
		delete(in.byCaller, t.Caller)
	}
}

// LastTask returns the ID of the task that was started last.
func (in *Instance) LastTask() uint64 { return in.lastTask }

// Reference says whether an unfinished task keeps its call from ending, as each does at first. An unreferenced one is
// canceled when its call ends, and is settled as usual until then.
func (in *Instance) Reference(id uint64, referenced bool) {
	t := in.unfinished[id]
	if t == nil || t.unreferenced != referenced {
		return
	}
	t.unreferenced = !referenced
	if referenced {
		in.countReferenced(t, 1)
	} else {
		in.countReferenced(t, -1)
	}
}

// Cancel unreferences an unfinished task, and ends its context. A task in another process runs on until its call ends.
func (in *Instance) Cancel(id uint64) {
	if t := in.unfinished[id]; t != nil {
		in.Reference(id, false)
		t.cancel()
	}
}

func (in *Instance) removeTask(t *Task) {
	if in.unfinished[t.ID] == nil {
		return
	}
	delete(in.unfinished, t.ID)
	if !t.unreferenced {
		in.countReferenced(t, -1)
	}
	in.releaseResult(t)
	if in.Remote && !in.Dialect.Promises {
		in.kept.add(t, in.MaxHeld())
	}
}

func (t *Task) run() {
	defer func() {
		if recovered := recover(); recovered != nil {
			t.err = Panicked(recovered)
		}
		t.work = nil
		t.cancel()
	}()
	// A function that waits for an event always runs, since it may have to release the source of that event.
	if t.err = t.ctx.Err(); t.err == nil || t.function.WaitsForEvent {
		t.outcome, t.resultBytes, t.err = t.work()
	}
}

// AdoptTask registers a task that runs in another process. outcome fetches its result from there.
func (in *Instance) AdoptTask(outcome Outcome) (*Task, error) {
	t, err := in.newTask(nil)
	if err != nil {
		return nil, err
	}
	t.outcome = outcome
	in.remote++
	in.addTask(t)
	return t, nil
}

// FinishTask marks a task's result as ready.
func (in *Instance) FinishTask(t *Task) {
	if t.function == nil {
		in.remote--
		t.cancel()
	}
	in.taskMutex.Lock()
	in.argumentBytes -= t.argumentBytes
	if !t.orphaned {
		in.finished, in.resultBytes = append(in.finished, t), in.resultBytes+t.resultBytes
	}
	close(t.done)
	in.taskMutex.Unlock()
	in.wakeWaiters()
	if in.OnTaskFinished != nil {
		in.OnTaskFinished()
	}
}

// TakeFinished returns the tasks whose results have become ready since it was last called.
func (in *Instance) TakeFinished() []*Task {
	in.taskMutex.Lock()
	defer in.taskMutex.Unlock()
	finished := in.finished
	in.finished = nil
	return finished
}

// HasFinished reports whether TakeFinished would give any.
func (in *Instance) HasFinished() bool {
	in.taskMutex.Lock()
	defer in.taskMutex.Unlock()
	return len(in.finished) > 0
}

// Unfinished counts the tasks whose results the script has not had.
func (in *Instance) Unfinished() int { return len(in.unfinished) }

// UnfinishedHere counts the unfinished tasks that run in this process.
func (in *Instance) UnfinishedHere() int { return len(in.unfinished) - in.remote }

// HasReferenced reports whether any call has an unfinished task that is referenced.
func (in *Instance) HasReferenced() bool { return len(in.byCaller) > 0 }

// UnfinishedOf counts the referenced, unfinished tasks that one call has started.
func (in *Instance) UnfinishedOf(caller CallID) int { return in.byCaller[caller] }

// UnfinishedTasks yields the unfinished tasks in no particular order.
func (in *Instance) UnfinishedTasks(yield func(*Task) bool) {
	for _, t := range in.unfinished {
		if !yield(t) {
			return
		}
	}
}

// Task finds an unfinished task, or returns nil.
func (in *Instance) Task(id uint64) *Task { return in.unfinished[id] }

// Ready reports whether Collect can be called.
func (t *Task) Ready() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// Collect converts the result of a task that is ready.
func (t *Task) Collect(f Frame) (result Value, err error) {
	f.Instance().removeTask(t)
	err = cmp.Or(t.err, f.Instance().SaveEdits())
	if err == nil {
		result, err = t.outcome(f)
	}
	if err != nil && t.function != nil {
		err = t.function.explain(f, err)
	}
	if t.abandoned && isCancellation(err) {
		err = fmt.Errorf("%w: %w", ErrAbandoned, err)
	}
	return result, err
}

func isCancellation(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// AwaitTasks returns when a task may be ready, when a callback has run, or at the time until, unless that is
// zero. Callbacks can run meanwhile. It fails if the current context ends.
func (in *Instance) AwaitTasks(until time.Time) error {
	defer in.LeaveGo(in.EnterGo())
	ctx := in.Context()
	in.taskMutex.Lock()
	event, ready := in.nextEvent(), len(in.finished) > 0
	in.taskMutex.Unlock()
	if ready {
		return ctx.Err()
	}
	if until.IsZero() || time.Until(until) > 0 {
		blocking.FlushOutput()
	}
	if in.remote > 0 {
		// The other process cannot see the tasks that run here, so its wait is cut short to poll them.
		const interval = time.Millisecond
		if soon := time.Now().Add(interval); in.UnfinishedHere() > 0 && (until.IsZero() || until.After(soon)) {
			until = soon
		}
		return in.AwaitRemote(until)
	}
	var due <-chan time.Time
	if !until.IsZero() {
		due = time.After(time.Until(until))
	}
	_, err := RunGo(in, func() (None, error) {
		select {
		case <-event:
		case <-due:
		case <-ctx.Done():
		}
		return None{}, ctx.Err()
	})
	return err
}

// RunDueBeforeCall is RunDue for when a call is about to begin. The tasks that the work starts end with that call, as
// they would if the work had run during it.
func (in *Instance) RunDueBeforeCall(ctx context.Context) error {
	in.beforeCall = true
	defer func() { in.beforeCall = false }()
	if err := in.RunDue(ctx); err != nil {
		return err
	}
	for _, t := range in.unfinished {
		if t.endsWith == in.Outermost() {
			t.endsWith = in.lastCall + 1
		}
	}
	return nil
}

// endTasks cancels the tasks that end with a call.
func (in *Instance) endTasks(ended CallID) {
	if len(in.unfinished) == 0 {
		return
	}
	defer in.failCanceled()
	for _, t := range in.unfinished {
		if t.endsWith == ended {
			t.abandoned = true
			t.cancel()
		}
	}
}

// releaseUnawaited releases finished tasks between calls, in a language without promises, whose scripts need not
// ask for a result. It reports each failure that the script has not seen.
func (in *Instance) releaseUnawaited() {
	for _, t := range in.TakeFinished() {
		if in.unfinished[t.ID] == nil {
			continue
		}
		in.removeTask(t)
		if t.err != nil && in.OnError != nil && (!t.abandoned || !isCancellation(t.err)) {
			in.OnError(fmt.Errorf("%s failed, and the script did not wait for it: %w", t.function.title(), t.err))
		}
	}
}
