package bridge

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

// inCall runs work as one call of a new VM.
func inCall(t *testing.T, work func(in *Instance)) {
	in := NewInstance(&Dialect{Promises: true})
	if err := in.Do(t.Context(), func(context.Context) error { work(in); return nil }); err != nil {
		t.Fatal(err)
	}
}

// startBlocked starts a task that lasts until it is canceled.
func startBlocked(t *testing.T, in *Instance, waitsForEvent bool) *Task {
	task, err := in.newTask(&Function{WaitsForEvent: waitsForEvent})
	if err != nil {
		t.Fatal(err)
	}
	task.work = func() (Outcome, int, error) {
		<-task.ctx.Done()
		return nil, 0, task.ctx.Err()
	}
	in.launch(task)
	return task
}

func TestOnlyReferencedTasksKeepACallFromEnding(t *testing.T) {
	inCall(t, func(in *Instance) {
		first, second := startBlocked(t, in, true), startBlocked(t, in, true)
		expect := func(step string, want int) {
			t.Helper()
			if got := in.UnfinishedOf(in.Caller()); got != want || in.HasReferenced() != (want > 0) {
				t.Errorf("%s, %d tasks count and HasReferenced is %v; want %d", step, got, in.HasReferenced(), want)
			}
		}
		in.Reference(first.ID, true)
		expect("at first", 2)
		in.Reference(first.ID, false)
		in.Reference(first.ID, false)
		expect("after two calls of unref", 1)
		in.Reference(first.ID, true)
		expect("after ref", 2)
		in.Cancel(first.ID)
		expect("after Cancel", 1)
		<-first.done
		in.removeTask(first)
		in.Reference(first.ID, true)
		expect("after the canceled task has gone", 1)
		in.Reference(second.ID, false)
		expect("with none referenced", 0)
	})
}

func TestAnUnreferencedTaskIsCanceledWithItsCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var task *Task
		inCall(t, func(in *Instance) {
			task = startBlocked(t, in, true)
			in.Reference(task.ID, false)
			if synctest.Wait(); task.Ready() {
				t.Error("the task ended before its call")
			}
		})
		<-task.done
		if !task.abandoned || !errors.Is(task.err, context.Canceled) {
			t.Errorf("abandoned is %v, and the error is %v", task.abandoned, task.err)
		}
	})
}

func TestTasksThatWaitForEventsNeedNoPlaceAmongTheRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inCall(t, func(in *Instance) {
			for i := range 2 * MaxRunningTasks {
				if !startBlocked(t, in, i%2 == 0).started {
					t.Fatalf("task %d was queued", i)
				}
			}
			if startBlocked(t, in, false).started || !startBlocked(t, in, true).started {
				t.Error("with every place taken, only a task that waits for an event should start")
			}
		})
	})
}
