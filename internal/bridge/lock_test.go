package bridge

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/sennit/sennit/core/fault"
)

func newTurns() *Turns {
	turns := &Turns{}
	turns.changed.L = &turns.mutex
	return turns
}

func TestCallbackOnIdleVMRunsOutside(t *testing.T) {
	turns, want := newTurns(), errors.New("outside")
	turns.Outside = func(ctx context.Context, run func(context.Context) error) error { return run(ctx) }
	err := turns.Callback(t.Context(), func(context.Context) error { return want }, func() error { return nil })
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want the error of the outside function", err)
	}
}

func TestCallbackWaitsForPauseAndResumeWaitsForCallback(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns, release := newTurns(), make(chan struct{})
		var started, resumed bool
		turns.Begin()
		go func() {
			if err := turns.Callback(t.Context(), nil, func() error { started = true; <-release; return nil }); err != nil {
				t.Error(err)
			}
		}()
		synctest.Wait()
		if started || !turns.CallbackIsWaiting() {
			t.Error("the callback did not wait for the running engine")
		}
		paused := turns.Pause()
		synctest.Wait()
		if !started {
			t.Error("the callback did not start during the pause")
		}
		go func() { turns.Resume(paused); resumed = true }()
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
		turns := newTurns()
		turns.Begin()
		ctx, cancel := context.WithTimeout(t.Context(), 1)
		defer cancel()
		err := turns.Callback(ctx, nil, func() error { return nil })
		if !errors.Is(err, context.DeadlineExceeded) || turns.CallbackIsWaiting() {
			t.Fatalf("got %v and waiting = %v, want a timeout and no waiter", err, turns.CallbackIsWaiting())
		}
	})
}

func TestCallbackDepthIsLimited(t *testing.T) {
	turns, depth := newTurns(), 0
	var recurse func() error
	recurse = func() error {
		defer turns.Resume(turns.Pause())
		return turns.Callback(t.Context(), nil, func() error { depth++; return recurse() })
	}
	turns.Begin()
	err := recurse()
	turns.End()
	if known, ok := errors.AsType[*fault.Error](err); !ok || known.Code != fault.Limit || depth != maxCallbackDepth {
		t.Errorf("got %v at depth %d, want a limit at depth %d", err, depth, maxCallbackDepth)
	}
	if state := turns.state.Load(); state != 0 {
		t.Errorf("the state is %d after the call, want idle", state)
	}
}

func TestTurnIsReleasedAfterPanic(t *testing.T) {
	turns := newTurns()
	turns.BeforeEnd = func() { panic("in BeforeEnd") }
	defer func() {
		if recovered := recover(); recovered == nil || turns.state.Load() != 0 {
			t.Errorf("recovered %v in state %d, want a panic and an idle VM", recovered, turns.state.Load())
		}
	}()
	turns.Begin()
	turns.End()
}

func TestCallbacksNeverOverlapTheScript(t *testing.T) {
	const goroutines, rounds = 8, 200
	turns, count := newTurns(), 0
	// The count has no lock of its own, so an overlap loses an update or trips the race detector.
	increment := func() error { count++; return nil }
	turns.Begin()
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			for range rounds {
				if err := turns.Callback(t.Context(), nil, increment); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range rounds {
		count++
		turns.Resume(turns.Pause())
	}
	paused := turns.Pause()
	group.Wait()
	turns.Resume(paused)
	if want := (goroutines + 1) * rounds; count != want {
		t.Errorf("counted %d, want %d", count, want)
	}
}
