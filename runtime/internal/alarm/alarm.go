// Package alarm stops a call when its context ends, with little overhead for short calls.
package alarm

import (
	"context"
	"sync"
	"time"
)

// Deadline is context.WithTimeout for one call, at half the cost. Most calls never
// ask for Done, so the real context behind it is made only if one does.
type Deadline struct {
	context.Context
	at time.Time
	// Owner is the VM or pool that runs the call, which Inside looks for.
	Owner any

	mutex    sync.Mutex
	real     context.Context
	cancel   context.CancelFunc
	finished bool
	// timer is that of the Alarm which is watching the deadline, if it does not watch the real context.
	timer *time.Timer
}

// After returns a context that ends after timeout, or at Finish.
func After(parent context.Context, timeout time.Duration) *Deadline {
	return &Deadline{Context: parent, at: time.Now().Add(timeout)}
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
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.timer != nil && d.timer.Stop() {
		d.timer.Reset(0)
	}
}

// Alarm calls a function when the context of a call ends. One Alarm serves all the calls of a machine, and reuses its
// timer.
type Alarm struct {
	stop     func()
	stopDone chan struct{}
	timer    *time.Timer
	// ctx is the armed call's. Either disarm is set, or the timer is running.
	ctx    context.Context
	disarm func() bool
}

// New returns an alarm that calls stop, on a goroutine of its own.
func New(stop func()) *Alarm {
	a := &Alarm{stopDone: make(chan struct{}, 1)}
	a.stop = func() {
		<-a.ctx.Done() // the timer may be a moment ahead of it
		stop()
		a.stopDone <- struct{}{}
	}
	return a
}

// Arm watches ctx until Disarm.
func (a *Alarm) Arm(ctx context.Context) {
	a.ctx = ctx
	d, ok := ctx.(*Deadline)
	if !ok || d.Context.Done() != nil {
		a.disarm = context.AfterFunc(ctx, a.stop)
		return
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	delay := time.Until(d.at)
	if d.finished {
		delay = 0
	}
	if a.timer == nil {
		a.timer = time.AfterFunc(delay, a.stop)
	} else {
		a.timer.Reset(delay)
	}
	d.timer = a.timer
}

// Disarm reports whether stop was called. If so, stop has already returned and cannot affect the next call.
func (a *Alarm) Disarm() (fired bool) {
	if a.disarm != nil {
		fired = !a.disarm()
	} else {
		d := a.ctx.(*Deadline)
		d.mutex.Lock()
		d.timer, fired = nil, !a.timer.Stop()
		d.mutex.Unlock()
	}
	if fired {
		<-a.stopDone
	}
	a.ctx, a.disarm = nil, nil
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
