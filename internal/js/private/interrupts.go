package private

import (
	"errors"
	"reflect"
	"sync/atomic"

	"github.com/dop251/goja"
)

// Interrupt lets native code see that a runtime has been interrupted, which goja checks only between instructions.
type Interrupt struct {
	vm   *goja.Runtime
	flag *uint32
}

// InterruptOf returns the Interrupt of vm.
func InterruptOf(vm *goja.Runtime) Interrupt {
	return Interrupt{vm, privateField[uint32](interpreterOf(vm), "interrupted")}
}

func interpreterOf(vm *goja.Runtime) reflect.Value {
	return fieldNamed(reflect.ValueOf(vm).Elem(), "vm").Elem()
}

// Pending reports whether the runtime has been interrupted. It may be called on any goroutine.
func (i Interrupt) Pending() bool { return atomic.LoadUint32(i.flag) != 0 }

// StopIfPending ends the running script if an interrupt is pending. It does so as goja would, so no script can catch
// it.
func (i Interrupt) StopIfPending() {
	if i.Pending() {
		i.raise()
	}
}

// raise runs an empty program, which makes goja notice the interrupt and build its own error for it.
func (i Interrupt) raise() {
	if _, err := i.vm.RunString(""); err != nil {
		panic(err)
	}
}

// ShortenAsyncStack makes the stack trace of the running async function end after that many callers. goja follows the
// callers by recursion, so millions of them overflow Go's stack. It uses the link that is cut here only for traces.
func ShortenAsyncStack(vm *goja.Runtime, callers int) {
	runner := fieldNamed(interpreterOf(vm), "curAsyncRunner")
	for ; !runner.IsNil(); callers-- {
		if callers < 0 {
			writable(runner).SetZero()
			return
		}
		owner := fieldNamed(fieldNamed(runner.Elem(), "promiseCap").Elem(), "promise")
		reactions := fieldNamed(implementation((*goja.Object)(owner.UnsafePointer())), "fulfillReactions")
		if !reactions.IsValid() || reactions.Len() != 1 {
			return
		}
		runner = fieldNamed(reactions.Index(0).Elem(), "asyncRunner")
	}
}

func checkInterrupts(vm *goja.Runtime) error {
	interrupt := InterruptOf(vm)
	vm.Interrupt(nil)
	pending := interrupt.Pending()
	vm.ClearInterrupt()
	if !pending || interrupt.Pending() {
		return errors.New("it records an interrupt in another way")
	}

	dropped := 0
	run, _ := goja.AssertFunction(evaluate(vm,
		"probe => async function f(n) { await 0; n ? await f(n - 1) : probe() }(3)"))
	_, err := run(goja.Undefined(), vm.ToValue(func(goja.FunctionCall) goja.Value {
		dropped = len(vm.CaptureCallStack(0, nil))
		ShortenAsyncStack(vm, 1)
		dropped -= len(vm.CaptureCallStack(0, nil))
		return nil
	}))
	if err != nil || dropped != 2 {
		return errors.New("it finds the callers of an async function in another way")
	}
	return nil
}
