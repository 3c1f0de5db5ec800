package memguard

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sennit/sennit/internal/bridge"
)

type fakeCall struct{ aborted bool }

func (c *fakeCall) Abort() { c.aborted = true }

// fakeHeap has a capacity of 1,000 MiB, in which a collection finds all but the garbage to be live.
type fakeHeap struct {
	heap
	garbage                   int64
	measurements, collections int
}

func (f *fakeHeap) guard() *guard {
	f.capacity, f.unmapped = 1000<<20, unlimited
	return &guard{
		measure: func() heap { f.measurements++; return f.heap },
		collect: func() {
			f.collections++
			f.inUse, f.garbage = f.inUse-f.garbage, 0
			f.live, f.goal = f.inUse, 2*f.inUse
		},
	}
}

func TestTheLongestRunningCallIsStoppedAndThenNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &fakeHeap{heap: heap{inUse: 1 << 20, goal: 2000 << 20}}
		g := h.guard()
		var calls [3]fakeCall
		waiting, longest, later := &longCall{call: &calls[0]}, &longCall{call: &calls[1]}, &longCall{call: &calls[2]}
		g.update(waiting, sample{scriptTime: time.Hour})
		g.update(waiting, sample{waiting: true})
		g.update(longest, sample{scriptTime: time.Second})
		stoppedAt := int64(0)
		for h.inUse < 950<<20 {
			time.Sleep(tick)
			h.inUse += 5 << 20
			if h.inUse > h.goal {
				g.collect()
			}
			g.update(longest, sample{scriptTime: tick})
			g.update(later, sample{scriptTime: tick})
			if !calls[1].aborted {
				stoppedAt = h.inUse
			}
		}
		h.garbage = h.inUse - 10<<20
		stopErr := g.remove(longest)
		g.freed()
		time.Sleep(tick)
		g.update(later, sample{scriptTime: tick})
		if stopErr == nil || calls != [3]fakeCall{1: {true}} || stoppedAt < 790<<20 || stoppedAt > 900<<20 {
			t.Errorf("got %v and %v, at %d MiB", stopErr, calls, stoppedAt>>20)
		}
	})
}

func TestAHeapThatGrowsOnAfterAStopStopsTheOtherRunningCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &fakeHeap{heap: heap{inUse: 1 << 20, goal: 2000 << 20}}
		g := h.guard()
		var calls [5]fakeCall
		g.update(&longCall{call: &calls[0]}, sample{scriptTime: time.Hour, waiting: true})
		g.update(&longCall{call: &calls[1]}, sample{scriptTime: briefly / 2})
		growing := []*longCall{{call: &calls[2]}, {call: &calls[3]}, {call: &calls[4]}}
		for h.inUse < 990<<20 && slices.Contains(calls[2:], fakeCall{}) {
			time.Sleep(tick)
			h.inUse += 5 << 20
			for _, c := range growing {
				g.update(c, sample{scriptTime: tick})
			}
		}
		if calls != [5]fakeCall{2: {true}, 3: {true}, 4: {true}} {
			t.Errorf("got %v", calls)
		}
	})
}

func TestACallThatBeginsWithALargeValueHasNotRunLong(t *testing.T) {
	defer func(real *guard) { process = real }(process)
	process = new(fakeHeap).guard()
	synctest.Test(t, func(t *testing.T) {
		instance := bridge.NewInstance(nil)
		watch := NewWatch(instance)
		watch.Begin(new(fakeCall))
		if err := instance.Allocating(10 << 20); err != nil {
			t.Fatal(err)
		}
		time.Sleep(3*tick + tick/2)
		long := process.calls[0]
		if err := watch.End(); err != nil || long.scriptTime != 2*tick {
			t.Errorf("got %v, after %v", err, long.scriptTime)
		}
	})
}

func TestACallIsNotStoppedForWhatACollectionHasYetToFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &fakeHeap{heap: heap{inUse: 880 << 20, live: 880 << 20, goal: 1760 << 20}}
		g := h.guard()
		var call fakeCall
		long := &longCall{call: &call}
		grow := func(mebibytes int64) {
			time.Sleep(tick)
			h.inUse, h.garbage = h.inUse+mebibytes<<20, h.garbage+mebibytes<<20
			g.update(long, sample{scriptTime: tick})
		}
		grow(0)
		h.live += 20 << 20 // the collector has counted this much of the garbage as live
		grow(35)
		if call.aborted {
			t.Fatalf("got %v", long.stopErr)
		}
		collect := g.collect
		g.collect = func() { g.collecting = true; grow(0); g.collecting = false; collect() }
		h.inUse, h.garbage = h.inUse+90<<20, h.garbage+90<<20
		if err := g.admit(long, 20<<20); err != nil {
			t.Errorf("while the script stood still: got %v", err)
		}
	})
}

func TestAGrowingListDoesNotCountOnIdleAddressSpaceBeingInOnePiece(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &fakeHeap{heap: heap{inUse: 1 << 20, goal: 2000 << 20}}
		g := h.guard()
		var call fakeCall
		long := &longCall{call: &call}
		g.update(long, sample{scriptTime: time.Second})
		// A process died in this state, as the list's next 158 MiB fitted in none of the gaps.
		h.capacity, h.unmapped, h.idle, h.live, h.inUse, h.largeObjects = 650<<20, 0, 422<<20, 127<<20, 127<<20, 1
		time.Sleep(tick)
		g.update(long, sample{scriptTime: tick})
		if !call.aborted {
			t.Error("the call goes on")
		}
	})
}

func TestGarbageInAFullHeapIsCollected(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &fakeHeap{heap: heap{inUse: 850 << 20, live: 850 << 20, goal: 1700 << 20}}
		g := h.guard()
		var call fakeCall
		long := &longCall{call: &call}
		for range 1000 {
			time.Sleep(tick)
			h.inUse, h.garbage = h.inUse+5<<20, h.garbage+5<<20
			g.update(long, sample{scriptTime: tick})
			if h.inUse > 950<<20 || call.aborted {
				t.Fatalf("%d MiB are in use, and the call has %v", h.inUse>>20, long.stopErr)
			}
		}
	})
}

func TestShortAndWaitingCallsAreNotMeasured(t *testing.T) {
	h := new(fakeHeap)
	defer func(real *guard) { process = real }(process)
	process = h.guard()
	synctest.Test(t, func(t *testing.T) {
		instance := bridge.NewInstance(nil)
		watch := NewWatch(instance)
		during := func(work func()) int {
			watch.Begin(new(fakeCall))
			work()
			if err := watch.End(); err != nil {
				t.Error(err)
			}
			process.mutex.Lock()
			defer process.mutex.Unlock()
			return h.measurements
		}
		wait := func() {
			defer instance.LeaveGo(instance.EnterGo())
			time.Sleep(time.Minute + tick/2)
		}
		for range 100 {
			during(func() { time.Sleep(tick / 3) })
		}
		if measured := during(wait); measured != 0 {
			t.Errorf("the heap was measured %d times", measured)
		}
		if measured := during(func() { wait(); time.Sleep(5*tick + tick/2) }); measured != 5 {
			t.Errorf("in five ticks after a wait, the heap was measured %d times", measured)
		}
	})
}
