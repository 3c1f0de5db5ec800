package plugins

import (
	"container/heap"
	"slices"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// No time limit frees a VM that is pinned by timers, tasks or callbacks, so a few tenants could keep every seat for good.
// The room moves those that are in a guest's way to its overflow, which holds as many again as the limit. Once that is
// full, the VM that has been there longest is stopped.

const (
	// overflowDelay is how long a guest waits before the room passes its limit, and how long a VM may then be idle.
	overflowDelay = 100 * time.Millisecond
	// overflowStay is the least time in the overflow, so that a burst of calls with brief tasks waits and loses none.
	overflowStay = 500 * time.Millisecond
)

// isPinned reports whether the last search found the VM in no call, and yet not idle.
func (s *seat) isPinned() bool { return s.use == bridge.HasWork || s.use == bridge.HasCallbacks }

func (s *seat) canOverflow() bool { return s.isPinned() && s.overflowed == 0 }

// trim closes the idle VMs that are beyond the limit.
func (r *room) trim() {
	r.mutex.Lock()
	if len(r.seats) > r.limit {
		surplus := len(r.seats) - r.limit
		r.claim(r.now()-overflowDelay, func(s *seat) bool {
			go s.evict()
			surplus--
			return surplus > 0
		})
	}
	r.mutex.Unlock()
	r.finishRound(false, &r.trimming)
}

// The caller of each method below must hold the mutex.

// excess is how many seats are taken beyond the limit and the overflow. It is negative if some are free.
func (r *room) excess() int { return r.taken - len(r.overflow) - r.limit }

// canSpill reports whether spill will free a seat, now or later.
func (r *room) canSpill() bool {
	return slices.ContainsFunc(r.seats, (*seat).canOverflow) &&
		(len(r.overflow) < r.limit || slices.ContainsFunc(r.overflow, r.canStop))
}

// canStop leaves out a VM whose timer or callback is waiting for room itself, since it could not close until it had some.
func (r *room) canStop(s *seat) bool { return s.isPinned() && !r.isWaiting(s) }

// spill moves one pinned VM to the overflow for each guest that has waited long enough. It relies on a search that has
// just found none idle.
func (r *room) spill() {
	now := r.now()
	for place := r.queue.Front(); place != nil; place = place.Next() {
		g := place.Value.(*guest)
		if now-max(g.arrived, g.spilled) < overflowDelay {
			continue
		}
		i := slices.IndexFunc(r.seats, (*seat).canOverflow)
		if i < 0 {
			return
		}
		pinned := r.seats[i]
		if len(r.overflow) == r.limit && !r.stopOldest() {
			return
		}
		pinned.overflowed, g.spilled, r.overflow = now, now, append(r.overflow, pinned)
	}
}

// renewStays is for when the room passes its limit anew. A VM that an earlier crowd has left in the overflow may have
// finished that work long ago, and have only a brief task now.
func (r *room) renewStays() {
	now := r.now()
	for _, s := range r.overflow {
		s.overflowed = now
	}
}

// stopOldest closes the VM that has been in the overflow longest, of those that are in no call. Its seat stays taken
// until it has closed, which can mean waiting for a timer that is running.
func (r *room) stopOldest() bool {
	for _, s := range r.overflow {
		if r.now()-s.overflowed < overflowStay {
			break
		}
		if s.index >= 0 && r.canStop(s) && s.occupant.Seize(r.stoppedError()) {
			heap.Remove(&r.seats, s.index)
			r.overflow, r.stopping = without(r.overflow, s), append(r.stopping, s)
			go s.evict()
			return true
		}
	}
	return false
}

func (r *room) stoppedError() error {
	return fault.New(fault.Limit, "the VM was stopped with its timers, tasks and callbacks, since other plugins were "+
		"waiting and twice MaxLive (%d) were open; let them end sooner, or the host can raise MaxLive", r.limit).
		Because(script.ErrLost)
}
