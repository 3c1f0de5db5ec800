package alarm

import (
	"context"
	"sync"
	"time"
)

// unwindingTime is how long a script may go on handling the error of a Go function that
// saw its context end. It is well under the time after which a worker is killed.
const unwindingTime = 100 * time.Millisecond

// Interrupter stops an engine for the outermost call, and for the innermost of the pieces of work that run inside it
// under contexts of their own. It is a bridge.Supervisor. Only the goroutine that runs the engine calls its methods.
type Interrupter struct {
	// interrupt may be called on any goroutine, and resume only on the engine's.
	interrupt, resume func()
	// stopped returns the error for work whose context has ended.
	stopped func(context.Context) error
	alarm   *Alarm
	// hasTimers is set once a timer for unwinding has been started, which may still fire after its call.
	hasTimers bool

	mutex     sync.Mutex
	outermost scope
	innermost *scope
}

// scope is the work that runs under one context.
type scope struct {
	ctx context.Context
	// unwinding is set while the script may handle a Go function's error though ctx has ended.
	unwinding *time.Timer
	// interrupted is set once the scope's script has been, or is to be, stopped at a point that it did not choose.
	interrupted bool
}

func (s *scope) mustStop() bool { return s.interrupted || s.unwinding == nil && s.ctx.Err() != nil }

// NewInterrupter takes the functions that interrupt and resume an engine.
func NewInterrupter(interrupt, resume func(), stopped func(context.Context) error) *Interrupter {
	i := &Interrupter{interrupt: interrupt, resume: resume, stopped: stopped}
	i.innermost = &i.outermost
	i.alarm = New(func() { i.locked(i.interruptIfDue) })
	return i
}

func (i *Interrupter) locked(change func()) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	change()
}

func (i *Interrupter) interruptIfDue() {
	if i.outermost.mustStop() || i.innermost.mustStop() {
		i.interrupt()
	}
}

// change updates the scopes, and then interrupts or resumes the engine to match.
func (i *Interrupter) change(alter func()) {
	i.locked(func() {
		alter()
		i.resume()
		i.interruptIfDue()
	})
}

// Arm watches the context of a call from the host, until Disarm.
func (i *Interrupter) Arm(ctx context.Context) {
	i.outermost.ctx = ctx
	i.alarm.Arm(ctx)
}

// Context is that of the outermost call.
func (i *Interrupter) Context() context.Context { return i.outermost.ctx }

// Unwinding reports whether the outermost call's context has ended, and the script is being left to end by itself.
func (i *Interrupter) Unwinding() (unwinding bool) {
	if i.outermost.unwinding != nil {
		i.locked(func() { unwinding = !i.outermost.interrupted })
	}
	return unwinding
}

// Disarm reports whether the call's context has ended.
func (i *Interrupter) Disarm() (ended bool) {
	ended = i.alarm.Disarm()
	if !ended && !i.hasTimers { // no other goroutine can be looking
		i.outermost = scope{}
		return false
	}
	ended = ended || i.outermost.unwinding != nil
	i.locked(i.outermost.finish)
	return ended
}

func (s *scope) finish() {
	if s.unwinding != nil {
		s.unwinding.Stop()
	}
	*s = scope{}
}

// Nest runs work under the values of ctx. The end of ctx stops work, and nothing that runs around it.
func (i *Interrupter) Nest(ctx context.Context, work func(context.Context) error) (err error) {
	ctx, leave := i.Enter(ctx)
	defer func() { err = leave(err) }()
	return work(ctx)
}

// Enter is the first half of Nest. leave is given the work's error, and returns the one to report.
func (i *Interrupter) Enter(ctx context.Context) (_ context.Context, leave func(error) error) {
	ctx, finish := Within(i.outermost.ctx, ctx)
	inner, outer := &scope{ctx: ctx}, i.innermost
	i.change(func() { i.innermost = inner })
	stopDone := make(chan struct{})
	disarm := context.AfterFunc(ctx, func() {
		i.locked(i.interruptIfDue)
		close(stopDone)
	})
	return ctx, func(err error) error {
		defer finish()
		if i.outermost.ctx.Err() != nil {
			<-ctx.Done() // the call's end may have stopped the work a moment before it ends ctx
		}
		if !disarm() {
			<-stopDone
		}
		if ctx.Err() != nil && (err != nil || inner.unwinding != nil) {
			err = i.stopped(ctx)
		}
		if err != nil {
			i.CallbackFailed()
		}
		i.change(func() {
			i.innermost = outer
			inner.finish()
		})
		return err
	}
}

// CallbackFailed records an interrupt, which Go code might otherwise report as an ordinary error.
func (i *Interrupter) CallbackFailed() {
	i.locked(func() {
		for _, s := range []*scope{&i.outermost, i.innermost} {
			s.interrupted = s.mustStop()
		}
	})
}

// AllowUnwinding lifts the interrupt for a short while, and only once for each scope.
func (i *Interrupter) AllowUnwinding() {
	i.change(func() {
		for _, s := range []*scope{&i.outermost, i.innermost} {
			if s.unwinding == nil && s.ctx.Err() != nil {
				i.startUnwinding(s)
			}
		}
	})
}

func (i *Interrupter) startUnwinding(s *scope) {
	var timer *time.Timer
	timer = time.AfterFunc(unwindingTime, func() {
		i.locked(func() {
			if s.unwinding == timer {
				s.interrupted = true
				i.interruptIfDue()
			}
		})
	})
	s.unwinding, i.hasTimers = timer, true
}
