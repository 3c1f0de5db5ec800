package adapter

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
)

// NewPromise gives the promise of a task. A runtime that the host runs by itself has
// no loop to settle it later, so there the script waits for the task at once.
func (f *frame) NewPromise(task *bridge.Task) bridge.Value {
	b := f.Binding
	promise, resolve, reject := b.vm.NewPromise()
	task.Settle = func(instead error) { // after the first time it only lets go of the task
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
