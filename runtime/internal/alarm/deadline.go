package alarm

import (
	"context"
	"sync/atomic"
	"time"
	"weak"
)

// Deadline is context.WithTimeout for one call, at a fraction of the cost. Most calls never use their context, so the
// real one behind it is made only if one does.
type Deadline struct {
	context.Context
	// Owner is the VM or pool that runs the call, which Inside looks for.
	Owner any
	// at is nil for a long timeout, which starts when the real context is made. An Alarm does that within its grace, so a
	// short call need not even read the clock.
	at      *time.Time
	timeout time.Duration
	// real is nil at first, and is finishedUnused if the call has ended before anyone used its context.
	real atomic.Pointer[realContext]
	// alarm is the one that has been armed for the call, if any. A host may keep the context for longer than the VM.
	alarm atomic.Pointer[weak.Pointer[Alarm]]
}

type realContext struct {
	context.Context
	cancel context.CancelFunc
}

var finishedUnused = new(realContext)

// After returns a context that ends after timeout, or at Finish. The call must arm an Alarm with it, or else use it,
// right away.
func After(parent context.Context, timeout time.Duration) *Deadline {
	d := &Deadline{Context: parent, timeout: timeout}
	if timeout <= 100*grace {
		d.at = new(time.Now().Add(timeout))
	}
	return d
}

func (d *Deadline) Deadline() (time.Time, bool) { return d.materialize().Deadline() }
func (d *Deadline) Done() <-chan struct{}       { return d.materialize().Done() }
func (d *Deadline) Err() error                  { return d.materialize().Err() }

func (d *Deadline) Value(key any) any {
	if wanted, ok := key.(ownedBy); ok && wanted.owner == d.Owner {
		return d
	}
	if _, ok := key.(ownerKey); ok && d.Owner != nil {
		return d.Owner
	}
	return d.materialize().Value(key)
}

// materialize returns the real context, and makes it on first use.
func (d *Deadline) materialize() context.Context {
	for {
		known := d.real.Load()
		if known != nil && known != finishedUnused {
			return known.Context
		}
		at, made := d.at, new(realContext)
		if at == nil {
			at = new(time.Now().Add(d.timeout))
		}
		if made.Context, made.cancel = context.WithDeadline(d.Context, *at); known == finishedUnused {
			made.cancel()
		}
		if d.real.CompareAndSwap(known, made) {
			return made.Context
		}
		made.cancel()
	}
}

// Finish cancels the context.
func (d *Deadline) Finish() {
	if !d.real.CompareAndSwap(nil, finishedUnused) {
		if known := d.real.Load(); known != finishedUnused {
			known.cancel()
		}
	}
}

// Abort cancels the context of a call that is still running. Any goroutine may call it.
func (d *Deadline) Abort() {
	d.Finish()
	if armed := d.alarm.Load(); armed != nil {
		if a := armed.Value(); a != nil {
			a.watch()
		}
	}
}

type ownedBy struct{ owner any }

// Inside reports whether ctx comes from a running call of owner's, and ends with it. A context that was
// detached for work that outlasts the call has another deadline, and does not count.
func Inside(ctx context.Context, owner any) bool {
	call, ok := ctx.Value(ownedBy{owner}).(*Deadline)
	if !ok || call.Err() != nil {
		return false
	}
	own, _ := ctx.Deadline()
	calls, _ := call.Deadline()
	return own.Equal(calls)
}

// Within returns a context that has the values of own, and ends when own or outer does.
// Call finish when the work under it is over.
func Within(outer, own context.Context) (_ context.Context, finish func()) {
	joined, cancel := context.WithCancel(own)
	at, bounded := outer.Deadline()
	stopWatching := context.AfterFunc(outer, func() {
		if !bounded || time.Now().Before(at) { // a deadline ends both, and keeps its own error
			cancel()
		}
	})
	if !bounded {
		return joined, func() { stopWatching(); cancel() }
	}
	deadline := &Deadline{Context: joined, at: &at, Owner: outer.Value(ownerKey{})}
	return deadline, func() { stopWatching(); deadline.Finish(); cancel() }
}

// ownerKey finds the Owner of the nearest Deadline that has one.
type ownerKey struct{}

// WithoutValues returns a context that ends with ctx, and hides all that its caller put in it.
func WithoutValues(ctx context.Context) context.Context { return withoutValues{ctx} }

type withoutValues struct{ context.Context }

func (w withoutValues) Value(key any) any {
	switch key.(type) {
	case ownedBy, ownerKey:
		return w.Context.Value(key)
	}
	return nil
}
