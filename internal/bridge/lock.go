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

// Turns lets any goroutine call a script's callback. The engine runs on one
// goroutine at a time: a callback starts when the VM is idle, or while the script
// waits for a Go function, which then does not return until the callback has.
type Turns struct {
	// Outside runs a callback that arrives while the VM is idle, as a call of its own. It returns ErrPaused
	// if another call came first, and now lets callbacks in.
	Outside func(ctx context.Context, run func(context.Context) error) error
	// Callbacks is set once Go code holds a callback. Until then no locking is needed.
	Callbacks bool
	// BeforeEnd, if set, runs at the end of each call from the host, while that still has the turn. It must not Pause.
	BeforeEnd func()

	// state is atomic since each Go function changes it twice. The mutex is needed only to wait.
	state   atomic.Int32
	waiters atomic.Int32
	mutex   sync.Mutex
	changed sync.Cond
}

// The lowest bit of Turns.state says whether the engine is running. The other bits hold the depth of calls,
// which is 0 when the VM is idle.
const (
	engineRunning = 1
	oneLevel      = 2
)

func (t *Turns) wakeIfWaiting() {
	if t.waiters.Load() > 0 {
		t.wake()
	}
}

// wake wakes all waiters. It takes the mutex so that it cannot come between a waiter's check and its wait.
func (t *Turns) wake() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.changed.Broadcast()
}

// CallbackIsWaiting reports whether the running code keeps a callback from starting.
func (t *Turns) CallbackIsWaiting() bool { return t.waiters.Load() > 0 }

// await returns once done has reported true.
func (t *Turns) await(done func() bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.waiters.Add(1)
	defer t.waiters.Add(-1)
	for !done() {
		t.changed.Wait()
	}
}

func (t *Turns) changeDepth(levels, runningBit int32) {
	for {
		state := t.state.Load()
		if t.state.CompareAndSwap(state, state&^engineRunning+levels*oneLevel+runningBit) {
			break
		}
	}
	t.wakeIfWaiting()
}

// Begin marks the start of a call from the host.
func (t *Turns) Begin() { t.changeDepth(1, engineRunning) }

// End marks the end of a call from the host.
func (t *Turns) End() {
	defer t.changeDepth(-1, 0)
	if t.BeforeEnd != nil {
		t.BeforeEnd()
	}
}

// Pause marks the start of a Go function. Its result goes to Resume.
func (t *Turns) Pause() (paused int32) {
	paused = t.state.Load()
	if paused&engineRunning != 0 {
		paused = t.state.Add(-engineRunning)
		t.wakeIfWaiting()
	}
	return paused
}

// Resume waits for the callbacks that started since Pause.
func (t *Turns) Resume(paused int32) {
	resumed := paused
	if paused > 0 {
		resumed += engineRunning
	}
	if !t.state.CompareAndSwap(paused, resumed) {
		t.await(func() bool { return t.state.CompareAndSwap(paused, resumed) })
	}
}

// Callback runs a script's function as soon as that is safe. If the VM is idle it passes outside to Outside.
// Otherwise it calls nested inside the running call.
func (t *Turns) Callback(ctx context.Context, outside func(context.Context) error, nested func() error) error {
	for ctx.Err() == nil {
		switch state := t.state.Load(); {
		case state&engineRunning != 0:
			stop := context.AfterFunc(ctx, t.wake)
			t.await(func() bool { return t.state.Load()&engineRunning == 0 || ctx.Err() != nil })
			stop()
		case state == 0 && t.Outside != nil:
			if err := t.Outside(ctx, outside); err != ErrPaused {
				return err
			}
		case state/oneLevel > maxCallbackDepth:
			return fault.New(fault.Limit, "callbacks are nested more than %d deep", maxCallbackDepth)
		case t.state.CompareAndSwap(state, state+oneLevel+engineRunning):
			return t.runInTurn(nested)
		}
	}
	return ctx.Err()
}

// ErrPaused is the cause with which the context of UntilPaused ends.
var ErrPaused = errors.New("the script is waiting for a Go function")

// UntilPaused returns a context that also ends when a script waits for a Go function. A callback that queues for
// the VM must watch that, since the function may be waiting for it.
func (t *Turns) UntilPaused(parent context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	context.AfterFunc(ctx, t.wake)
	go func() {
		t.await(func() bool {
			state := t.state.Load()
			return state > 0 && state&engineRunning == 0 || ctx.Err() != nil
		})
		cancel(ErrPaused)
	}()
	return ctx, func() { cancel(nil) }
}

func (t *Turns) runInTurn(nested func() error) error {
	defer t.changeDepth(-1, 0)
	return nested()
}

// RunGo calls a Go function for a script, letting callbacks in meanwhile. Those that need one of the objects wait
// until the function has returned.
func RunGo[R any](in *Instance, call func() (R, error), objects ...*Object) (R, error) {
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
