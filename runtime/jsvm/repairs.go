package jsvm

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/jslayout"
	"github.com/sennit/sennit/runtime/internal/realm"
	"github.com/sennit/sennit/runtime/internal/rounded"
)

// repairBuiltins fixes goja's wrong answers. Each has a test that fails once goja no longer needs it.
func repairBuiltins(vm *goja.Runtime) {
	member := func(owner *goja.Object, name string) *goja.Object { return owner.Get(name).(*goja.Object) }
	global := vm.GlobalObject()
	for _, class := range []*goja.Object{member(global, "Array"), member(global, "Uint8Array").Prototype()} {
		for _, name := range []string{"sort", "toSorted"} {
			keepTiesInOrder(vm, jslayout.BodyOf(member(member(class, "prototype"), name)))
		}
	}
	repairQueues(member(member(global, "Array"), "prototype"))
	repairPow(vm, member(member(global, "Math"), "pow"))
	// Go's logarithm is slightly too small at some powers of ten, which makes scripts miscount digits.
	*jslayout.BodyOf(member(member(global, "Math"), "log10")) = func(call goja.FunctionCall) goja.Value {
		return vm.ToValue(rounded.Log10(call.Argument(0).ToFloat()))
	}
}

// keepTiesInOrder fixes a sort that takes -0 for "less", so that (a - b) * -1 reverses equal items.
func keepTiesInOrder(vm *goja.Runtime, sort *func(goja.FunctionCall) goja.Value) {
	stock := *sort
	*sort = func(call goja.FunctionCall) goja.Value {
		compare, ok := goja.AssertFunction(call.Argument(0))
		if !ok {
			return stock(call)
		}
		return stock(goja.FunctionCall{This: call.This,
			Arguments: []goja.Value{vm.ToValue(func(pair goja.FunctionCall) goja.Value {
				order, err := compare(pair.This, pair.Arguments...)
				realm.Must(err)
				order = order.ToNumber()
				if order.ToFloat() == 0 {
					return vm.ToValue(0)
				}
				return order
			})}})
	}
}

// repairQueues makes shift take constant time. goja's own shift and pop leave an array's count of
// elements stale, after which it takes the array to have holes and moves each element by a property lookup.
func repairQueues(arrayPrototype *goja.Object) {
	tryFirst := func(name string, fastPath func(goja.Value) goja.Value) {
		body := jslayout.BodyOf(arrayPrototype.Get(name).(*goja.Object))
		stock := *body
		*body = func(call goja.FunctionCall) goja.Value {
			if removed := fastPath(call.This); removed != nil {
				return removed
			}
			return stock(call)
		}
	}
	tryFirst("shift", jslayout.ShiftDense)
	tryFirst("pop", jslayout.PopDense)
}
