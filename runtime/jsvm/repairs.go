package jsvm

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/internal/rounded"
	"github.com/sennit/sennit/runtime/jsvm/internal/builtins"
)

// repairBuiltins mends goja's wrong answers. Each has a test that fails once goja no longer needs it.
func repairBuiltins(vm *goja.Runtime) {
	member := func(owner *goja.Object, name string) *goja.Object { return owner.Get(name).(*goja.Object) }
	global := vm.GlobalObject()
	for _, class := range []*goja.Object{member(global, "Array"), member(global, "Uint8Array").Prototype()} {
		for _, name := range []string{"sort", "toSorted"} {
			keepTiesInOrder(vm, builtins.BodyOf(member(member(class, "prototype"), name)))
		}
	}
	// Go's falls just short at some powers of ten, which miscounts digits.
	*builtins.BodyOf(member(member(global, "Math"), "log10")) = func(call goja.FunctionCall) goja.Value {
		return vm.ToValue(rounded.Log10(call.Argument(0).ToFloat()))
	}
}

// keepTiesInOrder mends a sort that takes -0 for "less", so that (a - b) * -1 reverses equal items.
func keepTiesInOrder(vm *goja.Runtime, sort *func(goja.FunctionCall) goja.Value) {
	stock := *sort
	*sort = func(call goja.FunctionCall) goja.Value {
		compare, ok := goja.AssertFunction(call.Argument(0))
		if !ok {
			return stock(call)
		}
		return stock(goja.FunctionCall{This: call.This, Arguments: []goja.Value{vm.ToValue(func(pair goja.FunctionCall) goja.Value {
			order, err := compare(pair.This, pair.Arguments...)
			must(err)
			if order = order.ToNumber(); order.ToFloat() == 0 {
				return vm.ToValue(0)
			}
			return order
		})}})
	}
}
