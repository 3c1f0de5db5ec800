package main

import (
	"math"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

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
