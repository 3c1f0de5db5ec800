package private

import (
	"errors"
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
)

var jobQueue offset[[]func()]

// TakeJobs empties the queue of promise jobs, for a caller that runs them itself. goja's own loop drops all the
// jobs that follow an interrupted one.
func TakeJobs(vm *goja.Runtime) (jobs []func()) {
	queue := jobQueue.in(unsafe.Pointer(vm))
	jobs, *queue = *queue, nil
	return jobs
}

func checkJobs(vm *goja.Runtime) error {
	jobQueue = offsetOf[[]func()](reflect.TypeFor[goja.Runtime](), "jobQueue")
	taken := 0
	take := vm.ToValue(func(goja.FunctionCall) goja.Value {
		taken = len(TakeJobs(vm))
		return goja.Undefined()
	})
	run, _ := goja.AssertFunction(evaluate(vm, `take => { (async () => { await 0 })(); take() }`))
	if _, err := run(nil, take); err != nil || taken != 1 {
		return errors.New("its promise jobs do not wait in jobQueue")
	}
	return nil
}

// RoomForResult is for the end of an iterator's native method that may have called the script. goja's `for await`
// grows the stack by two values before it calls next, and panics if a nested call has cut it back meanwhile.
func (m *Maker) RoomForResult() {
	l := &machineLayout
	machine := *l.machine.in(unsafe.Pointer(m.vm))
	for stack := l.stack.in(machine); len(*stack) < *l.sp.in(machine)+2; {
		*stack = append(*stack, nil)
	}
}

var gojaPackage = reflect.TypeFor[goja.Runtime]().PkgPath()

// IsThrow reports whether a panic is goja's way to throw or to interrupt. It
// does both with values of its own types, some of which are private.
func IsThrow(recovered any) bool {
	t := reflect.TypeOf(recovered)
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t != nil && t.PkgPath() == gojaPackage
}

func checkThrows(*goja.Runtime) (difference error) {
	defer func() {
		if !IsThrow(recover()) {
			difference = errors.New("it does not throw by panicking with a value of its own")
		}
	}()
	goja.SymIterator.ToNumber()
	return nil
}
