// Package memguard stops a script before it takes the last of its process's memory, which would end the process.
//
// Go cannot say which goroutine or VM owns the memory in the heap. So when the live heap nears what the process may
// use, and is still growing, the guard stops the call that has run script code longest, and the others only if the heap
// would be full before that call's memory was back. It reads the heap only while some call runs long, and changes none
// of the collector's settings.
//
// watch.go finds the calls that run long, guard.go decides, and heap.go and system_*.go measure.
package memguard

import (
	"sync"
	"time"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

const (
	// tick is how often a running call is sampled. A call that two samples have found running counts as long.
	tick = 10 * time.Millisecond
	// waitingTick is how often a waiting call is sampled. Such a call restarts the timer itself when it goes on, but it
	// can miss the request to do so.
	waitingTick = time.Second
)

// Watch follows the calls of one VM. It has a timer and no goroutine, and a short call does not even reset that.
// A nil Watch does nothing.
type Watch struct {
	instance *bridge.Instance

	mutex sync.Mutex
	timer *time.Timer
	armed bool
	// call is nil between calls. seen says that a tick has found it running, and long that two have.
	call alarm.Call
	seen bool
	long *longCall
	// steps is what the instance's Progress gave at lastTick.
	steps    uint32
	lastTick time.Time
	// announced is what the call has said that it allocates, up to the point where that makes it long.
	announced int
}

// NewWatch returns the watch of the VM that has the instance.
func NewWatch(instance *bridge.Instance) *Watch {
	w := &Watch{instance: instance}
	instance.OnWake, instance.OnAllocation, instance.OnGrowth = w.wake, w.allocating, w.growing
	return w
}

// Begin watches a call until End.
func (w *Watch) Begin(call alarm.Call) {
	if w == nil {
		return
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.call, w.seen, w.announced = call, false, 0
	if !w.armed {
		w.arm(tick)
	}
}

// End returns the error for the call if the guard has stopped it. The caller must then drop the VM, and call Freed.
func (w *Watch) End() error {
	if w == nil {
		return nil
	}
	w.mutex.Lock()
	long := w.long
	w.call, w.long = nil, nil
	if w.seen { // the timer may be set for a waiting call
		w.timer.Stop()
		w.armed = false
	}
	w.mutex.Unlock()
	if long == nil {
		return nil
	}
	return process.remove(long)
}

func (w *Watch) arm(delay time.Duration) {
	w.armed = true
	if w.timer == nil {
		w.timer = time.AfterFunc(delay, w.onTick)
	} else {
		w.timer.Reset(delay)
	}
}

func (w *Watch) wake() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.lastTick = time.Now()
	w.arm(tick)
}

// allocating is told of a large allocation before it is made. It runs on the script's goroutine, so the script waits
// for any collection that it starts.
func (w *Watch) allocating(bytes int) error {
	const few = 8 << 20
	if w.announced < few && bytes < few-w.announced {
		w.announced += bytes
		return nil
	}
	w.announced = few
	w.mutex.Lock()
	if w.long == nil && w.call != nil {
		w.long = &longCall{call: w.call}
	}
	long := w.long
	w.mutex.Unlock()
	if long == nil { // no call is running, as when a setup runs a script
		return nil
	}
	return process.admit(long, int64(bytes))
}

// growing is allocating for the next step of a list, which a sample could come too late for on a busy machine. A call
// that has no room for it is stopped, since it is the call that has filled the memory.
func (w *Watch) growing(bytes int) error {
	if w.allocating(bytes) == nil {
		return nil
	}
	w.mutex.Lock()
	long := w.long
	w.mutex.Unlock()
	process.mutex.Lock()
	defer process.mutex.Unlock()
	if long.stopErr == nil {
		process.stop(long, process.last)
	}
	return long.stopErr
}

// onTick samples the running call, on the timer's goroutine.
func (w *Watch) onTick() {
	if long, s := w.sample(); long != nil {
		process.update(long, s)
	}
}

// sample is what a call has done since the last tick.
type sample struct {
	// scriptTime estimates the time in script code, as a profiler does.
	scriptTime time.Duration
	// waiting says that the call has been in one Go function, or one wait, for the whole tick.
	waiting bool
}

func (w *Watch) sample() (long *longCall, s sample) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.call == nil {
		w.armed = false
		return nil, s
	}
	now := time.Now()
	steps, inGo := w.instance.Progress()
	s.waiting = w.seen && inGo && steps == w.steps
	if w.seen && !inGo {
		s.scriptTime = now.Sub(w.lastTick)
	}
	if w.seen && w.long == nil && !s.waiting {
		w.long = &longCall{call: w.call}
	}
	w.seen, w.steps, w.lastTick = true, steps, now
	if s.waiting {
		w.instance.WakeAfterGo()
		w.arm(waitingTick)
	} else {
		w.arm(tick)
	}
	return w.long, s
}
