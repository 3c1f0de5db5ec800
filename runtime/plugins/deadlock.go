package plugins

import (
	"context"
	"slices"
	"time"

	"github.com/sennit/sennit/internal/bridge"
)

// A plugin that calls another through the host keeps its seat while it waits. If all the seats are kept so, none will
// ever be free, and the room opens one VM more than its limit. That is better than failing a call that has done no wrong.

// suspectedDeadlock is how long the room may stall while a call from a script waits, if the call's context does not say
// from which VM it comes.
const suspectedDeadlock = time.Second

// nestedWait is a waiting call that a script has made.
type nestedWait struct {
	// ctx has the seats of the VMs that are waiting for the call, as keys. It is nil if the host has not passed it on.
	ctx context.Context
}

// noteWait is told of each call that waits for a seat or a VM, and gives the function that ends the wait.
func (r *room) noteWait(ctx context.Context, l *launcher) (end func()) {
	if ctx.Value(r) == nil {
		if !r.crowded.Load() || bridge.InstanceIn(ctx) != nil || !bridge.InsideCall() {
			return func() {}
		}
		ctx = nil
	}
	wait := &nestedWait{ctx}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.nestedWaits[l] = append(r.nestedWaits[l], wait)
	for _, g := range r.sharing[l] {
		r.promote(g)
	}
	r.serve()
	return func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		unlist(r.nestedWaits, l, wait)
	}
}

// The caller of each method below must hold the mutex.

// promote lets a guest go first, since the script that waits for it has a seat to give back.
func (r *room) promote(g *guest) {
	g.nested = true
	r.queue.MoveToFront(g.place)
}

// isDeadlocked reports whether no call can end and free a seat. It relies on a search that has just found none idle.
func (r *room) isDeadlocked() bool {
	if r.now()-r.moved >= suspectedDeadlock && r.anyWait(func(w *nestedWait) bool { return w.ctx == nil }) {
		return true
	}
	if r.canSpill() || slices.ContainsFunc(r.stopping, func(s *seat) bool { return !r.isWaiting(s) }) {
		return false
	}
	for _, s := range r.seats {
		if s.use == bridge.InCall && !r.isWaiting(s) {
			return false
		}
	}
	return len(r.seats)+len(r.stopping) == r.taken
}

// isWaiting reports whether a call from a seat's VM is waiting.
func (r *room) isWaiting(s *seat) bool {
	return r.anyWait(func(w *nestedWait) bool { return w.ctx != nil && w.ctx.Value(s) != nil })
}

func (r *room) anyWait(matches func(*nestedWait) bool) bool {
	for _, waits := range r.nestedWaits {
		if slices.ContainsFunc(waits, matches) {
			return true
		}
	}
	return false
}
