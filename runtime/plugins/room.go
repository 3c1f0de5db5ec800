package plugins

import (
	"cmp"
	"container/heap"
	"container/list"
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

const (
	// pollInterval is how often waiting calls look at the VMs, which can fall idle without a call ending.
	pollInterval = 10 * time.Millisecond
	// turnLength is how long a VM may go on serving its own queue while a call waits for room. Without it busy plugins
	// would starve the rest, and with none they would spend their time starting.
	turnLength = 20 * time.Millisecond
)

// room counts the open VMs of a set. A call to an open VM takes no lock here, unless others are waiting for room.
type room struct {
	limit     int
	idleAfter time.Duration
	// patience is how long a call waits while no seat changes hands, as in a pool. Zero means no limit.
	patience time.Duration
	closed   <-chan struct{}
	opened   time.Time
	// crowded is set while a call waits, or there is an excess.
	crowded atomic.Bool

	mutex sync.Mutex
	// taken counts the seats. Those whose VMs are being closed are not in seats.
	taken int
	seats byLastUse
	// overflow has the seats that do not count against the limit, the earliest first.
	overflow []*seat
	// stopping has those that were taken from the overflow, until their VMs have closed.
	stopping []*seat
	// queue has each waiting *guest. Those that a script is waiting for come first.
	queue list.List
	// sharing has the waiting guests of each pool.
	sharing map[*launcher][]*guest
	// nestedWaits has the calls from scripts that are waiting, for a seat or in a pool, by the pool that they call.
	nestedWaits map[*launcher][]*nestedWait
	// moved is when a seat last changed hands, or the queue began.
	moved                       time.Duration
	polling, sweeping, trimming bool
	// nextCollection is the earliest time for a forced garbage collection.
	nextCollection time.Duration
}

// seat implements bridge.Seat. Except for used, its fields are guarded by the room's mutex.
type seat struct {
	room *room
	// Both are nil for a VM that belongs to no pool.
	launcher *launcher
	occupant bridge.Occupant
	// used is when the VM last ran. Only a search for an idle VM copies it to listed, by which the seats are ordered.
	used   atomic.Int64
	listed time.Duration
	// index is the position in seats, or -1.
	index int
	// use is what the last search found.
	use bridge.Use
	// inherited says that the seat counts for the guest who is closing its VM.
	inherited bool
	// collected is the value of listed when a garbage collection was last forced for this VM.
	collected time.Duration
	// overflowed is when the seat's stay in the overflow began, or zero.
	overflowed time.Duration
}

// guest is a call or a load that waits for a seat.
type guest struct {
	seat *seat
	// nested says that a script is waiting for this guest, or behind it in its pool.
	nested bool
	// spilled is when a VM was last moved to the overflow for this guest.
	arrived, spilled time.Duration
	place            *list.Element
	// answered is closed once the guest has left the queue. It then has its seat, unless err or substituted is set.
	answered    chan struct{}
	err         error
	substituted bool
	// victim is the seat whose VM the guest must close first, if any.
	victim *seat
}

// newRoom returns nil if VMs need no counting.
func newRoom(c Config, closed <-chan struct{}) *room {
	if c.MaxLive == 0 && c.IdleAfter == 0 {
		return nil
	}
	r := &room{
		limit: cmp.Or(c.MaxLive, math.MaxInt), idleAfter: c.IdleAfter, closed: closed, opened: time.Now(),
		sharing: map[*launcher][]*guest{}, nestedWaits: map[*launcher][]*nestedWait{},
	}
	if c.Script.Timeout >= 0 {
		r.patience = max(2*cmp.Or(c.Script.Timeout, script.DefaultTimeout), script.DefaultTimeout)
	}
	return r
}

// now reads only the monotonic clock, at half the cost of time.Now.
func (r *room) now() time.Duration { return time.Since(r.opened) }

// enter waits for a seat. It gives none if the occupant has found a substitute.
func (r *room) enter(ctx context.Context, l *launcher, o bridge.Occupant) (*seat, error) {
	g := &guest{seat: &seat{room: r, launcher: l, occupant: o}, answered: make(chan struct{})}
	r.arrive(g)
	select {
	case <-g.answered:
	default:
		r.await(ctx, g)
	}
	if g.victim != nil {
		g.victim.evict()
	}
	if g.err != nil || g.substituted {
		return nil, g.err
	}
	return g.seat, nil
}

func (r *room) arrive(g *guest) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if g.arrived = r.now(); r.queue.Len() == 0 {
		r.moved = g.arrived
	}
	if g.place = r.queue.PushBack(g); len(r.nestedWaits[g.seat.launcher]) > 0 {
		r.promote(g)
	}
	r.sharing[g.seat.launcher] = append(r.sharing[g.seat.launcher], g)
	r.crowded.Store(true) // before the search, so that a VM which it misses is offered
	if !r.substitute(g.seat.launcher) {
		r.serve()
	}
}

