package bridge

import "context"

// Callback is a script's function that Go code holds.
type Callback struct {
	frame    Frame
	function Value
}

// ReadCallback reads a function.
func ReadCallback(f Frame, v Value) (Callback, error) {
	if f.Kind(v) != KindFunction {
		return Callback{}, Expected(f, "a function", v)
	}
	f.Instance().Callbacks = true
	return Callback{f, v}, nil
}

// Call waits for its turn, and within it writes the arguments, calls and reads the result.
func (c Callback) Call(ctx context.Context, write func(Frame) ([]Value, error), read func(Frame, Value) error) error {
	return c.frame.Instance().Callback(ctx, func(context.Context) error {
		f := c.frame.Current()
		args, err := write(f)
		if err != nil {
			return Within(err, "the callback's argument")
		}
		result, err := f.Call(c.function, args)
		if err != nil {
			return err
		}
		return Within(read(f, result), "the callback's result")
	})
}

// CallbackFailure is the panic of a callback whose Go type cannot return an error.
type CallbackFailure struct{ Err error }

func (c CallbackFailure) Error() string {
	return "a script's callback failed, and its Go type returns no error: " + c.Err.Error()
}
