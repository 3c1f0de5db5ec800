package memguard

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// briefly is the time spent in script code below which a call is not the likely cause of a large heap.
const briefly = 20 * time.Millisecond

// longCall is a call that has outlasted a tick. The guard's mutex guards it.
type longCall struct {
	call       alarm.Call
	scriptTime time.Duration
	// waiting is set while the script is in one long Go function, and paused while it waits for a collection.
	waiting, paused bool
	// least is the lowest that the heap in use has been during the call, and so a bound on what was live before it.
	// It is zero until the heap has been measured.
	least int64
	// jump is the most that the heap has grown between two checks, and step estimates the largest one allocation.
	jump, step    int64
	listed, ended bool
	stopErr       error
}

// guard holds the long calls of all the VMs in a process.
type guard struct {
	measure func() heap
	collect func()

	mutex     sync.Mutex
	calls     []*longCall
	lastCheck time.Time
	last      heap
	// credit is how much may be admitted before the heap is measured again.
	credit int64
	// collecting is set while a collection that the guard has asked for is running.
	collecting bool
	// unfreed counts the stopped calls whose memory is yet to be collected. The last was stopped at lastStop.
	unfreed     int
	lastStop    time.Time
	inUseAtStop int64
}

var process = &guard{measure: measureHeap, collect: runtime.GC}

// Freed collects the memory of a stopped call's VM. The collector would not run by itself until the heap had
// doubled again, for which there is no room.
func Freed() { process.freed() }

func (g *guard) freed() {
	g.collect()
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.unfreed = max(g.unfreed-1, 0)
	h := g.measure()
	g.last, g.inUseAtStop = h, min(g.inUseAtStop, h.inUse)
	for _, c := range g.calls {
		if c.least > 0 {
			// What is left may be the host's, or this call's. So its baseline is raised until it is charged with only a
			// fifth of the room above that baseline. That is too little for outgrows to stop it unless it grows
			// further, but enough for cannotWait.
			held := max(h.live-c.least, 0)
			c.least, c.jump, c.step = max(c.least, h.live-(h.capacity-h.live)/4), min(c.jump, held), min(c.step, held)
		}
	}
}

func (g *guard) remove(c *longCall) (stopErr error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	c.ended = true
	g.calls = slices.DeleteFunc(g.calls, func(other *longCall) bool { return other == c })
	if h := g.last; c.stopErr == nil && c.least > 0 && h.goal > h.capacity && h.live-c.least > h.capacity/8 {
		// The collector waits for the heap to double, for which there is no room, and what the call built may be
		// garbage once its VM has been replaced.
		time.AfterFunc(tick, g.collect)
	}
	return c.stopErr
}

// update records a tick of one call. All the long calls together check the heap about once in a tick.
func (g *guard) update(c *longCall, s sample) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if c.ended {
		return
	}
	g.list(c)
	c.scriptTime, c.waiting = c.scriptTime+s.scriptTime, s.waiting
	if !s.waiting && time.Since(g.lastCheck) >= tick/2 {
		g.check()
	}
}

func (g *guard) list(c *longCall) {
	if !c.listed {
		c.listed, g.calls = true, append(g.calls, c)
	}
}

// observe measures the heap, and charges its growth to every running call, since it cannot tell them apart.
func (g *guard) observe() heap {
	h := g.measure()
	jump := h.inUse - g.last.inUse
	step := jump / max(h.largeObjects-g.last.largeObjects, 1)
	for _, c := range g.calls {
		if c.least == 0 || c.waiting {
			c.least = h.inUse
		} else {
			c.least, c.jump, c.step = min(c.least, h.inUse), max(c.jump, jump), max(c.step, step)
		}
	}
	g.last, g.lastCheck, g.credit = h, time.Now(), min(h.capacity-h.inUse, max(h.unmapped, h.idle))/8
	return h
}

// admit lets a call allocate if there is room, after a collection if need be. If the call has filled the memory
// itself, it is stopped. If not, it has only asked for too much, and gets an error that it can catch.
func (g *guard) admit(c *longCall, size int64) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.list(c)
	c.waiting = false
	if c.least > 0 && size <= g.credit && time.Since(g.lastCheck) < tick {
		g.credit -= size
		return c.stopErr
	}
	h := g.observe()
	if !h.hasRoomFor(size+h.capacity/16, size) || g.hasOutgrown(c, h, h.live) {
		c.paused = true
		g.mutex.Unlock()
		g.collect()
		g.mutex.Lock()
		c.paused, h = false, g.observe()
	}
	g.credit -= size
	g.last.inUse += size // so that observe does not count it as sudden growth
	switch {
	case c.stopErr != nil:
	case g.hasOutgrown(c, h, h.live):
		g.stop(c, h)
	case h.hasRoomFor(size+h.capacity/16, size):
	case h.live-c.least > max(size, (h.capacity-c.least)/3) && (g.suspect() == c || g.isFreeing()):
		g.stop(c, h)
	case !h.hasRoomFor(size, size):
		return fault.New(fault.Limit, "there is no room for %d more bytes, as %d MiB are in use and %d MiB are allowed; "+
			"work in smaller pieces", size, h.inUse>>20, h.capacity>>20)
	}
	return c.stopErr
}