func (r *room) await(ctx context.Context, g *guest) {
	defer r.noteWait(ctx, g.seat.launcher)()
	var err error
	select {
	case <-g.answered:
		return
	case <-r.closed:
		err = errClosed
	case <-ctx.Done():
		stopped := script.Stopped(ctx)
		stopped.Message = fmt.Sprintf("gave up waiting for one of the %d VMs of MaxLive to be idle: %v", r.limit, ctx.Err())
		err = stopped
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	select {
	case <-g.answered:
	default:
		r.answer(g, err)
		r.serve()
	}
}

// Touch implements bridge.Seat.
func (s *seat) Touch() { s.used.Store(int64(s.room.now())) }

// Offer implements bridge.Seat.
func (s *seat) Offer(queued bool) {
	r := s.room
	if !r.crowded.Load() {
		return
	}
	r.mutex.Lock()
	var surplus *seat
	switch first := r.first(); {
	case r.substitute(s.launcher):
	case r.excess() > 0 && (first == nil || !first.nested):
		surplus = r.claimOldest()
	case first != nil && (!queued || r.now()-max(first.arrived, r.moved) >= turnLength):
		r.serve()
	}
	r.mutex.Unlock()
	if surplus != nil {
		surplus.evict()
	}
}

// Leave implements bridge.Seat.
func (s *seat) Leave() {
	r := s.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if s.index >= 0 {
		heap.Remove(&r.seats, s.index)
	}
	r.overflow, r.stopping = without(r.overflow, s), without(r.stopping, s)
	if !s.inherited {
		r.taken--
		r.serve()
	}
}

// The caller of each method below must hold the mutex.

func (r *room) first() *guest {
	if r.queue.Len() == 0 {
		return nil
	}
	return r.queue.Front().Value.(*guest)
}

// serve seats as many guests as it can, in order.
func (r *room) serve() {
	for g := r.first(); g != nil && r.makeRoom(g); g = r.first() {
		r.moved = r.now()
		g.seat.listed = r.moved
		heap.Push(&r.seats, g.seat)
		r.answer(g, nil)
	}
	r.schedule()
}

func (r *room) makeRoom(g *guest) bool {
	if r.taken >= r.limit {
		if g.victim = r.claimOldest(); g.victim != nil {
			g.victim.inherited = true
			return true
		}
		if r.excess() >= 0 && (!g.nested || !r.isDeadlocked()) {
			return false
		}
		if r.taken == r.limit {
			r.renewStays()
		}
	}
	r.taken++
	return true
}

// substitute gives an idle VM of a pool to the first guest that is waiting to start another there.
func (r *room) substitute(l *launcher) bool {
	guests := r.sharing[l]
	if l == nil || len(guests) == 0 || !guests[0].seat.occupant.Substitute() {
		return false
	}
	guests[0].substituted = true
	r.answer(guests[0], nil)
	r.schedule()
	return true
}

func (r *room) answer(g *guest, err error) {
	r.queue.Remove(g.place)
	unlist(r.sharing, g.seat.launcher, g)
	g.err = err
	close(g.answered)
}

// unlist removes an item from one of a map's lists, and the list once it is empty.
func unlist[T comparable](lists map[*launcher][]T, l *launcher, item T) {
	if lists[l] = without(lists[l], item); len(lists[l]) == 0 {
		delete(lists, l)
	}
}

// schedule starts the timers that the room's state calls for.
func (r *room) schedule() {
	r.crowded.Store(r.queue.Len() > 0 || r.excess() > 0)
	if r.queue.Len() > 0 && !r.polling {
		r.polling = true
		time.AfterFunc(pollInterval, r.poll)
	}
	if r.taken > r.limit && !r.trimming {
		r.trimming = true
		time.AfterFunc(overflowDelay, r.trim)
	}
	if r.idleAfter > 0 && len(r.seats) > 0 && !r.sweeping {
		r.sweeping = true
		time.AfterFunc(max(r.idleAfter/sweepsPerIdleTime, time.Millisecond), r.sweep)
	}
}

// giveUp fails the waiting calls, once nothing has moved for so long that nothing is likely to.
func (r *room) giveUp() {
	for g := r.first(); g != nil; g = r.first() {
		r.answer(g, fault.New(fault.Limit, "gave up waiting for one of the %d VMs of MaxLive to be idle: each is in a "+
			"call that does not end; the host can raise MaxLive", r.limit).
			Because(context.DeadlineExceeded))
	}
}
