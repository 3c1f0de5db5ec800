package worker

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// ceiling is the most memory that a worker may use, counting garbage and a value that is being copied to a
// larger one. Above it the worker is ended without waiting for a collection.
func (l Limits) ceiling() int64 { return 2*l.Memory + 64<<20 }

// checkMemory is the host's backstop. A worker's own watchdog cannot run while one huge copy holds up the collector.
func (p *process) checkMemory() {
	if p.limits.Memory > 0 && residentBytes(p.command.Process.Pid) > p.limits.ceiling() {
		p.kill(p.outOfMemory())
	}
}

// pauseToCollect is the GODEBUG setting that stops a worker's script while its garbage is
// collected. A script that ran on could pile up more than the ceiling during one collection.
const pauseToCollect = "gcstoptheworld=1"

// watchdog is a worker's check on itself.
type watchdog struct {
	limits  Limits
	mutex   sync.Mutex
	samples [2]metrics.Sample
	// nextCollection is the earliest time at which a running script may be paused for another collection.
	nextCollection time.Time
	// reclaim frees the garbage that only the host can know of, and reports whether there was any.
	reclaim func() bool
}

func newWatchdog(l Limits, reclaim func() bool) *watchdog {
	if l.Memory > 0 {
		debug.SetMemoryLimit(l.Memory + l.Memory/4 + 16<<20) // with no room for garbage it would do nothing but collect
	}
	return &watchdog{limits: l, reclaim: reclaim, samples: [2]metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/gc/heap/live:bytes"}}}
}

func (w *watchdog) heapBytes() (inUse, live int64) {
	metrics.Read(w.samples[:])
	return int64(w.samples[0].Value.Uint64()), int64(w.samples[1].Value.Uint64())
}

// check ends the worker if it is over its limit. At the end of a call the check is exact, so that the next
// call is not blamed.
func (w *watchdog) check(callEnded bool) {
	if w.limits.Memory < 0 {
		return
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	inUse, live := w.heapBytes()
	if inUse <= w.limits.Memory || !callEnded && live <= w.limits.Memory && inUse <= w.limits.ceiling() &&
		time.Now().Before(w.nextCollection) {
		return
	}
	if inUse > w.limits.ceiling() {
		os.Exit(statusOutOfMemory)
	}
	began := time.Now()
	if w.isOverWhenCollected() && (!w.reclaim() || w.isOverWhenCollected()) {
		os.Exit(statusOutOfMemory)
	}
	w.nextCollection = time.Now().Add(4 * time.Since(began))
}

func (w *watchdog) isOverWhenCollected() bool {
	runtime.GC()
	_, live := w.heapBytes()
	return live > w.limits.Memory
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
