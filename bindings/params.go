package bindings

import "github.com/sennit/sennit/internal/bridge"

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
