package bridge

import (
	"cmp"
	"context"
)

// Callback is a script's function that Go code holds.
type Callback struct {
	frame    Frame
	function Value
	// maker is the call in which the script handed the function over.
	maker CallID
}

// ReadCallback reads a function.
func ReadCallback(f Frame, v Value) (Callback, error) {
	if f.Kind(v) != KindFunction {
		return Callback{}, Expected(f, "a function", v)
	}
	if starting, ok := f.(taskFrame); ok {
		f = starting.Frame
	}
	f.Instance().Callbacks = true
	return Callback{f, v, f.Instance().Caller()}, nil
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
		f := c.frame.Current()
		if err := f.Instance().SaveEdits(); err != nil {
			return err
		}
		args, err := write(f)
		if err != nil {
			return Within(err, "the callback's argument")
		}
		result, err := f.Call(c.function, args)
		if err == nil {
			err = Within(read(f, result), "the callback's result")
		}
		return cmp.Or(err, f.Instance().saveAllEdits())
	}
	waiting := ctx
	if ctx == nil {
		waiting = context.Background()
	}
	in := c.frame.Instance()
	return in.Callback(waiting, run, func() error { return in.runNested(ctx, c.maker, run) })
}

// CallbackFailure is the panic of a callback whose Go type cannot return an error.
type CallbackFailure struct{ Err error }

func (c CallbackFailure) Error() string {
	return "a script's callback failed, and its Go type returns no error: " + c.Err.Error()
}
