// Package repair corrects the answers in which goja differs from ECMA-262, and guards its compiler.
//
// The files are:
//
//   - repair.go wraps single built-in functions, and dates.go corrects Date's local times.
//   - locales.go replaces the methods that take a locale.
//   - json.go and json_parser.go replace JSON.parse.
//   - arithmetic.go replaces the instructions for some operators.
//   - tree.go checks and changes a syntax tree before it is compiled. It uses hoisting.go and hoisting_rewrite.go for
//     functions that are declared in blocks.
package repair

import (
	"reflect"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/rounded"
)

// Builtins repairs the built-in functions of vm. It must be called before any script runs.
func Builtins(vm *goja.Runtime) {
	member := func(owner *goja.Object, name string) *goja.Object { return owner.Get(name).(*goja.Object) }
	global := vm.GlobalObject()
	for _, class := range []*goja.Object{member(global, "Array"), member(global, "Uint8Array").Prototype()} {
		for _, name := range []string{"sort", "toSorted"} {
			repairSort(vm, private.BodyOf(member(member(class, "prototype"), name)))
		}
	}
	repairQueues(member(member(global, "Array"), "prototype"))
	for _, name := range []string{"find", "findIndex", "findLast", "findLastIndex"} {
		repairFind(vm, private.BodyOf(member(member(member(global, "Array"), "prototype"), name)))
	}
	repairIndent(vm, private.BodyOf(member(member(global, "JSON"), "stringify")))
	repairInstanceOf(vm)
	repairPow(vm, member(member(global, "Math"), "pow"))
	// goja uses Go's Log10, which is slightly too small at some powers of ten, so scripts miscount digits.
	*private.BodyOf(member(member(global, "Math"), "log10")) = func(call goja.FunctionCall) goja.Value {
		return vm.ToValue(rounded.Log10(call.Argument(0).ToFloat()))
	}
}

// repairSort keeps equal items in order. goja takes a comparison's result of -0 for "less", so a comparison such as (a
// - b) * -1 reverses them. See https://tc39.es/ecma262/#sec-comparearrayelements.
func repairSort(vm *goja.Runtime, sort *func(goja.FunctionCall) goja.Value) {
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

// repairFind makes find and its kin treat a hole as undefined. goja passes a Go nil to the callback, on which a native
// function panics, and returns nil if the hole matches. See https://tc39.es/ecma262/#sec-findviapredicate.
func repairFind(vm *goja.Runtime, find *func(goja.FunctionCall) goja.Value) {
	stock := *find
	*find = func(call goja.FunctionCall) goja.Value {
		if callback, ok := call.Argument(0).(*goja.Object); !ok || private.ProgramOf(callback) != nil {
			return realm.OrUndefined(stock(call))
		}
		if test := realm.AsNative(call.Argument(0)); test != nil {
			call.Arguments = []goja.Value{vm.ToValue(func(item goja.FunctionCall) goja.Value {
				item.Arguments[0] = realm.OrUndefined(item.Arguments[0])
				return test(item)
			}), call.Argument(1)}
		}
		return realm.OrUndefined(stock(call))
	}
}

// repairIndent lets JSON.stringify indent with characters that are not ASCII. goja takes each byte of the indent for a
// character. The repair has it indent with tabs, which JSON has nowhere else, and then replaces them. See
// https://tc39.es/ecma262/#sec-json.stringify.
func repairIndent(vm *goja.Runtime, stringify *func(goja.FunctionCall) goja.Value) {
	stock := *stringify
	*stringify = func(call goja.FunctionCall) goja.Value {
		indent, ok := call.Argument(2).(goja.String)
		if !ok || len(indent.String()) == indent.Length() {
			return stock(call)
		}
		const maxIndent = 10
		indent = indent.Substring(0, min(indent.Length(), maxIndent))
		call.Arguments = []goja.Value{call.Arguments[0], call.Arguments[1], vm.ToValue("\t")}
		result := stock(call)
		if goja.IsUndefined(result) {
			return result
		}
		return vm.ToValue(strings.ReplaceAll(result.String(), "\t", indent.String()))
	}
}

// repairQueues makes shift take constant time. goja's own shift and pop leave an array's count of
// elements stale, after which it takes the array to have holes and moves each element by a property lookup.
func repairQueues(arrayPrototype *goja.Object) {
	tryFirst := func(name string, fastPath func(goja.Value) goja.Value) {
		body := private.BodyOf(arrayPrototype.Get(name).(*goja.Object))
		stock := *body
		*body = func(call goja.FunctionCall) goja.Value {
			if removed := fastPath(call.This); removed != nil {
				return removed
			}
			return stock(call)
		}
	}
	tryFirst("shift", private.ShiftDense)
	tryFirst("pop", private.PopDense)
}

// repairInstanceOf lets a proxy of a function stand on the right of instanceof, where goja throws. See
// https://tc39.es/ecma262/#sec-ordinaryhasinstance.
func repairInstanceOf(vm *goja.Runtime) {
	builtins := realm.Realm{VM: vm}
	hasInstance := private.BodyOf(builtins.Builtin("Function", "prototype").GetSymbol(goja.SymHasInstance).(*goja.Object))
	stock := *hasInstance
	*hasInstance = func(call goja.FunctionCall) goja.Value {
		class, ok := call.This.(*goja.Object)
		if !ok || class.ExportType() != reflect.TypeFor[goja.Proxy]() {
			return stock(call)
		}
		if _, isCallable := goja.AssertFunction(class); !isCallable || !isObject(call.Argument(0)) {
			return vm.ToValue(false)
		}
		prototype := class.Get("prototype")
		if !isObject(prototype) {
			panic(vm.NewTypeError("prototype is not an object"))
		}
		return builtins.Method("Object", "isPrototypeOf", prototype, call.Argument(0))
	}
}
