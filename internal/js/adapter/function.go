package adapter

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
)

func (b *Binding) function(function *bridge.Function) *goja.Object {
	return b.Native(function.Name.Camel, func(call goja.FunctionCall) goja.Value { return b.invoke(function, call) })
}

func (b *Binding) orThrow(result bridge.Value, err error) goja.Value {
	if err != nil {
		b.Throw(err)
	}
	return result.(goja.Value)
}

func (b *Binding) invoke(function *bridge.Function, call goja.FunctionCall) goja.Value {
	f := &b.frame
	outer, returned := f.call, false
	defer func() {
		f.call = outer
		if !returned {
			b.throwRecovered(recover())
		}
	}()
	f.call = arguments{values: call.Arguments}
	if function.Method {
		f.call.receiver = call.This
	}
	if len(call.Arguments) == 3 && isArrayCallback(function, call.Arguments) {
		f.call.values = call.Arguments[:1]
	}
	result, err := function.Call(f)
	returned = true
	return b.orThrow(result, err)
}

// isArrayCallback recognises the item, index and array that list.map(text.trim) passes.
func isArrayCallback(function *bridge.Function, args []goja.Value) bool {
	if function.Variadic || len(function.Params) > 2 || !goja.IsNumber(args[1]) {
		return false
	}
	array, ok := args[2].(*goja.Object)
	return ok && args[0].SameAs(orUndefined(array.GetIdx(args[1].ToInteger())))
}
