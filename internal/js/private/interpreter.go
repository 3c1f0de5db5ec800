package private

import (
	"errors"
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
)

// jobQueue finds a runtime's waiting promise jobs. checkJobs sets it.
var jobQueue offset[[]func()]

// TakeJobs empties the queue of promise jobs, for a caller that runs them itself. goja's own loop drops all the jobs
// that follow an interrupted one, by design: https://github.com/dop251/goja/pull/405
func TakeJobs(vm *goja.Runtime) (jobs []func()) {
	queue := jobQueue.in(unsafe.Pointer(vm))
	jobs, *queue = *queue, nil
	return jobs
}

// DivertJobs returns the promise jobs that cause adds, and leaves the queue as it was.
func DivertJobs(vm *goja.Runtime, cause func()) []func() {
	earlier := TakeJobs(vm)
	defer func() { *jobQueue.in(unsafe.Pointer(vm)) = earlier }()
	cause()
	return TakeJobs(vm)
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

// interpreterOffset finds a runtime's interpreter. checkStackGrowth sets it.
var interpreterOffset offset[unsafe.Pointer]

// RoomForResult makes sure that the interpreter's stack has two free slots. An iterator's native next method must call
// it before returning, if it may have called the script. goja's `for await` grows the stack by two values before it
// calls next, and panics with an index out of range if a nested call has cut the stack back meanwhile.
func RoomForResult(vm *goja.Runtime) {
	m := (*Machine)(*interpreterOffset.in(unsafe.Pointer(vm)))
	for len(m.stack) < m.sp+2 {
		m.stack = append(m.stack, nil)
	}
}

// checkStackGrowth relies on checkInstructions, which has compared Machine with goja's interpreter.
func checkStackGrowth(vm *goja.Runtime) error {
	interpreterOffset = offsetOf[unsafe.Pointer](reflect.TypeFor[goja.Runtime](), "vm")
	RoomForResult(vm)
	interpreter := interpreterOf(vm)
	if fieldNamed(interpreter, "stack").Len() < int(fieldNamed(interpreter, "sp").Int())+2 {
		return errors.New("its interpreter keeps its stack in another way")
	}
	return nil
}

var gojaPackage = reflect.TypeFor[goja.Runtime]().PkgPath()

// IsThrow reports whether a recovered panic is goja throwing an exception or interrupting the script. It does both by
// panicking with values of its own types, some of which are private.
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
