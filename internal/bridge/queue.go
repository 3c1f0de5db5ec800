package bridge

import (
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/sennit/sennit/core/fault"
)

const (
	// MaxRunningTasks is how many tasks of one VM run at once.
	MaxRunningTasks = 64
	// MaxMessage bounds one message between a worker and its host.
	MaxMessage = 64 << 20
	// leastHeldBytes keeps a small MaxBytes from making tasks run one at a time.
	leastHeldBytes = 64 << 20
	// stallTime is how long a script waits for room, for a task's arguments or its result, while none is made.
	stallTime = time.Second
)

// MaxHeld bounds each kind of data that a script can make its host hold for it, such as the arguments of its tasks.
func (in *Instance) MaxHeld() int { return max(in.MaxBytes, leastHeldBytes) }

// taskQueue has the tasks that run in this process. Their goroutines share it with the engine's.
type taskQueue struct {
	taskMutex    sync.Mutex
	queued       []*Task
	runningTasks int
	finished     []*Task
	// argumentBytes is for the tasks that are queued or running, and resultBytes for the results that the script has
	// not had.
	argumentBytes, resultBytes int
	// polled is the task that was let past the bound on results because the script asked whether it was done, until its
	// result is taken. stalledSince is when the script first asked in vain, since it last took a result.
	polled       *Task
	stalledSince time.Time
	// taskEvent is closed when a task finishes or a callback has run. Callbacks nest, so several may be waiting.
	taskEvent chan struct{}
}

// awaitRoom holds a script back while the arguments of its tasks fill MaxHeld.
func (in *Instance) awaitRoom(bytes int) error {
	ctx := in.Context()
	var stalled <-chan time.Time
	for least := -1; ; {
		in.taskMutex.Lock()
		held := in.argumentBytes
		if held == 0 || bytes <= in.MaxHeld()-held {
			in.taskMutex.Unlock()
			return nil
		}
		event := in.nextEvent()
		in.taskMutex.Unlock()
		if least < 0 || held < least {
			least, stalled = held, time.After(stallTime)
		}
		_, err := RunGo(in, func() (None, error) {
			select {
			case <-event:
			case <-ctx.Done():
			case <-stalled:
				return None{}, fault.New(fault.Limit, "the arguments of unfinished async calls would take more than %d "+
					"bytes; wait for some before starting more", in.MaxHeld())
			}
			return None{}, ctx.Err()
		})
		if err != nil {
			return err
		}
	}
}

// nextEvent returns the channel that wakeWaiters closes. The caller must hold taskMutex.
func (q *taskQueue) nextEvent() <-chan struct{} {
	if q.taskEvent == nil {
		q.taskEvent = make(chan struct{})
	}
	return q.taskEvent
}

func (q *taskQueue) wakeWaiters() {
	q.taskMutex.Lock()
	defer q.taskMutex.Unlock()
	if q.taskEvent != nil {
		close(q.taskEvent)
		q.taskEvent = nil
	}
}

// changeQueue makes a change under the lock, and then starts the tasks that may run.
func (in *Instance) changeQueue(change func()) {
	in.taskMutex.Lock()
	defer in.taskMutex.Unlock()
	change()
	for in.runningTasks < MaxRunningTasks {
		t := in.dequeue()
		if t == nil {
			break
		}
		in.runningTasks++
		go in.runTasks(t)
	}
}

func (in *Instance) launch(t *Task) {
	in.addTask(t)
	in.changeQueue(func() {
		in.argumentBytes += t.argumentBytes
		if !t.function.WaitsForEvent {
			in.queued = append(in.queued, t)
			return
		}
		t.started = true
		go func() {
			t.run()
			in.FinishTask(t)
		}()
	})
}

// dequeue returns the next task to run, or nil. While results fill MaxHeld, that can only be one that the script is
// waiting for. The caller must hold taskMutex.
func (in *Instance) dequeue() (t *Task) {
	if len(in.queued) > 0 && in.resultBytes <= in.MaxHeld() {
		t, in.queued[0], in.queued = in.queued[0], nil, in.queued[1:]
	} else if i := slices.IndexFunc(in.queued, func(t *Task) bool { return t.awaited }); i >= 0 {
		t = in.queued[i]
		in.queued = slices.Delete(in.queued, i, i+1)
	} else {
		return nil
	}
	t.started = true
	return t
}

// poll starts a task that is held back by the bound on results, as a wait would. A poll takes no result, so only one
// task at a time may pass in this way. A script that goes on polling others gets an error, and does not spin.
func (in *Instance) poll(t *Task) (err error) {
	in.changeQueue(func() {
		switch {
		case t.started || t.awaited || t.Ready() || in.resultBytes <= in.MaxHeld():
		case in.polled == nil:
			in.polled, t.awaited = t, true
		case !in.polled.Ready():
		case in.stalledSince.IsZero():
			in.stalledSince = time.Now()
		case time.Since(in.stalledSince) > stallTime:
			err = fault.New(fault.Limit, "the task cannot start while the results of others take more than %d bytes; "+
				"call wait on those that are done", in.MaxHeld())
		}
	})
	return err
}

// releaseResult makes the room of a task's result free, once the script has had it.
func (in *Instance) releaseResult(t *Task) {
	in.changeQueue(func() {
		in.resultBytes, in.stalledSince = in.resultBytes-t.resultBytes, time.Time{}
		if in.polled == t {
			in.polled = nil
		}
	})
}

// runTasks runs its first task, and then the queued ones until none is left.
func (in *Instance) runTasks(t *Task) {
	for t != nil {
		t.run()
		in.FinishTask(t)
		in.taskMutex.Lock()
		t = in.dequeue()
		if t == nil {
			in.runningTasks--
		}
		in.taskMutex.Unlock()
	}
}

// failCanceled finishes the queued tasks whose contexts have ended, so that their arguments are freed at once.
func (in *Instance) failCanceled() {
	var canceled []*Task
	in.changeQueue(func() {
		in.queued = slices.DeleteFunc(in.queued, func(t *Task) bool {
			if t.ctx.Err() == nil {
				return false
			}
			canceled = append(canceled, t)
			return true
		})
	})
	for _, t := range canceled {
		t.run()
		in.FinishTask(t)
	}
}

// keptResults bounds the results that a host keeps for a worker's Lua tasks, whose scripts may wait for them again.
// The worker's own limit on memory cannot count those.
type keptResults struct {
	tasks []keptResult
	bytes int
}

type keptResult struct {
	task  weak.Pointer[Task]
	bytes int
}

func (k *keptResults) add(t *Task, limit int) {
	const taskBytes = 1 << 10
	bytes := t.resultBytes + taskBytes
	k.tasks, k.bytes = append(k.tasks, keptResult{weak.Make(t), bytes}), k.bytes+bytes
	for k.bytes > limit && len(k.tasks) > 1 {
		if oldest := k.tasks[0].task.Value(); oldest != nil {
			oldest.outcome, oldest.err = nil, fault.New(fault.Limit, "the task's result is gone, as only the latest %d "+
				"bytes of results are kept for a worker; wait for it sooner, and keep what wait gives", limit)
		}
		k.tasks, k.bytes = k.tasks[1:], k.bytes-k.tasks[0].bytes
	}
}
