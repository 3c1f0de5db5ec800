package memguard

import (
	"math"
	"runtime/metrics"
	"strconv"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// heap is one measurement, in bytes.
type heap struct {
	// inUse counts garbage too. live is what the last collection kept, and goal is where the next will end.
	inUse, live, goal int64
	// allocated is the total since the process began, and largeObjects counts the allocations of over 32 KiB in it.
	allocated, largeObjects int64
	// capacity is the most that inUse can reach.
	capacity int64
	// unmapped is the address space that the heap can still take, and idle is the part of its own that is unused.
	unmapped, idle int64
}

// hasRoomFor reports whether the heap can take a total, of which the largest allocation is piece. Go never returns
// address space, and does not say how fragmented the idle part is. A growing list and its last copy may cut that in
// three, and small objects cut it further, so only a quarter of it is counted on for one allocation.
func (h heap) hasRoomFor(total, piece int64) bool {
	margin := h.capacity / 32
	return h.inUse+total+margin < h.capacity && piece < max(h.unmapped, h.idle/4)
}

// needsCollection reports whether garbage could fill the memory before the collector runs by itself.
func (h heap) needsCollection(jump, step int64) bool {
	room, maybeGarbage := h.capacity-h.live, h.inUse-h.live
	return h.goal > h.capacity-room/4 && maybeGarbage > room/4 || !h.hasRoomFor(4*jump, 3*step) && maybeGarbage > jump/2
}

func measureHeap() heap {
	samples := [...]metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/goal:bytes"},
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/total:bytes"},
		{Name: "/gc/heap/allocs-by-size:bytes"},
	}
	metrics.Read(samples[:])
	value := func(i int) int64 { return int64(min(samples[i].Value.Uint64(), unlimited)) }
	h := heap{inUse: value(0), live: value(1), goal: value(2), allocated: value(3), idle: value(4) + value(5)}
	total, bySize := value(6), samples[7].Value.Float64Histogram().Counts
	h.largeObjects = int64(bySize[len(bySize)-1])
	resident, unmapped := systemUsage()
	if strconv.IntSize == 32 {
		const addressSpace = 2 << 30 // the least that a 32-bit system gives a process
		unmapped = min(unmapped, addressSpace-total)
	}
	const arena = 64 << 20 // the heap takes address space in steps of this size
	h.unmapped = max(unmapped-arena, 0)
	others := max(total-h.idle, resident-value(4)) - h.inUse
	h.capacity = min(residentLimit()-others, h.inUse+h.idle+h.unmapped)
	return h
}

// unlimited stands for no limit. It is small enough that a sum of several does not overflow.
const unlimited = math.MaxInt64 / 8

var knownLimit struct {
	mutex sync.Mutex
	bytes int64
	read  time.Time
}

// residentLimit returns the lesser of the cgroup's limit and the machine's memory. A container can be resized while
// it runs, so they are read again from time to time.
func residentLimit() int64 {
	known := &knownLimit
	known.mutex.Lock()
	defer known.mutex.Unlock()
	if known.read.IsZero() || time.Since(known.read) > 10*time.Second {
		known.bytes, known.read = unlimited, time.Now()
		for _, source := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
			if limit, err := source(); err == nil { // an error says that this source sets no limit that can be read
				known.bytes = int64(min(limit, uint64(known.bytes)))
			}
		}
	}
	return known.bytes
}
