package bindings

import (
	"context"

	"github.com/sennit/sennit/internal/bridge"
)

// Instance is what the modules keep for one VM: its open files, its state and its
// limits. Like the VM, it is for one goroutine at a time. The one that [Caller] gives
// belongs to a single call, and its Context, Err, MaxBytes and Reserve are for any goroutine.
type Instance bridge.State

// Context returns the context of the call. A slow function should watch it. If the function
// makes a handle that keeps the Instance, it is the context of the call that is using the handle.
func (in *Instance) Context() context.Context { return (*bridge.State)(in).Context() }

// Err is Context().Err() for work that goes on in the background: a call that succeeds never makes it an error.
func (in *Instance) Err() error { return (*bridge.State)(in).Err() }

// MaxBytes returns the most that one string, list or file read whole may take.
func (in *Instance) MaxBytes() int { return bridge.Of(in).MaxBytes }

// Reserve returns an error with the code limit if count things of the given size
// pass MaxBytes. Call it before building a result that can far outgrow the arguments.
func (in *Instance) Reserve(count, size int) error { return bridge.Of(in).Reserve(count, size) }

// Close closes the readers that are still open, and discards the writers. A script finishes a file by closing its
// writer.
func (in *Instance) Close() error { return bridge.Of(in).Close() }
