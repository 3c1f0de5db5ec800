package std

import (
	"weak"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
)

// errorHandler is a script's `on_error`. A reader needs it twice: its core options get the result of
// [errorHandler.function], and its [opened] gets the handler itself, to tell it which script object the reader is.
type errorHandler struct {
	// callback is held here only until HeldAs moves it to the reader's script object. The script's function may refer
	// to that object, and a reference from Go would then keep both alive for ever.
	callback errorCallback
	// reader is a weak pointer, so that a reader which the script has dropped is still collected and closed.
	reader weak.Pointer[bridge.Object]
}

type errorCallback = func(caughtError) (b.None, error)

// caughtError reaches a script as the value that it would catch.
type caughtError struct{ err error }

func (c caughtError) WriteScript(f bridge.Frame) (bridge.Value, error) { return f.NewError(c.err), nil }

var errorHandlerType = b.Derive(
	b.Callback(b.Derive(b.Data, nil, func(c caughtError) any { return c }), b.Nothing),
	func(callback errorCallback) (*errorHandler, error) {
		return &errorHandler{callback: callback}, nil
	}, nil)

func onErrorField[S any](in func(*S) **errorHandler) b.Field[S] {
	return b.NewField("on_error", "Is given the error of each bad line, after which the reader goes on.",
		errorHandlerType, in)
}

// function returns a core reader's OnError, which is nil without the option. The script may use the reader while the
// callback runs. If the script closes it, the result is io.EOF, which the reader must return as it is.
func (h *errorHandler) function(caller *b.Instance) func(error) error {
	if h == nil {
		return nil
	}
	instance := bridge.Of(caller)
	return func(bad error) error {
		if err := caller.Err(); err != nil { // the end of the call is no fault of the line's
			return err
		}
		reader := h.reader.Value()
		return reader.Lend(instance, func() error {
			_, err := reader.Kept.(errorCallback)(caughtError{bad})
			return err
		})
	}
}

// HeldAs is called when the reader gets its script object. It hands the callback to that object; see errorHandler.
func (o *opened[T, R]) HeldAs(object *bridge.Object) {
	if h := o.onError; h != nil {
		object.Kept, h.callback, h.reader = h.callback, nil, weak.Make(object)
	}
}
