// Package script runs Lua and JavaScript behind one interface: a VM to evaluate
// and call, stopped by a context, with one error type.
package script

import (
	"context"
	"errors"
	"time"

	"github.com/sennit/sennit/core/fault"
)

// VM is one instance of an engine, with its globals. Any goroutine may use it;
// calls take turns. So a Go function must not call into the VM that called it,
// except through a callback: it would wait for itself until the timeout.
type VM struct {
	engine  Engine
	machine Machine // nil once closed
	timeout time.Duration
	turn    chan struct{}
}

// New starts a VM.
func New(e Engine, c Config) (*VM, error) {
	if e == nil {
		return nil, AsError(fault.New(fault.Argument, "no engine was given; pass luavm.Engine() or jsvm.Engine()"))
	}
	c = c.withDefaults()
	machine, err := e.Start(c)
	if err != nil {
		return nil, AsError(err)
	}
	vm := &VM{engine: e, machine: machine, timeout: c.Timeout, turn: make(chan struct{}, 1)}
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
		err := vm.machine.Run(ctx, code)
		if err == nil || isCleanExit(err) {
			if unfinished := vm.machine.Complete(); unfinished != nil {
				return unfinished
			}
		}
		return err
	})
}

func isCleanExit(err error) bool {
	exit, ok := err.(*Error)
	return ok && exit.Code == Exit && exit.Status == 0
}

// Show runs an entry and returns its value as text for a person to read.
func (vm *VM) Show(ctx context.Context, entry Entry) (shown string, err error) {
	err = vm.do(ctx, func(ctx context.Context) (err error) {
		if shown, err = vm.machine.Show(ctx, entry); isCleanExit(err) {
			if unfinished := vm.machine.Complete(); unfinished != nil {
				return unfinished
			}
		}
		return err
	})
	return shown, err
}

// Close waits for the running call, completes the writers that successful calls
// left open, and frees the VM. A second Close does nothing.
func (vm *VM) Close() error {
	vm.turn <- struct{}{}
	defer func() { <-vm.turn }()
	machine := vm.machine
	if machine == nil {
		return nil
	}
	vm.machine = nil
	return failure(errors.Join(machine.Complete(), machine.Close()))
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
	if vm.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, vm.timeout)
		defer cancel()
	}
	select {
	case vm.turn <- struct{}{}:
	default:
		select {
		case vm.turn <- struct{}{}:
		case <-ctx.Done():
			stopped := Stopped(ctx)
			stopped.Message += " while waiting for another call on the same VM"
			return stopped
		}
	}
	defer func() { <-vm.turn }()
	switch {
	case vm.machine == nil:
		return &Error{Code: fault.Argument, Message: ErrClosed.Error(), Cause: ErrClosed}
	case ctx.Err() != nil:
		return Stopped(ctx)
	}
	return failure(vm.machine.Instance().Do(ctx, work))
}
