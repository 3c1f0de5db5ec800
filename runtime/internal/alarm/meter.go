package alarm

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/core/fault"
)

// Go has no clock for a goroutine, so a metered call keeps to one thread while it runs, and reads that thread's clock.
// It lets go of the thread in all of the host's code, which may wait for long, and in which iter.Pull would end the
// process if the goroutine's lock on its thread had changed since the iterator was made.

const (
	// maxThreads bounds the threads that metered calls hold. Go ends a process that has 10,000, and containers often
	// allow 1,024. A call that finds none free waits its turn, as it would for a processor.
	maxThreads = 512
	// maxKept bounds those of them that are in a standard function, which may be waiting for a pipe or a program.
	maxKept = maxThreads / 2
	// brief is a time that counts as processor time without a look at the thread's clock, which takes a system call.
	brief = 50 * time.Microsecond
	// leastTick is the shortest time between two checks of a running call.
	leastTick = time.Millisecond
)

var (
	threads = make(chan struct{}, maxThreads)
	kept    atomic.Int32
	epoch   = time.Now()
)

func now() time.Duration { return time.Since(epoch) }

// Call is a running call, which any goroutine can cancel.
type Call interface{ Abort() }

// AbortFunc makes a Call of a function.
type AbortFunc func()

// Abort calls the function.
func (abort AbortFunc) Abort() { abort() }

// Meter measures the processor time of one VM's calls, and aborts one that passes the limit. It is a bridge.Meter. Only
// the goroutine that runs the engine calls its methods, apart from Exceed and Unpin.
type Meter struct {
	// limit is not positive if calls are only measured.
	limit time.Duration
	// remote says that the engine runs in a worker, which does the measuring.
	remote bool
	ctx    context.Context

	mutex sync.Mutex
	// The work that earlier calls have left has a tally apart from the call's own. charged is one of the two.
	own, leftover tally
	charged       *tally
	// spans has the start of each stretch in which a thread is working for the call. There are several only while a
	// callback runs on one goroutine and a standard function on another.
	spans []reading
	// callbacks counts those that are running under a span of their own.
	callbacks int
	// reading is the latest look at a thread's clock.
	reading reading
	// timer is left running from call to call. It is never late for one, since they all have the same limit.
	timer   *time.Timer
	ticking bool
}

// tally is the time that some work has taken. Its call is nil while that work is not under way.
type tally struct {
	call     Call
	used     time.Duration
	exceeded bool
}

// reading is a thread's clock at one moment.
type reading struct {
	thread  thread
	at, cpu time.Duration
}

// NewMeter returns the meter of a VM.
func NewMeter(limit time.Duration, remote bool) *Meter { return &Meter{limit: limit, remote: remote} }

// Begin meters a call until End.
func (m *Meter) Begin(ctx context.Context, call Call) {
	m.mutex.Lock()
	m.ctx, m.own, m.leftover, m.charged = ctx, tally{call: call}, tally{}, &m.own
	m.mutex.Unlock()
	m.start()
}

// End returns the time that the call has taken, and whether it was aborted for that.
func (m *Meter) End() (used time.Duration, exceeded bool) {
	m.stop(true)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.ctx, m.own.call = nil, nil
	return m.own.used + m.leftover.used, m.own.exceeded
}

// InCall reports whether a call is being metered. A nil Meter has none.
func (m *Meter) InCall() bool { return m != nil && m.ctx != nil }

// Charge adds time that a worker has measured.
func (m *Meter) Charge(used time.Duration) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.own.used += used
}

// Exceed aborts the call, which a worker has found to be over the limit.
func (m *Meter) Exceed() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.own.exceed()
}

func (t *tally) exceed() {
	if t.call != nil && !t.exceeded {
		t.exceeded = true
		t.call.Abort()
	}
}

// OverCPU is the error for work that has passed the limit.
type OverCPU struct{ error }

func (o OverCPU) Unwrap() error { return o.error }

// Err returns the error for work that has passed the limit.
func (m *Meter) Err() error {
	return OverCPU{fault.New(fault.Limit, "the script used more than the %v of processor time that MaxCPU allows for one "+
		"call; look for a loop without end, or do less in each call", m.limit)}
}

