package script

import (
	"context"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/memguard"
)

func (c Config) checkMaxMemory() error {
	if c.MaxMemory > 0 {
		return AsError(fault.New(fault.Argument, "Config.MaxMemory cannot cap one VM; use a worker, and its "+
			"Limits.Memory, or leave it zero for the guard of the whole process"))
	}
	return nil
}

// cancelable is a call with no timeout, for the memory guard.
type cancelable context.CancelFunc

func (cancel cancelable) Abort() { cancel() }

// dropForMemory frees the machine of a call that the memory guard has stopped. A pool replaces the VM, and a VM
// on its own starts a new machine at its next call.
func (vm *VM) dropForMemory(err, verdict error) error {
	lost := &Error{Code: fault.Limit, Message: verdict.Error(), Cause: verdict, replaced: true}
	if err != nil {
		at := AsError(err)
		lost.File, lost.Line, lost.Column, lost.Source, lost.Stack = at.File, at.Line, at.Column, at.Source, at.Stack
		lost.Dropped = at.Dropped
	}
	lost.Dropped = slices.Concat(lost.Dropped, bridge.Of(vm.machine.Instance()).TakeDropped())
	vm.tainted.Store(true)
	vm.report(vm.free())
	memguard.Freed()
	return lost
}

func lostCallback() error {
	return &Error{Code: fault.Argument, Cause: ErrClosed,
		Message: "the callback's VM was dropped for its use of memory; run its script again"}
}
