package bindings

import (
	"context"

	"github.com/sennit/sennit/internal/bridge"
)

// Param is a parameter of a Go function. Most are a script's arguments, made by
// [Type.Arg]; [Caller] and [State] are filled in without the script.
type Param[T any] struct {
	declared bridge.Field
	read     func(frame, value) (T, error)
	// supply is given the shape of the function's result.
	supply func(frame, *bridge.Shape) T
	result *bridge.Shape
	index  int
	of     *Type[T]
}

// Arg declares an argument with a snake_case name.
func (t Type[T]) Arg(name string) Param[T] {
	bridge.MustBeIdentifier(name)
	optional := t.shape.Form == bridge.FormOptional || t.shape.Form == bridge.FormOptions
	declared := bridge.Field{Name: bridge.NameOf(name), Shape: t.shape, Optional: optional}
	return Param[T]{declared: declared, read: t.read, of: &t}
}

// Type returns the type of a parameter that [Type.Arg] has made. Through self, the
// methods of a [Handle] can take and give handles of their own type.
func (p Param[T]) Type() Type[T] { return *p.of }

// Or makes the argument optional, with a default.
func (p Param[T]) Or(fallback T) Param[T] {
	read := p.read
	p.declared.Optional = true
	p.read = func(f frame, v value) (T, error) {
		if f.Kind(v).Absent() {
			return fallback, nil
		}
		return read(f, v)
	}
	return p
}

// Caller gives a function the instance of the VM that called it, with the context of that call.
var Caller Param[*Instance]

func init() {
	Caller.supply = func(f frame, result *bridge.Shape) *Instance { return (*Instance)(bridge.CallerOf(f, result)) }
}

// State declares a T that each VM has for itself, zero at first. Functions
// declared with the same Param share it. A callback on another goroutine can call one of them while
// another runs, so guard it with a mutex if the host has such callbacks.
func State[T any]() Param[*T] {
	key := new(bridge.StateKey)
	return Param[*T]{supply: func(f frame, _ *bridge.Shape) *T { return bridge.StateOf[T](f.Instance(), key) }}
}

// addTo gives the parameter the function's next argument position.
func (p *Param[T]) addTo(fn *bridge.Function) {
	p.result = fn.Result
	if p.supply == nil {
		p.index = len(fn.Params)
		fn.Params = append(fn.Params, p.declared)
	}
}

// get reads the argument, unless an earlier one has failed.
func (p *Param[T]) get(f frame, failure *error) (argument T) {
	if *failure != nil {
		return argument
	}
	if p.supply != nil {
		return p.supply(f, p.result)
	}
	argument, err := p.read(f, f.Arg(p.index))
	if err != nil {
		*failure = &bridge.BadValue{Index: p.index, Err: err}
	}
	return argument
}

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