// start begins a span on this goroutine. It begins none if the call ends before a thread is free.
func (m *Meter) start() {
	if m.remote || m.ctx == nil {
		return
	}
	if hasThreadClock() {
		if !awaitThread(m.ctx) {
			return
		}
		runtime.LockOSThread()
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.spans = append(m.spans, m.read(thisThread()))
	m.watch()
}

func awaitThread(ctx context.Context) bool {
	select {
	case threads <- struct{}{}:
		return true
	default:
	}
	select {
	case threads <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

// thisThread is the same for all goroutines where they are not locked to threads.
func thisThread() (t thread) {
	if hasThreadClock() {
		return currentThread()
	}
	return t
}

// ownSpan returns the index of this goroutine's span, or -1. The caller must hold the mutex, so that no other goroutine
// can begin a span on a thread that this one is just leaving.
func (m *Meter) ownSpan() int {
	if len(m.spans) == 0 {
		return -1
	}
	own := thisThread()
	return slices.IndexFunc(m.spans, func(began reading) bool { return began.thread == own })
}

// stop ends this goroutine's span, and reports whether it had one. inEngine says that it is the one that runs the engine,
// which saves a system call unless there are callbacks.
func (m *Meter) stop(inEngine bool) bool {
	m.mutex.Lock()
	i := len(m.spans) - 1
	if !inEngine || m.callbacks > 0 {
		i = m.ownSpan()
	}
	if i >= 0 {
		m.settle()
		m.spans = slices.Delete(m.spans, i, i+1)
	}
	m.mutex.Unlock()
	if i >= 0 && hasThreadClock() {
		runtime.UnlockOSThread()
		<-threads
	}
	return i >= 0
}

// read returns a thread's clock. If that was read a moment ago, the thread is taken to have run since.
func (m *Meter) read(t thread) reading {
	at := now()
	if !hasThreadClock() {
		return reading{t, at, at}
	}
	if last := m.reading; last.thread == t && at-last.at < 2*brief {
		return reading{t, at, last.cpu + at - last.at}
	}
	m.reading = reading{t, at, t.cpu()}
	return m.reading
}

// settle charges the spans so far. The caller must hold the mutex.
func (m *Meter) settle() {
	for i, began := range m.spans {
		end := reading{thread: began.thread, at: now()}
		if end.cpu = began.cpu + end.at - began.at; end.at-began.at > brief {
			end = m.read(began.thread)
		}
		m.charged.used += max(end.cpu-began.cpu, 0)
		m.spans[i] = end
	}
}

// watch aborts the running work if it is over the limit, and else sets the timer for the soonest that it could be. The
// caller must hold the mutex.
func (m *Meter) watch() {
	switch left := m.limit - m.charged.used; {
	case m.limit <= 0:
	case left < 0:
		m.charged.exceed()
	case m.ticking || len(m.spans) == 0:
	case m.timer == nil:
		m.timer, m.ticking = time.AfterFunc(max(left, leastTick), m.tick), true
	default:
		m.timer.Reset(max(left, leastTick))
		m.ticking = true
	}
}

func (m *Meter) tick() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.ticking = false
	m.settle()
	m.watch()
}

// Pause stops the clock for a Go function or a wait. A standard function goes on being timed, where the thread's clock
// can tell its work from its waits. The result is for Resume.
func (m *Meter) Pause(standard bool) (paused int) {
	if standard && hasThreadClock() {
		if kept.Add(1) <= maxKept {
			return keptRunning
		}
		kept.Add(-1)
	}
	if m.stop(true) {
		return wasRunning
	}
	return wasStopped
}

// Unpin is Pause for the host's code, on whichever goroutine calls that. It does nothing where the goroutine of a span
// cannot be told.
func (m *Meter) Unpin() (paused int) {
	if hasThreadClock() && m.stop(false) {
		return wasRunning
	}
	return wasStopped
}

// These are the results of Pause.
const (
	wasStopped = iota
	wasRunning
	keptRunning
)

// Resume undoes Pause.
func (m *Meter) Resume(paused int) {
	switch paused {
	case wasRunning:
		m.start()
	case keptRunning:
		kept.Add(-1)
	}
}

// Callback times a callback inside the running call, which may have come on any goroutine.
func (m *Meter) Callback(run func() error) error {
	m.mutex.Lock()
	if m.ownSpan() >= 0 {
		m.mutex.Unlock()
		return run()
	}
	m.callbacks++
	m.mutex.Unlock()
	m.start()
	defer func() {
		m.stop(true)
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.callbacks--
	}()
	return run()
}

// Leftover times work that an earlier call has left, until finish is called. All such work in one call shares a limit
// of its own, at which the context ends, and the call goes on.
func (m *Meter) Leftover(ctx context.Context) (_ context.Context, finish func()) {
	if m.limit <= 0 || !m.InCall() {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	outer, outerCall := m.charged, m.leftover.call
	m.chargeTo(&m.leftover, AbortFunc(func() { cancel(m.Err()) }))
	return ctx, func() {
		m.chargeTo(outer, outerCall)
		cancel(nil)
	}
}

func (m *Meter) chargeTo(next *tally, leftover Call) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.settle()
	m.charged, m.leftover.call, m.leftover.exceeded = next, leftover, false
	m.ticking = false // this tally may have less time left than the timer was set for
	m.watch()
}
