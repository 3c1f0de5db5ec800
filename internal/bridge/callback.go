package bridge

import (
	"cmp"
	"context"
	"slices"
	"weak"
)

// Callback is a script's function that Go code holds.
type Callback struct {
	instance *Instance
	target   *callbackTarget
	// maker is the call in which the script handed the function over.
	maker CallID
}

// callbackTarget is all of the engine that a callback holds.
type callbackTarget struct {
	frame    Frame
	function Value
}

// callbacks finds the targets that Go code still holds, so that they do not keep a closed VM's memory.
type callbacks struct {
	// AroundCallback, if set, is how an adapter must call a script's function.
	AroundCallback func(call func() error) error

	targets []weak.Pointer[callbackTarget]
}

func (c *callbacks) addTarget(target *callbackTarget) {
	if len(c.targets) == cap(c.targets) {
		c.targets = slices.DeleteFunc(c.targets, func(t weak.Pointer[callbackTarget]) bool { return t.Value() == nil })
		c.targets = slices.Grow(c.targets, len(c.targets))
	}
	c.targets = append(c.targets, weak.Make(target))
}

func (c *callbacks) clearTargets() {
	for _, held := range c.targets {
		if target := held.Value(); target != nil {
			*target = callbackTarget{}
		}
	}
	*c = callbacks{}
}

// ReadCallback reads a function.
func ReadCallback(f Frame, v Value) (Callback, error) {
	if f.Kind(v) != KindFunction {
		return Callback{}, Expected(f, "a function", v)
	}
	if starting, ok := f.(taskFrame); ok {
		f = starting.Frame
	}
	in, target := f.Instance(), &callbackTarget{f, v}
	in.Callbacks = true
	in.addTarget(target)
	return Callback{in, target, in.Caller()}, nil
}

// Call is CallWith for a callback that has no context of its own.
func (c Callback) Call(write func(Frame) ([]Value, error), read func(Frame, Value) error) error {
	return c.CallWith(nil, write, read) //nolint:staticcheck // nil means that the caller gave none
}

// CallWith waits until the engine is free, and then writes the arguments, calls the function and reads the
// result. If ctx is nil, the callback runs as part of the current call.
func (c Callback) CallWith(ctx context.Context, write func(Frame) ([]Value, error),
	read func(Frame, Value) error) error {
	run := func(context.Context) error {
		f := c.target.frame.Current()
		if err := f.Instance().SaveEdits(); err != nil {
			return err
		}
		loans := &f.Instance().Loans
		defer loans.close(loans.open())
		args, err := write(f)
		if err != nil {
			return Within(err, "the callback's argument")
		}
		result, err := f.Call(c.target.function, args)
		if err == nil {
			err = Within(read(f, result), "the callback's result")
		}
		return cmp.Or(err, f.Instance().SaveAllEdits())
	}
	waiting := ctx
	if ctx == nil {
		waiting = context.Background()
	}
	in := c.instance
	return in.Callback(waiting, run, func() error {
		return in.meterCallback(func() error { return in.runNested(ctx, c.maker, run) })
	})
}

// CallbackFailure is the panic of a callback whose Go type cannot return an error.
type CallbackFailure struct{ Err error }

func (c CallbackFailure) Error() string {
	return "a script's callback failed, and its Go type returns no error: " + c.Err.Error()
}
