package bridge

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/sennit/sennit/core/fault"
)

func newLock() *EngineLock {
	lock := &EngineLock{}
	lock.changed.L = &lock.mutex
	return lock
}

func TestCallbackOnIdleVMRunsOutside(t *testing.T) {
	lock, want := newLock(), errors.New("outside")
	lock.Outside = func(ctx context.Context, run func(context.Context) error) error { return run(ctx) }
	err := lock.Callback(t.Context(), func(context.Context) error { return want }, func() error { return nil })
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want the error of the outside function", err)
	}
}

func TestCallbackWaitsForPauseAndResumeWaitsForCallback(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lock, release := newLock(), make(chan struct{})
		var started, resumed bool
		lock.Begin()
		go func() {
			if err := lock.Callback(t.Context(), nil, func() error { started = true; <-release; return nil }); err != nil {
				t.Error(err)
			}
		}()
		synctest.Wait()
		if started || !lock.CallbackIsWaiting() {
			t.Error("the callback did not wait for the running engine")
		}
		paused := lock.Pause()
		synctest.Wait()
		if !started {
			t.Error("the callback did not start during the pause")
		}
		go func() { lock.Resume(paused); resumed = true }()
		synctest.Wait()
		if resumed {
			t.Error("the script resumed while the callback was running")
		}
		close(release)
		synctest.Wait()
		if !resumed {
			t.Error("the script did not resume after the callback")
		}
	})
}

func TestWaitingCallbackEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lock := newLock()
		lock.Begin()
		ctx, cancel := context.WithTimeout(t.Context(), 1)
		defer cancel()
		err := lock.Callback(ctx, nil, func() error { return nil })
		if !errors.Is(err, context.DeadlineExceeded) || lock.CallbackIsWaiting() {
			t.Fatalf("got %v and waiting = %v, want a timeout and no waiter", err, lock.CallbackIsWaiting())
		}
	})
}

func TestCallbackDepthIsLimited(t *testing.T) {
	lock, depth := newLock(), 0
	var recurse func() error
	recurse = func() error {
		defer lock.Resume(lock.Pause())
		return lock.Callback(t.Context(), nil, func() error { depth++; return recurse() })
	}
	lock.Begin()
	err := recurse()
	lock.End()
	if known, ok := errors.AsType[*fault.Error](err); !ok || known.Code != fault.Limit || depth != maxCallbackDepth {
		t.Errorf("got %v at depth %d, want a limit at depth %d", err, depth, maxCallbackDepth)
	}
	if state := lock.state.Load(); state != 0 {
		t.Errorf("the state is %d after the call, want idle", state)
	}
}

func TestLockIsReleasedAfterPanic(t *testing.T) {
	lock := newLock()
	lock.BeforeEnd = func() { panic("in BeforeEnd") }
	defer func() {
		if recovered := recover(); recovered == nil || lock.state.Load() != 0 {
			t.Errorf("recovered %v in state %d, want a panic and an idle VM", recovered, lock.state.Load())
		}
	}()
	lock.Begin()
	lock.End()
}

func TestCallbacksNeverOverlapTheScript(t *testing.T) {
	const goroutines, rounds = 8, 200
	lock, count := newLock(), 0
	// The count has no lock of its own, so an overlap loses an update or trips the race detector.
	increment := func() error { count++; return nil }
	lock.Begin()
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			for range rounds {
				if err := lock.Callback(t.Context(), nil, increment); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range rounds {
		count++
		lock.Resume(lock.Pause())
	}
	paused := lock.Pause()
	group.Wait()
	lock.Resume(paused)
	if want := (goroutines + 1) * rounds; count != want {
		t.Errorf("counted %d, want %d", count, want)
	}
}
