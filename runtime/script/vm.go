// Package script runs Lua and JavaScript behind one interface: a VM to evaluate
// and call, stopped by a context, with one error type.
package script

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// VM is one instance of an engine, with its globals. Any goroutine may use it;
// calls take turns. So a Go function must not call into the VM that called it,
// except through a callback: that fails, at once if it passes its context on. Nor may
// it wait for Close.
type VM struct {
	engine  Engine
	machine Machine // nil once closed
	timeout time.Duration
	turn    chan struct{}
	// owner is the VM, or its pool, as a call's context knows it.
	owner Caller
	// spoiled is set once a call has ended at a point that the script did not choose.
	spoiled atomic.Bool
}

// New starts a VM.
func New(e Engine, c Config) (*VM, error) {
	if e == nil {
		return nil, noEngine()
	}
	c = c.withDefaults()
	machine, err := e.Start(c)
	if err != nil {
		return nil, AsError(err)
	}
	vm := &VM{engine: e, machine: machine, timeout: c.Timeout, turn: make(chan struct{}, 1)}
	vm.owner = vm
	machine.Instance().SetMaxBytes(c.MaxBytes)
	machine.Instance().OnCallback(func(ctx context.Context, call func(context.Context) error) error {
		return vm.do(ctx, func(ctx context.Context) error { return machine.Guard(ctx, call) })
	})
	return vm, nil
}

// Eval runs an expression or statements and returns the value: nil, bool, float64,
// string, []any, map[string]any, or a slice of bytes or numbers.
func (vm *VM) Eval(ctx context.Context, source string) (result any, err error) {
	err = vm.do(ctx, func(ctx context.Context) error { return vm.machine.Eval(ctx, source, &result) })
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Run runs a whole script. Its name stands in errors, and its relative imports start
// from there. Writers that it leaves open are completed if it succeeds, else dropped.
func (vm *VM) Run(ctx context.Context, name, source string) error {
	code, err := vm.engine.Compile(name, source)
	if err != nil {
		return AsError(err)
	}
	return vm.do(ctx, func(ctx context.Context) error {
		if err := vm.machine.Run(ctx, code); err != nil {
			return vm.completeOnCleanExit(err)
		}
		return vm.machine.Complete()
	})
}

// completeOnCleanExit passes err on, unless it is an exit with status 0 and a writer
// cannot be completed.
func (vm *VM) completeOnCleanExit(err error) error {
	if exit, ok := err.(*Error); ok && exit.Code == Exit && exit.Status == 0 {
		if unfinished := vm.machine.Complete(); unfinished != nil {
			return unfinished
		}
	}
	return err
}

// Show runs an entry and returns its value as text for a person to read.
func (vm *VM) Show(ctx context.Context, entry Entry) (shown string, err error) {
	err = vm.do(ctx, func(ctx context.Context) (err error) {
		shown, err = vm.machine.Show(ctx, entry)
		return vm.completeOnCleanExit(err)
	})
	return shown, err
}

// Members lists the names that can follow a path such as {"text"}; with no path, the
// globals. It runs no script code.
func (vm *VM) Members(ctx context.Context, path ...string) (members Members, err error) {
	err = vm.do(ctx, func(ctx context.Context) (err error) {
		members, err = vm.machine.Members(ctx, path)
		return err
	})
	return members, err
}

// Close waits for the running call, completes the writers that successful calls
// left open, and frees the VM. A second Close does nothing.
func (vm *VM) Close() error { return vm.close(true) }

// discard closes a VM whose state cannot be trusted, and so neither can its writers.
func (vm *VM) discard() {
	_ = vm.close(false) // the failure that led here is the one to report
}

func (vm *VM) close(complete bool) (err error) {
	vm.turn <- struct{}{}
	defer func() { <-vm.turn }()
	machine := vm.machine
	if machine == nil {
		return nil
	}
	if vm.machine = nil; complete {
		err = machine.Complete()
	}
	return failure(errors.Join(err, machine.Close()))
}

// Caller is a VM or a Pool.
type Caller interface {
	call(ctx context.Context, function string, args []any, result any) error
}

// Call calls a function that the script returned in a table, exported, or made
// global, and converts its result to R. Arguments convert as Config.Globals do.
// Nothing is coerced or rounded, and a field that R lacks is an error. For a
// snake_case name, the same name in camelCase is found too, and the reverse. For a
// function whose result is of no interest, R is struct{}.
func Call[R any](ctx context.Context, c Caller, function string, args ...any) (R, error) {
	var result, zero R
	if err := c.call(ctx, function, args, &result); err != nil {
		return zero, err
	}
	return result, nil
}

func (vm *VM) call(ctx context.Context, function string, args []any, result any) error {
	return vm.do(ctx, func(ctx context.Context) error { return vm.machine.Call(ctx, function, args, result) })
}

func (vm *VM) do(ctx context.Context, work func(context.Context) error) error {
	select {
	case vm.turn <- struct{}{}:
	default:
		if err := vm.awaitTurn(ctx); err != nil {
			return err
		}
	}
	defer func() { <-vm.turn }()
	switch {
	case vm.machine == nil:
		return closedError()
	case ctx.Err() != nil:
		return Stopped(ctx)
	case vm.timeout > 0:
		deadline := alarm.After(ctx, vm.timeout)
		deadline.Owner = vm.owner
		defer deadline.Finish()
		ctx = deadline
	}
	err := vm.machine.Instance().Do(ctx, work)
	if err == nil {
		return nil
	}
	failed := AsError(err)
	if ctx.Err() != nil || failed.Code == fault.Panic || failed.Code == Exit || vm.machine.Lost() || foundLost(failed) {
		vm.spoiled.Store(true)
	}
	return failed
}

// foundLost reports whether the state had gone before the call, so that nothing ran.
// The same error from another VM, passed on by a Go function, lies deeper.
func foundLost(err error) bool {
	failed, ok := err.(*Error)
	return ok && failed.Cause == ErrLost
}

// awaitTurn gives up in the end, as the running call may be waiting for this one.
func (vm *VM) awaitTurn(ctx context.Context) error {
	if alarm.Inside(ctx, vm) {
		return waitsForItself()
	}
	if vm.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience(vm.timeout))
		defer cancel()
	}
	select {
	case vm.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return stoppedWaiting(ctx)
	}
}
