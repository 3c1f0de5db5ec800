// Package alarm stops a call when its context ends, with little overhead for short calls.
package alarm

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Deadline is context.WithTimeout for one call, at half the cost. Most calls never
// ask for Done, so the real context behind it is made only if one does.
type Deadline struct {
	context.Context
	at time.Time
	// isLong says that the timeout is longer than an Alarm may wait before it watches.
	isLong bool
	// Owner is the VM or pool that runs the call, which Inside looks for.
	Owner any

	mutex    sync.Mutex
	real     context.Context
	cancel   context.CancelFunc
	finished bool
	// alarm is the one that has been armed for the call, if any.
	alarm atomic.Pointer[Alarm]
}

// After returns a context that ends after timeout, or at Finish.
func After(parent context.Context, timeout time.Duration) *Deadline {
	return &Deadline{Context: parent, at: time.Now().Add(timeout), isLong: timeout > 2*grace}
}

func (d *Deadline) Deadline() (time.Time, bool) {
	if earlier, ok := d.Context.Deadline(); ok && earlier.Before(d.at) {
		return earlier, true
	}
	return d.at, true
}

func (d *Deadline) Done() <-chan struct{} { return d.materialize().Done() }
func (d *Deadline) Err() error            { return d.materialize().Err() }

func (d *Deadline) Value(key any) any {
	if wanted, ok := key.(ownedBy); ok && wanted.owner == d.Owner {
		return d
	}
	if _, ok := key.(ownerKey); ok && d.Owner != nil {
		return d.Owner
	}
	return d.materialize().Value(key)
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

// materialize returns the real context, and makes it on first use.
func (d *Deadline) materialize() context.Context {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.real == nil {
		d.real, d.cancel = context.WithDeadline(d.Context, d.at)
		if d.finished {
			d.cancel()
		}
	}
	return d.real
}

// Finish cancels the context.
func (d *Deadline) Finish() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.finished = true
	if d.cancel != nil {
		d.cancel()
	}
}

// Abort cancels the context of a call that is still running. Any goroutine may call it.
func (d *Deadline) Abort() {
	d.Finish()
	if a := d.alarm.Load(); a != nil {
		a.watch()
	}
}

// grace is how long a call may run before its Alarm watches its deadline.
const grace = 10 * time.Millisecond

// Alarm calls a function when the context of a call ends. One Alarm serves all the calls of a machine.
//
// To set and stop a timer takes longer than a short call does. So one timer is left running across calls, and only the
// call that it finds under way has its deadline watched.
type Alarm struct {
	stop     func()
	stopDone chan struct{}
	// onTick is tick, and onParent is watch. They are kept so that no call allocates them.
	onTick, onParent func()
	// ignoreParent is set while the end of the parent of the call's deadline would start the watching.
	ignoreParent func() bool

	mutex   sync.Mutex
	timer   *time.Timer
	ticking bool
	// ctx is the armed call's, and disarm is set once it is being watched.
	ctx    context.Context
	disarm func() bool
}

// New returns an alarm that calls stop, on a goroutine of its own.
func New(stop func()) *Alarm {
	a := &Alarm{stopDone: make(chan struct{}, 1)}
	a.stop = func() {
		stop()
		a.stopDone <- struct{}{}
	}
	a.onTick, a.onParent = a.tick, a.watch
	return a
}

// Arm watches ctx until Disarm.
func (a *Alarm) Arm(ctx context.Context) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.ctx = ctx
	d, ok := ctx.(*Deadline)
	if !ok || !d.isLong {
		a.watchLocked()
		return
	}
	d.alarm.Store(a)
	if d.Context.Done() != nil {
		a.ignoreParent = context.AfterFunc(d.Context, a.onParent)
	}
	if a.timer == nil {
		a.timer = time.AfterFunc(grace, a.onTick)
	} else if !a.ticking {
		a.timer.Reset(grace)
	}
	a.ticking = true
}

func (a *Alarm) tick() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.ticking = false
	a.watchLocked()
}

// watch starts to watch the armed call, if there is one. It does no harm if it was meant for an earlier call.
func (a *Alarm) watch() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.watchLocked()
}

func (a *Alarm) watchLocked() {
	if a.ctx != nil && a.disarm == nil {
		a.disarm = context.AfterFunc(a.ctx, a.stop)
	}
}

// Disarm reports whether stop was called. If so, stop has already returned and cannot affect the next call.
func (a *Alarm) Disarm() (fired bool) {
	a.mutex.Lock()
	if a.ignoreParent != nil && !a.ignoreParent() {
		a.watchLocked()
	}
	disarm := a.disarm
	a.ctx, a.disarm, a.ignoreParent = nil, nil, nil
	a.mutex.Unlock()
	if fired = disarm != nil && !disarm(); fired {
		<-a.stopDone
	}
	return fired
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
	deadline := &Deadline{Context: joined, at: at, Owner: outer.Value(ownerKey{})}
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
