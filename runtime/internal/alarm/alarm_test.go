package alarm

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// sleep moves the fake clock on, and lets all that is then due happen.
func sleep(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestAnAlarmFiresOnlyForTheCallThatItWatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stops atomic.Int32
		alarm := New(func() { stops.Add(1) })
		parent, cancel := context.WithCancel(context.Background())
		defer cancel()
		for _, c := range []struct {
			name   string
			parent context.Context
			during func(*Deadline)
			want   error
		}{
			{"a short call", context.Background(), func(*Deadline) { sleep(900 * time.Millisecond) }, nil},
			{"the next one", context.Background(), func(*Deadline) { sleep(900 * time.Millisecond) }, nil},
			{"a long call", context.Background(), func(*Deadline) { sleep(time.Second) }, context.DeadlineExceeded},
			{"an aborted call", context.Background(), func(d *Deadline) { d.Abort(); sleep(0) }, context.Canceled},
			{"a canceled parent", parent, func(*Deadline) { cancel(); sleep(0) }, context.Canceled},
		} {
			call := After(c.parent, time.Second)
			alarm.Arm(call)
			c.during(call)
			fired, stopped := alarm.Disarm(), stops.Swap(0) == 1
			if fired != (c.want != nil) || stopped != fired || call.Err() != c.want {
				t.Errorf("%s: fired %v, stopped %v, with %v", c.name, fired, stopped, call.Err())
			}
			call.Finish()
		}
	})
}

func TestALongTimeoutIsLateByNoMoreThanTheGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stopped atomic.Bool
		alarm, call := New(func() { stopped.Store(true) }), After(context.Background(), time.Minute)
		alarm.Arm(call)
		if sleep(time.Minute - 1); stopped.Load() {
			t.Error("the call was stopped early")
		}
		if sleep(grace + 1); !alarm.Disarm() || call.Err() != context.DeadlineExceeded {
			t.Errorf("the call was not stopped: %v", call.Err())
		}
	})
}

func TestInsideFindsOnlyARunningCallOfTheOwner(t *testing.T) {
	type key struct{}
	call := After(context.WithValue(t.Context(), key{}, 1), time.Hour)
	call.Owner = "vm"
	hidden := WithoutValues(call)
	if !Inside(hidden, "vm") || hidden.Value(key{}) != nil {
		t.Error("WithoutValues must keep the owner, and nothing else")
	}
	if Inside(call, "another") || Inside(context.WithoutCancel(call), "vm") {
		t.Error("another owner, or detached work, counts as inside")
	}
	if call.Finish(); Inside(call, "vm") {
		t.Error("a call that has ended counts as inside")
	}
}

// newInterrupter returns one that watches a call of a second, and the flag that it sets to stop the engine.
func newInterrupter(t *testing.T) (*Interrupter, *atomic.Bool) {
	interrupted, call := new(atomic.Bool), After(context.Background(), time.Second)
	i := NewInterrupter(func() { interrupted.Store(true) }, func() { interrupted.Store(false) }, context.Context.Err)
	i.Arm(call)
	t.Cleanup(func() {
		i.Disarm()
		call.Finish()
	})
	return i, interrupted
}

func TestTheEndOfNestedWorkDoesNotStopTheCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		i, interrupted := newInterrupter(t)
		short, cancel := context.WithTimeout(context.Background(), time.Millisecond)
		defer cancel()
		err := i.Nest(short, func(context.Context) error {
			if sleep(time.Millisecond); !interrupted.Load() {
				t.Error("the work was not interrupted")
			}
			return context.Canceled
		})
		if err != context.DeadlineExceeded || interrupted.Load() {
			t.Errorf("got %v, with the call interrupted: %v", err, interrupted.Load())
		}
		err = i.Nest(context.Background(), func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})
		if err != context.DeadlineExceeded || !interrupted.Load() {
			t.Errorf("at the call's own deadline got %v, with the call interrupted: %v", err, interrupted.Load())
		}
	})
}

func TestAScriptMayUnwindOnceAndBriefly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		i, interrupted := newInterrupter(t)
		sleep(time.Second)
		i.AllowUnwinding()
		if sleep(unwindingTime / 2); interrupted.Load() || !i.Unwinding() {
			t.Error("the script had no time to unwind")
		}
		i.AllowUnwinding()
		if sleep(unwindingTime / 2); !interrupted.Load() || i.Unwinding() {
			t.Error("a second error gave the script more time")
		}
	})
}
