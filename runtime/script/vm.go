// Package script runs Lua and JavaScript behind one interface: a VM to evaluate
// and call, stopped by a context, with one error type.
//
// Start with [New] for one VM, or with [Compile] and [NewPool] for calls from many goroutines. [Config] says what a
// script may use, [Call] calls its functions, and each failure is an [Error].
package script

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/internal/memguard"
)

// VM is one instance of an engine, with its globals. Any goroutine may use it; it runs one call at a time. So a Go
// function must not call into the VM that called it, except through a callback: that fails, at once if it passes its
// context on.
type VM struct {
	engine Engine
	config *Config
	// machine is nil once the VM is closed, and after the memory guard has dropped it.
	machine Machine
	// instance is the machine's.
	instance *bridge.Instance
	// watch is nil if the memory guard is off, or the machine is a worker.
	watch *memguard.Watch
	// meter is nil unless there is a MaxCPU, or a plugin's host wants to know the processor time.
	meter *alarm.Meter
	// lock is held while a call has the VM.
	lock lock
	// owner is the VM, or its pool if it has one. A call's context records it, to detect a call that would wait for
	// itself.
	owner Caller
	// pooled is set once the VM has joined a pool, which replaces it when it is tainted.
	pooled atomic.Bool
	// seat is nil unless the VM is a plugin's, and is closed when idle.
	seat bridge.Seat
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
	vm := &VM{engine: e, config: &c, reports: reports}
	vm.owner = vm
	if err := vm.startMachine(); err != nil {
		return nil, err
	}
	return vm, nil
}

func (vm *VM) startMachine() error {
	c := vm.config
	machine, err := vm.engine.Start(*c)
	if err != nil {
		return AsError(err)
	}
	instance := bridge.Of(machine.Instance())
	vm.machine, vm.instance = machine, instance
	instance.MaxBytes, instance.Background, instance.Advice = c.MaxBytes, c.Background, c.Advice
	instance.OnError = func(err error) {
		defer instance.Unpin()()
		c.OnError(AsError(err))
	}
	if c.MaxMemory >= 0 && !instance.Remote {
		vm.watch = memguard.NewWatch(instance)
	}
	vm.startMeter(instance)
	instance.Outside = func(ctx context.Context, call func(context.Context) error) error {
		defer vm.reports.deliver()
		if err := vm.lockForCallback(ctx, instance); err != nil {
			return err
		}
		defer vm.lock.release()
		return vm.runLocked(ctx, false, func(ctx context.Context) error {
			if vm.instance != instance {
				return lostCallback()
			}
			return vm.machine.Guard(ctx, call)
		})
	}
	if c.Background {
		vm.background = startBackground(vm, instance)
	}
	return nil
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

// Run runs a whole script. Errors give its name, and its relative imports start from that path. Writers that it leaves
// open are completed if it succeeds, else dropped.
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
	defer vm.reports.deliver()
	err = vm.withLock(ctx, entry.CheckOnly, func(ctx context.Context) (err error) {
		shown, err = vm.machine.Show(ctx, entry)
		return err
	})
	return shown, err
}

