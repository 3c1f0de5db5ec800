package script

import (
	"context"
	"errors"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Close waits for the running call, completes the writers that successful calls left open,
// and frees the VM. A second Close does nothing. In a Go function that a script has called,
// Close returns at once; the VM is closed when its call ends, and a failure goes to OnError.
func (vm *VM) Close() error {
	defer vm.reports.deliver()
	return vm.close()
}

func (vm *VM) close() error {
	vm.closing.Store(true)
	if !vm.lock.try() {
		if bridge.InsideCall() {
			go vm.closeWhenFree()
			return nil
		}
		if !vm.awaitLastCall() {
			go vm.closeWhenFree()
			return &Error{Code: fault.Limit, Cause: context.DeadlineExceeded,
				Message: "Close gave up waiting for a Go function that has outlasted its time limit; the VM closes when " +
					"that returns"}
		}
	}
	defer vm.lock.release()
	return vm.free()
}

// awaitLastCall waits for the running call. It has a timeout, since that call may be waiting for this
// goroutine.
func (vm *VM) awaitLastCall() bool {
	return vm.awaitLock(context.Background()) == nil
}

// closeWhenFree finishes a Close that came too late for the running call to notice it.
func (vm *VM) closeWhenFree() {
	vm.lock.take()
	vm.report(vm.free())
	vm.lock.release()
	vm.reports.deliver()
}

// discard closes a VM that a pool has no more use for. The failure that led here has dropped the writers that it
// touched, so the others can be completed.
func (vm *VM) discard() {
	vm.lock.take()
	defer vm.lock.release()
	vm.closing.Store(true)
	vm.report(vm.free())
}

// free closes the machine. The caller must hold the VM.
func (vm *VM) free() error {
	machine := vm.machine
	if machine == nil {
		return nil
	}
	if vm.background != nil {
		close(vm.background.stopped)
	}
	vm.machine, vm.instance, vm.watch, vm.background = nil, nil, nil, nil
	defer bridge.Of(machine.Instance()).Release()
	return failure(errors.Join(machine.Complete(), machine.Close()))
}

func (vm *VM) report(err error) {
	if err != nil {
		vm.reports.take(err)
	}
}

// dropForMemory frees the machine of a call that the memory guard or MaxMemory has stopped. A pool replaces the VM,
// and a VM on its own starts a new machine at its next call.
func (vm *VM) dropForMemory(err, guardErr error) error {
	lost := stoppedFor(guardErr, err)
	lost.replaced = true
	lost.Dropped = slices.Concat(lost.Dropped, vm.instance.TakeDropped())
	vm.tainted.Store(true)
	vm.report(vm.free())
	return lost
}

func lostCallback() error {
	return &Error{Code: fault.Argument, Cause: ErrClosed,
		Message: "the callback's VM was dropped for its use of memory; run its script again"}
}
