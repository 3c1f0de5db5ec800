package bridge

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
)

// CallID numbers the calls of one VM, from 1. Zero stands for code that runs outside any call.
type CallID uint64

// call is one caller's use of the VM. Calls stack up when Go code, which a script is
// waiting for, runs a callback under a context that does not come from that script's call.
type call struct {
	id      CallID
	context context.Context
}

// callContext lets the contexts that Go code derives from a call's be traced back to the call.
type callContext struct {
	context.Context
	key callKey
	// outer is the context that this one has replaced, until it has ended. The instance's mutex guards both.
	outer *callContext
	ended bool
	// state is what Go functions get under this context.
	state State
}

type callKey struct {
	instance *Instance
	id       CallID
}

func (c *callContext) Value(key any) any {
	switch wanted := key.(type) {
	case callKey:
		if wanted == c.key {
			return c
		}
	case lifetimeKey:
		return c.key.instance
	}
	if value, ok := c.key.instance.values[key]; ok {
		return value
	}
	return c.Context.Value(key)
}

// Supervisor interrupts an engine when one of the contexts that it runs under ends.
type Supervisor interface {
	// Nest runs work inside the running call, under a context that has the values of ctx
	// and ends when either ctx or that call does. The end of ctx stops only work.
	Nest(ctx context.Context, work func(context.Context) error) error
	// CallbackFailed records that a callback, which ran under the current context, has failed.
	CallbackFailed()
	// AllowUnwinding says that a Go function has returned an error after the current context
	// ended. The script may then handle it as any other error, for a short while.
	AllowUnwinding()
}

// Caller returns the call on whose behalf the current code runs.
func (in *Instance) Caller() CallID { return in.current.key.id }

// Outermost returns the call from the host that holds the VM.
func (in *Instance) Outermost() CallID {
	if len(in.calls) == 0 {
		return 0
	}
	return in.calls[0].id
}

// Nested reports whether the running code is a callback inside a call that waits for Go code.
func (in *Instance) Nested() bool { return in.nested > 0 }

// Position returns the index of a call among the running ones, from the outermost, or -1 once it has ended.
func (in *Instance) Position(id CallID) int {
	return slices.IndexFunc(in.calls, func(c call) bool { return c.id == id })
}

// ContextAt returns the context of the running call at a position, or nil if there is none.
func (in *Instance) ContextAt(position int) context.Context {
	if position < 0 || position >= len(in.calls) {
		return nil
	}
	return in.calls[position].context
}

// Acting is the context that ActFor has replaced, for Restore to put back.
type Acting *callContext

// ActFor runs the code that follows on behalf of a call, under ctx. Pass its result to Restore.
func (in *Instance) ActFor(id CallID, ctx context.Context) Acting {
	next := &callContext{Context: ctx, key: callKey{in, id}, outer: in.current}
	next.state = State{instance: in, call: next}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.current = next
	return next.outer
}

// Restore undoes ActFor, and any later one that an interrupt has left in force.
func (in *Instance) Restore(acting Acting) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	for !acting.ended && in.current != acting {
		left := in.current
		in.current, left.outer, left.ended = left.outer, nil, true
	}
}

// Do runs one call from the host. If the call fails, the unfinished files that it used are discarded.
func (in *Instance) Do(ctx context.Context, work func(context.Context) error) error {
	in.Begin()
	defer in.End()
	in.Unwound, in.dropped = false, nil
	err := in.asNewCall(ctx, work)
	if in.lastTask != 0 && !in.Dialect.Promises {
		in.releaseUnawaited()
	}
	return err
}

// asNewCall runs work under a new CallID. It ends the call's tasks afterwards, and discards its drafts if it fails.
func (in *Instance) asNewCall(ctx context.Context, work func(context.Context) error) error {
	in.lastCall++
	id, succeeded := in.lastCall, false
	outer := in.ActFor(id, ctx)
	in.calls = append(in.calls, call{id, in.current})
	loans := in.Loans.open()
	defer func() {
		in.Loans.close(loans)
		if !succeeded {
			in.DropTouchedBy(id)
		}
		in.endTasks(id)
		in.calls[len(in.calls)-1] = call{}
		in.calls = in.calls[:len(in.calls)-1]
		in.Restore(outer)
	}()
	err := work(ctx)
	if saveErr := in.SaveAllEdits(); err == nil {
		err = saveErr
	}
	succeeded = err == nil
	return err
}

// runNested runs a callback while a script waits for Go code. With no context of its own, the
// callback works for the call that made it, if that is still running, and else for the current one.
func (in *Instance) runNested(ctx context.Context, maker CallID, run func(context.Context) error) error {
	in.nested++
	defer func() { in.nested-- }()
	defer in.step(in.enterScript() & 1)
	if in.lastTask != 0 {
		defer in.wakeWaiters() // the callback may have settled what the script is waiting for
	}
	if ctx == nil && maker != in.Caller() {
		ctx = in.ContextAt(in.Position(maker))
	}
	if own, ok := ctx.(*callContext); ctx == nil || ok && own == in.current {
		err := run(in.current)
		if err != nil && in.Supervisor != nil {
			in.Supervisor.CallbackFailed()
		}
		return err
	}
	if id := in.origin(ctx); id != 0 {
		return in.Nest(ctx, id, run)
	}
	earlier := in.TakeDropped()
	err := in.supervise(ctx, func(ctx context.Context) error { return in.asNewCall(ctx, run) })
	if dropped := in.TakeDropped(); len(dropped) > 0 {
		err = fmt.Errorf("%w; %s", err, DescribeDropped(dropped))
	}
	in.dropped = earlier
	return err
}

// origin finds the running call that ctx was derived from, or returns zero.
func (in *Instance) origin(ctx context.Context) CallID {
	if in.Caller() != 0 && ctx.Value(callKey{in, in.Caller()}) != nil {
		return in.Caller()
	}
	for _, running := range slices.Backward(in.calls) {
		if ctx.Value(callKey{in, running.id}) != nil {
			return running.id
		}
	}
	return 0
}

// Nest runs work on behalf of the call id, while another call is running. If ctx ends, work is stopped and the outer
// call goes on.
func (in *Instance) Nest(ctx context.Context, id CallID, work func(context.Context) error) error {
	return in.supervise(ctx, func(ctx context.Context) error {
		defer in.Restore(in.ActFor(id, ctx))
		return work(ctx)
	})
}

func (in *Instance) supervise(ctx context.Context, work func(context.Context) error) error {
	if in.Supervisor == nil {
		return work(ctx)
	}
	return in.Supervisor.Nest(ctx, work)
}

// noteGoError is called with each error that a Go function is about to raise in the script.
func (in *Instance) noteGoError(err error) {
	if _, fromScript := errors.AsType[*BadValue](err); !fromScript && in.Supervisor != nil && in.current.Err() != nil {
		in.Supervisor.AllowUnwinding()
	}
}

// InsideCall reports whether this goroutine is running a Go function for some script. A method that takes no
// context uses it to avoid a deadlock with its own caller.
func InsideCall() bool {
	methods := reflect.TypeFor[Instance]().PkgPath() + ".(*Instance)."
	return OnStack(methods+"Do", methods+"runNested")
}

// OnStack reports whether this goroutine is inside one of the functions, which are given by their full names.
func OnStack(functions ...string) bool {
	callers := make([]uintptr, 128)
	for runtime.Callers(0, callers) == len(callers) {
		callers = make([]uintptr, 4*len(callers))
	}
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if slices.Contains(functions, frame.Function) {
			return true
		}
		if !more {
			return false
		}
	}
}
