package bridge

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
)

// maxCallbackDepth limits how deeply script and Go calls can nest in each other, since that uses the Go stack.
const maxCallbackDepth = 200

// EngineLock keeps an engine on one goroutine at a time, while any goroutine may call a script's callback. It is no
// plain mutex, since a script that waits for a Go function must let callbacks in: the function may be waiting for one.
// So a callback starts either when the VM is idle, or while the script is in a Go function, which then does not return
// to the script until the callback has ended.
type EngineLock struct {
	// Outside runs a callback that arrives while the VM is idle, as a call of its own. It returns ErrPaused if another
	// call took the VM first and is now in a Go function, so that the callback should run inside that call.
	Outside func(ctx context.Context, run func(context.Context) error) error
	// Callbacks is set once Go code holds a callback. Until then no locking is needed.
	Callbacks bool
	// BeforeEnd, if set, runs at the end of each call from the host, while that still holds the lock. It must not
	// Pause.
	BeforeEnd func()

	// state is atomic since each Go function changes it twice. The mutex is needed only to wait.
	state   atomic.Int32
	waiters atomic.Int32
	mutex   sync.Mutex
	changed sync.Cond
}

// The lowest bit of EngineLock.state says whether the engine is running. The other bits hold the depth of calls,
// which is 0 when the VM is idle.
const (
	engineRunning = 1
	oneLevel      = 2
)

func (l *EngineLock) wakeIfWaiting() {
	if l.waiters.Load() > 0 {
		l.wake()
	}
}

// wake wakes all waiters. It takes the mutex so that it cannot come between a waiter's check and its wait.
func (l *EngineLock) wake() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.changed.Broadcast()
}

// CallbackIsWaiting reports whether the running code keeps a callback from starting.
func (l *EngineLock) CallbackIsWaiting() bool { return l.waiters.Load() > 0 }

// await returns once done has reported true.
func (l *EngineLock) await(done func() bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.waiters.Add(1)
	defer l.waiters.Add(-1)
	for !done() {
		l.changed.Wait()
	}
}

// changeDepth adds levels to the depth of calls, and sets or clears the running bit in the same step.
func (l *EngineLock) changeDepth(levels, runningBit int32) {
	for {
		state := l.state.Load()
		if l.state.CompareAndSwap(state, state&^engineRunning+levels*oneLevel+runningBit) {
			break
		}
	}
	l.wakeIfWaiting()
}

// Begin marks the start of a call from the host.
func (l *EngineLock) Begin() { l.changeDepth(1, engineRunning) }

// End marks the end of a call from the host.
func (l *EngineLock) End() {
	defer l.changeDepth(-1, 0)
	if l.BeforeEnd != nil {
		l.BeforeEnd()
	}
}

// Pause marks the start of a Go function. Its result goes to Resume.
func (l *EngineLock) Pause() (paused int32) {
	paused = l.state.Load()
	if paused&engineRunning != 0 {
		paused = l.state.Add(-engineRunning)
		l.wakeIfWaiting()
	}
	return paused
}

// Resume waits for the callbacks that started since Pause.
func (l *EngineLock) Resume(paused int32) {
	resumed := paused
	if paused > 0 {
		resumed += engineRunning
	}
	if !l.state.CompareAndSwap(paused, resumed) {
		l.await(func() bool { return l.state.CompareAndSwap(paused, resumed) })
	}
}

// Callback runs a script's function as soon as that is safe. If the VM is idle it passes outside to Outside.
// Otherwise it calls nested inside the running call.
func (l *EngineLock) Callback(ctx context.Context, outside func(context.Context) error, nested func() error) error {
	for ctx.Err() == nil {
		switch state := l.state.Load(); {
		case state&engineRunning != 0:
			stop := context.AfterFunc(ctx, l.wake)
			l.await(func() bool { return l.state.Load()&engineRunning == 0 || ctx.Err() != nil })
			stop()
		case state == 0 && l.Outside != nil:
			if err := l.Outside(ctx, outside); err != ErrPaused {
				return err
			}
		case state/oneLevel > maxCallbackDepth:
			return fault.New(fault.Limit, "callbacks are nested more than %d deep", maxCallbackDepth)
		case l.state.CompareAndSwap(state, state+oneLevel+engineRunning):
			return l.runLocked(nested)
		}
	}
	return ctx.Err()
}

// ErrPaused is the cause with which the context of UntilPaused ends.
var ErrPaused = errors.New("the script is waiting for a Go function")

// UntilPaused returns a context that also ends when a script waits for a Go function. A callback that queues for
// the VM must watch that, since the function may be waiting for it.
func (l *EngineLock) UntilPaused(parent context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	context.AfterFunc(ctx, l.wake)
	go func() {
		l.await(func() bool {
			state := l.state.Load()
			return state > 0 && state&engineRunning == 0 || ctx.Err() != nil
		})
		cancel(ErrPaused)
	}()
	return ctx, func() { cancel(nil) }
}

func (l *EngineLock) runLocked(nested func() error) error {
	defer l.changeDepth(-1, 0)
	return nested()
}

// RunGo calls a Go function for a script, letting callbacks in meanwhile. Those that need one of the objects wait
// until the function has returned.
func RunGo[R any](in *Instance, call func() (R, error), objects ...*Object) (R, error) {
	if in.Meter != nil {
		return runMetered(in, call, objects)
	}
	return runUnlocked(in, call, objects)
}

func runUnlocked[R any](in *Instance, call func() (R, error), objects []*Object) (R, error) {
	if !in.Callbacks {
		return call()
	}
	maker := in.handleMaker
	setBusy(objects, true)
	paused := in.Pause()
	defer func() {
		if setBusy(objects, false) {
			in.wakeIfWaiting()
		}
		in.Resume(paused)
		in.handleMaker = maker
	}()
	return call()
}
