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

// invoke calls a declared function with a script's arguments, and throws its error.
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

// isArrayCallback recognises the three arguments that list.map(text.trim) passes: the item, its index and the array.
// The last two are dropped, since the function would refuse them or take the index for its options.
func isArrayCallback(function *bridge.Function, args []goja.Value) bool {
	if function.Variadic || len(function.Params) > 2 || !goja.IsNumber(args[1]) {
		return false
	}
	array, ok := args[2].(*goja.Object)
	return ok && args[0].SameAs(orUndefined(array.GetIdx(args[1].ToInteger())))
}

// NewPromise returns the promise of a task. A runtime that the host runs by itself has no event loop to settle the
// promise later, so there the script waits for the task at once.
func (f *frame) NewPromise(task *bridge.Task) bridge.Value {
	b := f.Binding
	promise, resolve, reject := b.vm.NewPromise()
	task.Settle = func(instead error) { // a second call leaves the promise alone, and only releases the task
		var result goja.Value
		failure := b.vm.Try(func() {
			defer b.leave(b.frame.call)
			if instead != nil {
				b.Throw(instead)
			}
			result = b.orThrow(task.Collect(&b.frame))
		})
		if failure != nil {
			must(reject(failure.Value()))
		} else {
			must(resolve(result))
		}
	}
	if b.instance.Supervisor == nil {
		task.Settle(task.Wait(b.instance))
		b.instance.TakeFinished()
	}
	return b.vm.ToValue(promise)
}

// SystemCalls returns the functions on which Node's modules are built, under the grants of the module files, proc or
// http. It returns nil if that module is not bound.
func (b *Binding) SystemCalls(name string) *goja.Object {
	for _, module := range b.modules {
		if module.SystemCalls != nil && module.Name == name {
			object := b.vm.NewObject()
			for _, function := range module.SystemCalls() {
				define(object, function.Name.Camel, b.function(function))
			}
			return object
		}
	}
	return nil
}
