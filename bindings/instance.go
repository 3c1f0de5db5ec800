package bindings

import (
	"context"

	"github.com/sennit/sennit/internal/bridge"
)

// Instance is what the modules keep for one VM: its open files, its state and its
// limits. Like the VM, it is for one goroutine at a time. The one that [Caller] gives
// belongs to a single call, and its Context, Err, MaxBytes, Reserve and Reclaim are for any goroutine.
type Instance bridge.State

func (in *Instance) inner() *bridge.Instance { return (*bridge.State)(in).Instance() }

// Context returns the context of the call. A slow function should watch it. If the function
// makes a handle that keeps the Instance, it is the context of the call that is using the handle.
func (in *Instance) Context() context.Context { return (*bridge.State)(in).Context() }

// Err is Context().Err() for work that goes on in the background: a call that succeeds never makes it an error.
func (in *Instance) Err() error { return (*bridge.State)(in).Err() }

// MaxBytes returns the most that one string, list or file read whole may take.
func (in *Instance) MaxBytes() int { return in.inner().MaxBytes }

// SetMaxBytes changes MaxBytes, which is 256 MiB at first.
func (in *Instance) SetMaxBytes(limit int) { in.inner().MaxBytes = limit }

// Reserve returns an error with the code limit if count things of the given size
// pass MaxBytes. Call it before building a result that can far outgrow the arguments.
func (in *Instance) Reserve(count, size int) error { return in.inner().Reserve(count, size) }

// Reclaim closes the handles that the script has dropped. That happens by itself
// every so often; call it when the system has run out of file descriptors.
func (in *Instance) Reclaim() { in.inner().Reclaim() }

// Do runs one call into the engine, with ctx as the modules' context. If the call
// fails, the writers that it opened or used are discarded.
func (in *Instance) Do(ctx context.Context, call func(context.Context) error) error {
	return in.inner().Do(ctx, call)
}

// OnCallback says how to run a script's callback that Go calls while the VM is
// idle. enter must make the call through Do. Without it the callback just runs.
func (in *Instance) OnCallback(enter func(ctx context.Context, call func(context.Context) error) error) {
	in.inner().Outside = enter
}

// Complete finishes the writers that are still open, as when a script has succeeded.
func (in *Instance) Complete() error { return in.inner().Complete() }

// Close closes readers and drops unfinished writers.
func (in *Instance) Close() error { return in.inner().Close() }
