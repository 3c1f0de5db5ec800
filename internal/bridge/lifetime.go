package bridge

import (
	"context"
	"time"
)

// lifetime holds the context state that belongs to the VM itself and not to any one call.
type lifetime struct {
	values map[any]any
	// alive is made on first use, under the mutex, and ends when the instance is closed.
	alive  context.Context
	end    context.CancelFunc
	closed bool
}

type lifetimeKey struct{}

// SetValue puts a value in every context that the VM's Go functions get, even in timers and
// callbacks. It hides a caller's value of the same key. Call it before the VM's first call.
func (in *Instance) SetValue(key, value any) {
	if in.values == nil {
		in.values = map[any]any{}
	}
	in.values[key] = value
}

// Lifetime returns a context that ends when the instance is closed, and has no caller's values.
func (in *Instance) Lifetime() context.Context {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.alive == nil {
		in.alive, in.end = context.WithCancel(context.Background())
		if in.closed {
			in.end()
		}
	}
	return &callContext{Context: in.alive, key: callKey{instance: in}}
}

// InstanceIn finds the VM that gave ctx, or one derived from it, to a Go function. It returns nil for any other.
func InstanceIn(ctx context.Context) *Instance {
	in, _ := ctx.Value(lifetimeKey{}).(*Instance)
	return in
}

// EndLifetime ends the lifetime and the tasks, when the engine that they belong to has gone. A new engine may follow.
func (in *Instance) EndLifetime() {
	in.mutex.Lock()
	end := in.end
	in.alive, in.end = nil, nil
	in.mutex.Unlock()
	if end != nil {
		end()
	}
	for _, t := range in.unfinished {
		t.cancel()
		t.Settle = nil
	}
	in.changeQueue(func() {
		for _, t := range in.unfinished {
			if t.Ready() {
				in.resultBytes -= t.resultBytes
			} else {
				t.orphaned = true
			}
		}
		in.finished, in.polled, in.stalledSince = nil, nil, time.Time{}
	})
	in.unfinished, in.byCaller, in.Due = nil, nil, time.Time{}
	in.failCanceled()
}

// Close ends the lifetime permanently, closes readers and discards drafts.
func (in *Instance) Close() error {
	in.mutex.Lock()
	in.closed = true
	in.mutex.Unlock()
	if !in.Dialect.Promises {
		in.releaseUnawaited()
	}
	in.EndLifetime()
	return in.Resources.Close()
}

// Release lets go of the engine after Close, since the host can hold the instance for long afterwards, through a
// callback or a context. Outside must refuse every callback from then on.
func (in *Instance) Release() {
	in.clearTargets()
	in.states.Clear()
	in.edits = edits{}
	in.Supervisor, in.RunDue, in.BeforeEnd, in.AwaitRemote = nil, nil, nil, nil
}
