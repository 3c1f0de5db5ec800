// Package alarm stops a call when its context ends, with little overhead for short calls.
package alarm

import (
	"context"
	"sync"
	"time"
	"weak"
)

// grace is how long a call may run before its Alarm watches its deadline.
const grace = 10 * time.Millisecond

// Alarm calls a function when the context of a call ends. One Alarm serves all the calls of a machine.
//
// To set and stop a timer takes longer than a short call does. So one timer is left running across calls, and only the
// call that it finds under way has its deadline watched.
type Alarm struct {
	stop     func()
	stopDone chan struct{}
	self     *weak.Pointer[Alarm]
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
	self := weak.Make(a)
	a.onParent, a.self = a.watch, &self
	a.onTick = func() { // the timer must not keep a closed VM alive
		if a := self.Value(); a != nil {
			a.tick()
		}
	}
	return a
}

// Arm watches ctx until Disarm.
func (a *Alarm) Arm(ctx context.Context) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.ctx = ctx
	d, ok := ctx.(*Deadline)
	if !ok || d.timeout <= 2*grace {
		a.watchLocked()
		return
	}
	d.alarm.Store(a.self)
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
