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
