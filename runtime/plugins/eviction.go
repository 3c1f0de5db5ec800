package plugins

import (
	"container/heap"
	"math"
	"runtime"
	"time"

	"github.com/sennit/sennit/internal/bridge"
)

// sweepsPerIdleTime makes a VM close at most a quarter later than IdleAfter.
const sweepsPerIdleTime = 4

// byLastUse is a heap of seats, with the one that was listed earliest on top.
type byLastUse []*seat

func (h byLastUse) Len() int           { return len(h) }
func (h byLastUse) Less(i, j int) bool { return h[i].listed < h[j].listed }

func (h byLastUse) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *byLastUse) Push(item any) {
	s := item.(*seat)
	s.index, *h = len(*h), append(*h, s)
}

func (h *byLastUse) Pop() any {
	last := len(*h) - 1
	s := (*h)[last]
	(*h)[last], *h, s.index = nil, (*h)[:last], -1
	return s
}

// claim takes the idle VMs that last ran before a time, the oldest first, until more returns false. The caller must
// hold the mutex, and then evict them.
func (r *room) claim(before time.Duration, more func(*seat) bool) {
	var kept []*seat
	began := r.now()
	for len(r.seats) > 0 && r.seats[0].listed < before {
		s := r.seats[0]
		if used := time.Duration(s.used.Load()); used > s.listed && s.listed < began { // once for each, however busy
			s.listed = used
			heap.Fix(&r.seats, 0)
			continue
		}
		heap.Pop(&r.seats)
		if s.use = bridge.InCall; s.occupant != nil {
			s.use = s.occupant.Claim(func() bool { return time.Duration(s.used.Load()) >= before })
		}
		if s.use != bridge.Unused {
			kept = append(kept, s)
		} else if !more(s) {
			break
		}
	}
	for _, s := range kept {
		heap.Push(&r.seats, s)
	}
}

// claimOldest takes the VM that has been idle longest, or returns nil.
func (r *room) claimOldest() (oldest *seat) {
	r.claim(math.MaxInt64, func(s *seat) bool { oldest = s; return false })
	return oldest
}

// evict closes a claimed VM.
func (s *seat) evict() {
	s.launcher.compiled.Store(nil)
	s.occupant.Evict()
}

// sweep closes the VMs that have been idle for IdleAfter.
func (r *room) sweep() {
	r.mutex.Lock()
	var idle []*seat
	before := r.now() - r.idleAfter
	r.claim(before, func(s *seat) bool { idle = append(idle, s); return true })
	collect := false
	for _, s := range r.seats {
		if s.use == bridge.HasCallbacks && s.listed < before && s.collected != s.listed && r.mayCollect() {
			collect, s.collected = true, s.listed
		}
	}
	r.mutex.Unlock()
	for _, s := range idle {
		go s.evict() // a call to one must not wait for the others
	}
	r.finishRound(collect, &r.sweeping)
}

// poll looks for room while calls wait. If there is none, it tries to free the VMs that only seem to be in use.
func (r *room) poll() {
	r.mutex.Lock()
	r.serve()
	r.spill()
	r.serve()
	stalled, collect := r.now()-r.moved, false
	if r.queue.Len() > 0 {
		for _, s := range r.seats {
			collect = collect || s.use == bridge.HasCallbacks && r.mayCollect()
			if s.use == bridge.HasWork {
				s.occupant.RunLeftovers()
			}
		}
	}
	if r.patience > 0 && stalled > r.patience {
		r.giveUp()
	}
	r.mutex.Unlock()
	r.finishRound(collect, &r.polling)
}

func (r *room) mayCollect() bool { return r.now() >= r.nextCollection }

// finishRound ends a poll, a sweep or a trim, and schedules the next. Only a garbage collection can tell that Go code has
// let go of a callback. One scans the host's whole heap, so those that are forced take a fiftieth of the time at most.
func (r *room) finishRound(collect bool, running *bool) {
	began := r.now()
	if collect {
		runtime.GC()
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if collect {
		r.nextCollection = began + 50*(r.now()-began)
	}
	*running = false
	r.schedule()
}
