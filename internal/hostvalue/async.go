package hostvalue

import (
	"reflect"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Async marks a Go function that runs on a goroutine of its own.
type Async struct{ Function any }

// WriteScript converts an Async that lies inside another value, where it has no name.
func (a Async) WriteScript(f bridge.Frame) (bridge.Value, error) { return a.write(f, "function") }

func (a Async) write(f bridge.Frame, name string) (bridge.Value, error) {
	fn := reflect.ValueOf(a.Function)
	if fn.Kind() != reflect.Func || fn.IsNil() {
		return nil, fault.New(fault.Argument, "script.Async needs a function, not %T", a.Function)
	}
	function, err := newFunction(name, fn, false)
	if err != nil {
		return nil, err
	}
	function.Async = true
	return f.NewFunction(function), nil
}