func (g *guard) check() {
	h := g.observe()
	suspect := g.suspect()
	switch {
	case suspect == nil || suspect.paused && !g.hasRival(suspect):
	case g.isFreeing():
		if h.inUse > g.inUseAtStop+h.capacity/100 {
			g.stopOthers(suspect, h)
		}
	case suspect.cannotWait(h, g.collecting, g.hasRival(suspect)):
		g.stop(suspect, h)
	case !g.collecting && (suspect.outgrows(h, h.live) || h.needsCollection(suspect.jump, suspect.step)):
		g.collectAndJudge(h)
	}
}

// stopOthers handles a heap that keeps growing after a call was stopped, and may be full before a collection shows why.
// A script cannot be paused, so it stops the calls that ran through much of the growth, and all the running calls once
// no room is left.
func (g *guard) stopOthers(suspect *longCall, h heap) {
	for _, c := range g.calls {
		if c != suspect && (!c.isRunning() || c.scriptTime < briefly) {
			continue
		}
		if h.inUse-c.least > h.capacity/4 && !c.hasRoomToGo(h, 2) || !h.hasRoomFor(0, 0) {
			g.stop(c, h)
		}
	}
}

func (c *longCall) isRunning() bool { return !c.waiting && c.stopErr == nil && c.least > 0 }

// suspect returns the running call that has run script code longest, or nil.
func (g *guard) suspect() (longest *longCall) {
	for _, c := range g.calls {
		if c.isRunning() && c.scriptTime >= cmp.Or(longest, c).scriptTime {
			longest = c
		}
	}
	return longest
}

// hasRival reports whether a call other than the suspect could have filled the heap.
func (g *guard) hasRival(suspect *longCall) bool {
	return slices.ContainsFunc(g.calls, func(c *longCall) bool {
		return c != suspect && c.isRunning() && c.scriptTime >= briefly
	})
}

// isFreeing reports whether the memory of a stopped call is yet to come back, unless that call seems never to end.
func (g *guard) isFreeing() bool {
	const timeToEnd = 5 * time.Second
	return g.unfreed > 0 && time.Since(g.lastStop) < timeToEnd
}

// hasOutgrown reports whether c is the call to stop for the size of the live heap.
func (g *guard) hasOutgrown(c *longCall, h heap, live int64) bool {
	return c.outgrows(h, live) && !g.isFreeing() && g.suspect() == c
}

// collectAndJudge lets go of the mutex during the collection, so that the checks go on while the scripts do.
func (g *guard) collectAndJudge(before heap) {
	g.collecting = true
	g.mutex.Unlock()
	g.collect()
	g.mutex.Lock()
	g.collecting = false
	h := g.measure()
	// The collector counts as live all that is allocated while it runs.
	surelyLive := h.live - (h.allocated - before.allocated)
	if suspect := g.suspect(); suspect != nil && g.hasOutgrown(suspect, h, surelyLive) {
		g.stop(suspect, h)
	}
}

// outgrows reports whether the live heap is near its capacity, and has taken a third of the room that there was before
// the call. A host may hold most of its memory for good, so a nearly full heap is no reason by itself to stop a call.
// One that has spent its time in Go functions is stopped only when the heap is nearer still.
func (c *longCall) outgrows(h heap, live int64) bool {
	near := h.capacity / 5 * 4
	if c.scriptTime < briefly {
		near = h.capacity / 10 * 9
	}
	return live > near && live-c.least > (h.capacity-c.least)/3
}

// hasRoomToGo reports whether the heap could take the next allocations of that many calls that grow as c does. A list
// that grows asks for a quarter more at each step, while it still holds the last.
func (c *longCall) hasRoomToGo(h heap, calls int64) bool {
	return h.hasRoomFor(2*c.jump, calls*c.step/3*4)
}

// cannotWait reports whether the call's next steps, or those of a rival that would go on after the stop, could end
// the process before a collection had finished.
func (c *longCall) cannotWait(h heap, collecting, hasRival bool) bool {
	share := (h.capacity - c.least) / 8
	if h.live-c.least > max(share, h.capacity/32) { // less may be what was allocated during the last collection
		return !c.hasRoomToGo(h, 1) || hasRival && !c.hasRoomToGo(h, 2)
	}
	// It may all be garbage, but the running collection will finish too late to show that, and the collector's goal is
	// too high for it to slow the script down.
	return collecting && h.goal > h.capacity && h.inUse-c.least > 4*share && !h.hasRoomFor(c.jump, c.step)
}

func (g *guard) stop(c *longCall, h heap) {
	c.stopErr = fault.New(fault.Limit, "the script was stopped before it used up the process's memory, of which "+
		"%d MiB were in use and %d MiB are allowed; look for a value that grows without end, or work in smaller pieces",
		h.inUse>>20, h.capacity>>20)
	g.unfreed, g.lastStop, g.inUseAtStop = g.unfreed+1, time.Now(), h.inUse
	c.call.Abort()
}
