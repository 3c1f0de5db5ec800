package bridge

import (
	"reflect"
	"runtime"
)

// InsideCall reports whether this goroutine is running a Go function for some script. A method
// that takes no context has only the stack to tell it that it would be waiting for its own caller.
func InsideCall() bool {
	methods := reflect.TypeFor[Instance]().PkgPath() + ".(*Instance)."
	callers := make([]uintptr, 128)
	for runtime.Callers(0, callers) == len(callers) {
		callers = make([]uintptr, 4*len(callers))
	}
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if frame.Function == methods+"Do" || frame.Function == methods+"runNested" {
			return true
		}
		if !more {
			return false
		}
	}
}
