package bridge

import (
	"context"
	"sync"

	"github.com/sennit/sennit/core/fault"
)

// deepestCallback bounds script, Go, script, Go... nesting, which uses the Go stack.
const deepestCallback = 200

// Turns lets any goroutine call a script's callback. The engine runs on one
// goroutine at a time: a callback starts when the VM is idle, or while the script
// waits for a Go function, which then does not return until the callback has.
type Turns struct {
	// Outside runs a callback that arrives while the VM is idle, as a call of its own.
	Outside func(ctx context.Context, run func(context.Context) error) error
	// Callbacks is set once Go code holds one; until then no locking is needed.
	Callbacks bool

	mutex   sync.Mutex
	changed sync.Cond
	running bool
	depth   int // 0 when idle
}

func (t *Turns) set(depthChange int, running bool) (depth int) {
	t.mutex.Lock()
	t.depth += depthChange
	t.running, depth = running, t.depth
	t.mutex.Unlock()
	t.changed.Broadcast()
	return depth
}

// wake takes the mutex so that it cannot come between a waiter's check and its wait.
func (t *Turns) wake() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.changed.Broadcast()
}

// Begin marks the start of a call from the host.
func (t *Turns) Begin() { t.set(1, true) }

// End marks the end of a call from the host.
func (t *Turns) End() { t.set(-1, false) }

// Pause marks the start of a Go function. Its result goes to Resume.
func (t *Turns) Pause() (depth int) { return t.set(0, false) }

// Resume waits for the callbacks that started since Pause.
func (t *Turns) Resume(depth int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for t.running || t.depth != depth {
		t.changed.Wait()
	}
	t.running = depth > 0
}

// Callback runs a script's function when it is safe to: through Outside if the VM is idle, and else as nested.
func (t *Turns) Callback(ctx context.Context, outside func(context.Context) error, nested func() error) error {
	t.mutex.Lock()
	if t.running {
		defer context.AfterFunc(ctx, t.wake)()
	}
	for t.running && ctx.Err() == nil {
		t.changed.Wait()
	}
	if err := ctx.Err(); err != nil {
		t.mutex.Unlock()
		return err
	}
	if t.depth == 0 && t.Outside != nil {
		t.mutex.Unlock()
		return t.Outside(ctx, outside)
	}
	if t.depth > deepestCallback {
		t.mutex.Unlock()
		return fault.New(fault.Limit, "callbacks are nested more than %d deep", deepestCallback)
	}
	t.depth++
	t.running = true
	t.mutex.Unlock()
	defer t.End()
	return nested()
}

// RunGo calls a Go function for a script, letting callbacks in meanwhile.
func RunGo[R any](in *Instance, call func() (R, error)) (R, error) {
	if in.Callbacks {
		defer in.Resume(in.Pause())
	}
	return call()
}
