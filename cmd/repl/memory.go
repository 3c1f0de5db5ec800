package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// ballast makes the heap look larger, so that a script with a small heap is not collected every 4 MB. Unlike a
// higher GOGC, it does not let a large heap grow further. It is never touched, so it takes no memory.
func ballast() []byte { return make([]byte, 10<<20) }

// paceCollector sets GOGC anew after each collection, unless the user has set GOGC. The cost of a collection depends on
// the memory that holds pointers, so a heap of tensors or text can be collected often, and need not double.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(heap)
		debug.SetGCPercent(growthPercent(heap[0].Value.Uint64(), heap[1].Value.Uint64()))
		paceCollector()
	}, struct{}{})
}

// growthPercent returns the GOGC for a heap of live bytes, of which withPointers must be scanned.
func growthPercent(live, withPointers uint64) int {
	const alwaysAllowed, least, usual = 64 << 20, 10, 100
	if live <= alwaysAllowed {
		return usual
	}
	return int(min(max(200*withPointers/live, least), usual))
}

// maxStack is the stack size at which a script is ended. It is far more than the deepest allowed calls need.
const maxStack = 256 << 20

// watchStack ends a script that recurses inside the engine, where no call is counted,
// before Go does so with a trace of its own.
func watchStack() {
	debug.SetMaxStack(min(1<<31, math.MaxInt/2))
	sample := []metrics.Sample{{Name: "/memory/classes/heap/stacks:bytes"}}
	for range time.Tick(50 * time.Millisecond) {
		if metrics.Read(sample); sample[0].Value.Uint64() > maxStack {
			abandon("stack overflow: the script recursed without end inside the engine", statusLimit)
		}
	}
}