// Members lists the names that can follow a path such as {"text"}; with no path, the
// globals. It runs no script code.
func (vm *VM) Members(ctx context.Context, path ...string) (members Members, err error) {
	defer vm.reports.deliver()
	err = vm.withLock(ctx, true, func(ctx context.Context) (err error) {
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
	return vm.lockAndCall(ctx, function, args, result)
}

func (vm *VM) lockAndCall(ctx context.Context, function string, args []any, result any) error {
	return vm.withLock(ctx, false, func(ctx context.Context) error { return vm.machine.Call(ctx, function, args, result) })
}

func (vm *VM) do(ctx context.Context, work func(context.Context) error) error {
	defer vm.reports.deliver()
	return vm.withLock(ctx, false, work)
}

// withLock waits for the VM, and runs work as a call. inspecting says that the work runs no script code, and so no
// leftover work may run.
func (vm *VM) withLock(ctx context.Context, inspecting bool, work func(context.Context) error) error {
	if !vm.lock.try() {
		if err := vm.awaitLock(ctx); err != nil {
			return err
		}
	}
	defer vm.lock.release()
	return vm.runLocked(ctx, inspecting, work)
}

// runLocked runs work as a call, after any timers and tasks that are due. The caller must hold the lock.
func (vm *VM) runLocked(ctx context.Context, inspecting bool, work func(context.Context) error) error {
	switch {
	case vm.closing.Load():
		return closedError()
	case ctx.Err() != nil:
		return Stopped(ctx)
	case vm.machine == nil && vm.owner != Caller(vm):
		return lostCallback()
	case vm.machine == nil:
		if err := vm.startMachine(); err != nil {
			return err
		}
	}
	var err error
	if !inspecting {
		err = vm.runLeftovers(ctx)
	}
	if err == nil {
		err = vm.withLimits(ctx, work)
	}
	if vm.seat != nil {
		vm.seat.Touch()
	}
	if vm.closing.Load() {
		vm.report(vm.free())
	} else if vm.background != nil {
		vm.background.schedule()
	}
	return err
}

// withLimits runs work as one call, under the timeout, MaxCPU and the memory guard.
func (vm *VM) withLimits(ctx context.Context, work func(context.Context) error) error {
	var call alarm.Call
	callers := ctx
	if timeout := vm.config.Timeout; timeout > 0 {
		deadline := alarm.After(ctx, timeout)
		deadline.Owner = vm.owner
		defer deadline.Finish()
		ctx, call = deadline, deadline
	} else if vm.watch != nil || vm.meter != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		call = alarm.AbortFunc(cancel)
	}
	vm.watch.Begin(call)
	var err error
	if vm.meter == nil {
		err = vm.instance.Do(ctx, work)
	} else {
		err = vm.doMetered(callers, ctx, call, work)
	}
	guardErr := vm.watch.End()
	if guardErr != nil {
		defer memguard.Freed()
		return vm.dropForMemory(err, guardErr)
	}
	if over := vm.instance.OverMemory; over != nil {
		return vm.dropForMemory(err, over)
	}
	if err != nil {
		return vm.addLosses(ctx, *AsError(err))
	}
	return nil
}

// addLosses adds to a call's error the files and the state that were lost with the call.
func (vm *VM) addLosses(ctx context.Context, failed Error) *Error {
	instance := vm.instance
	failed.Dropped = slices.Concat(failed.Dropped, instance.TakeDropped())
	interrupted := ctx.Err() != nil && !instance.Unwound
	if interrupted || failed.Code == fault.Panic || failed.Code == Exit || vm.machine.Lost() || lostBeforeCall(&failed) {
		vm.tainted.Store(true)
		failed.replaced = vm.pooled.Load()
	}
	return &failed
}

// lostBeforeCall reports whether the state had gone before the call, so that nothing ran. It does not unwrap the cause,
// which could be the same error from another VM that a Go function has passed on.
func lostBeforeCall(err error) bool {
	failed, ok := err.(*Error)
	return ok && failed.Cause == ErrLost
}

// lockForCallback takes the lock for a callback that found the VM idle. It gives up with bridge.ErrPaused if another
// call gets there first and enters a Go function, since that function may be waiting for the callback.
func (vm *VM) lockForCallback(ctx context.Context, instance *bridge.Instance) error {
	if vm.lock.try() {
		return nil
	}
	ctx, stop := instance.UntilPaused(ctx)
	defer stop()
	err := vm.awaitLock(ctx)
	if err != nil && context.Cause(ctx) == bridge.ErrPaused {
		return bridge.ErrPaused
	}
	return err
}

// awaitLock waits until the VM is free. It has a timeout, since the running call may be waiting for this one.
func (vm *VM) awaitLock(ctx context.Context) error {
	if alarm.Inside(ctx, vm) {
		return waitsForItself()
	}
	if vm.config.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, waitTimeout(vm.config.Timeout))
		defer cancel()
	}
	if !vm.lock.await(ctx.Done()) {
		return stoppedWaiting(ctx)
	}
	return nil
}
