// Package script runs Lua and JavaScript behind one interface: a VM to evaluate
// and call, stopped by a context, with one error type.
package script

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
)

// VM is one instance of an engine, with its globals. Any goroutine may use it;
// calls take turns. So a Go function must not call into the VM that called it,
// except through a callback: that fails, at once if it passes its context on.
type VM struct {
	engine  Engine
	machine Machine // nil once closed
	timeout time.Duration
	turn    chan struct{}
	// owner is the VM, or its pool, as a call's context knows it.
	owner Caller
	// pooled is set once the VM has joined a pool, which replaces it when it is tainted.
	pooled atomic.Bool
	// tainted is set once a call has ended at a point that the script did not choose, so its state may be
	// inconsistent.
	tainted atomic.Bool
	closing atomic.Bool
	reports *reports
	// background is nil unless Config.Background is set.
	background *background
}

// New starts a VM.
func New(e Engine, c Config) (*VM, error) {
	if e == nil {
		return nil, noEngine()
	}
	c, reports := c.prepared()
	return start(e, c, reports)
}

func start(e Engine, c Config, reports *reports) (*VM, error) {
	machine, err := e.Start(c)
	if err != nil {
		return nil, AsError(err)
	}
	vm := &VM{engine: e, machine: machine, timeout: c.Timeout, turn: make(chan struct{}, 1), reports: reports}
	vm.owner = vm
	instance := bridge.Of(machine.Instance())
	instance.MaxBytes, instance.Background = c.MaxBytes, c.Background
	instance.OnError = func(err error) { c.OnError(AsError(err)) }
	if c.Background {
		vm.background = startBackground(vm, instance)
	}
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
			return err
		}
		if ctx.Err() != nil { // a script that was told to stop may have cut its work short
			return Stopped(ctx)
		}
		return vm.machine.Complete()
	})
}

// Show runs an entry and returns its value as text for a person to read.
func (vm *VM) Show(ctx context.Context, entry Entry) (shown string, err error) {
	err = vm.do(ctx, func(ctx context.Context) (err error) {
		shown, err = vm.machine.Show(ctx, entry)
		return err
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
	defer vm.reports.deliver()
	return vm.callInTurn(ctx, function, args, result)
}

func (vm *VM) callInTurn(ctx context.Context, function string, args []any, result any) error {
	return vm.inTurn(ctx, func(ctx context.Context) error { return vm.machine.Call(ctx, function, args, result) })
}

func (vm *VM) do(ctx context.Context, work func(context.Context) error) error {
	defer vm.reports.deliver()
	return vm.inTurn(ctx, work)
}

func (vm *VM) inTurn(ctx context.Context, work func(context.Context) error) error {
	select {
	case vm.turn <- struct{}{}:
	default:
		if err := vm.awaitTurn(ctx); err != nil {
			return err
		}
	}
	defer func() { <-vm.turn }()
	return vm.withTurn(ctx, work)
}

func (vm *VM) withTurn(ctx context.Context, work func(context.Context) error) error {
	switch {
	case vm.machine == nil || vm.closing.Load():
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
	if err != nil {
		err = vm.addLosses(ctx, *AsError(err))
	}
	if vm.closing.Load() {
		vm.report(vm.free())
	} else if vm.background != nil {
		vm.background.schedule()
	}
	return err
}

// addLosses adds to a call's error the files and the state that were lost with the call.
func (vm *VM) addLosses(ctx context.Context, failed Error) *Error {
	instance := bridge.Of(vm.machine.Instance())
	failed.Dropped = slices.Concat(failed.Dropped, instance.TakeDropped())
	interrupted := ctx.Err() != nil && !instance.Unwound
	if interrupted || failed.Code == fault.Panic || failed.Code == Exit || vm.machine.Lost() || lostBeforeCall(&failed) {
		vm.tainted.Store(true)
		failed.replaced = vm.pooled.Load()
	}
	return &failed
}

// lostBeforeCall reports whether the state had gone before the call, so that nothing ran.
// The same error from another VM, passed on by a Go function, lies deeper.
func lostBeforeCall(err error) bool {
	failed, ok := err.(*Error)
	return ok && failed.Cause == ErrLost
}

// awaitTurn waits until the VM is free. It has a timeout, since the running call may be waiting for this one.
func (vm *VM) awaitTurn(ctx context.Context) error {
	if alarm.Inside(ctx, vm) {
		return waitsForItself()
	}
	if vm.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, waitTimeout(vm.timeout))
		defer cancel()
	}
	select {
	case vm.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return stoppedWaiting(ctx)
	}
}
