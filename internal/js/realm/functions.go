package realm

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// AsNative returns the Go code that calls a function, or nil unless value can be called.
func AsNative(value goja.Value) func(goja.FunctionCall) goja.Value {
	if direct := private.CallOf(value); direct != nil {
		return direct
	}
	function, ok := goja.AssertFunction(value)
	if !ok {
		return nil
	}
	return func(call goja.FunctionCall) goja.Value {
		result, err := function(call.This, call.Arguments...)
		Must(err)
		return result
	}
}

// Text converts a value to a string as the language does. goja's ToString leaves most primitives as they are.
func Text(vm *goja.Runtime, value goja.Value) goja.String {
	if text, ok := value.(goja.String); ok {
		return text
	}
	switch value := value.ToString().(type) {
	case goja.String:
		return value
	case *goja.Symbol:
		panic(vm.NewTypeError("Cannot convert a Symbol value to a string"))
	default:
		return vm.ToValue(value.String()).(goja.String)
	}
}

// handlerStandIn is a proxy's handler that lets Go code see each lookup of a trap.
type handlerStandIn struct {
	handler *goja.Object
	trap    func(name string) goja.Value
}

func (s *handlerStandIn) Get(name string) goja.Value { return OrUndefined(s.trap(name)) }
func (*handlerStandIn) Set(string, goja.Value) bool  { return false }
func (*handlerStandIn) Has(string) bool              { return false }
func (*handlerStandIn) Delete(string) bool           { return false }
func (*handlerStandIn) Keys() []string               { return nil }

// HandlerStandIn returns an object to give a proxy instead of handler. Each time the engine looks up a trap, it gets
// what trap returns.
func HandlerStandIn(vm *goja.Runtime, handler *goja.Object, trap func(name string) goja.Value) *goja.Object {
	return vm.NewDynamicObject(&handlerStandIn{handler, trap})
}

// HandlerOf returns the handler that the script gave a proxy.
func HandlerOf(proxy goja.Proxy) *goja.Object {
	handler := proxy.Handler()
	if private.KindOf(handler) == private.Dynamic {
		if standIn, ok := handler.Export().(*handlerStandIn); ok {
			return standIn.handler
		}
	}
	return handler
}
