package worker

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// ceiling is what a worker may take with its garbage, and with a value and its
// larger copy both alive. There it is ended without waiting for a collection.
func (l Limits) ceiling() int64 { return 2*l.Memory + 64<<20 }

// checkMemory is the host's backstop. A worker's own watchdog stands still while one huge copy holds up the collector.
func (p *process) checkMemory() {
	if p.limits.Memory > 0 && residentBytes(p.command.Process.Pid) > p.limits.ceiling() {
		p.kill(p.outOfMemory())
	}
}

// watchMemory returns the check that a worker makes of itself.
func watchMemory(l Limits) func() {
	if l.Memory < 0 {
		return func() {}
	}
	debug.SetMemoryLimit(l.Memory)
	var judging atomic.Bool
	return func() {
		switch inUse, _, _ := heapBytes(); {
		case inUse > l.ceiling():
			os.Exit(statusOutOfMemory)
		case inUse > l.Memory && judging.CompareAndSwap(false, true):
			go func() {
				defer judging.Store(false)
				// Whatever is allocated during a collection counts as live, garbage or not.
				_, _, before := heapBytes()
				runtime.GC()
				if _, live, after := heapBytes(); live-(after-before) > l.Memory {
					os.Exit(statusOutOfMemory)
				}
			}()
		}
	}
}

func heapBytes() (inUse, live, everAllocated int64) {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64()), int64(samples[2].Value.Uint64())
}

const pollInterval = 5 * time.Millisecond

// poller makes a check every few milliseconds while calls are running, and sleeps between them.
type poller struct {
	running atomic.Int32
	wake    chan struct{}
	closed  chan struct{}
}

func newPoller(check func()) *poller {
	p := &poller{wake: make(chan struct{}, 1), closed: make(chan struct{})}
	go func() {
		for {
			select {
			case <-p.closed:
				return
			case <-p.wake:
			}
			for busy := true; busy; busy = p.running.Load() > 0 {
				time.Sleep(pollInterval)
				check()
			}
		}
	}()
	return p
}

func (p *poller) enter() {
	p.running.Add(1)
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *poller) leave() { p.running.Add(-1) }
func (p *poller) close() { close(p.closed) }
