package worker

import (
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/worker/internal/sandbox"
)

// CanSandbox returns nil if the kernel can confine a worker as Limits.Sandbox asks, and otherwise says why not.
// Workers then run unconfined, so a host that must have the confinement should check this first.
func CanSandbox() error {
	if err := sandbox.Available(); err != nil {
		return fault.New(fault.IO, "the kernel cannot confine a worker: %v", err).Because(err)
	}
	return nil
}

// confine has the kernel confine this process, if the limits ask for that. A child calls it before it reads a script.
// Where the kernel is able to, a failure is an error, since CanSandbox has promised the host a sandbox.
func confine(l Limits) error {
	if !l.Sandbox || CanSandbox() != nil {
		return nil
	}
	if err := sandbox.Enter(); err != nil {
		return fault.New(fault.IO, "cannot confine the worker: %v", err).Because(err)
	}
	return nil
}
