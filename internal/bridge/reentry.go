package bridge

import (
	"reflect"
	"runtime"
	"slices"
)

// InsideCall reports whether this goroutine is running a Go function for some script. A method that takes no
// context uses it to avoid a deadlock with its own caller.
func InsideCall() bool {
	methods := reflect.TypeFor[Instance]().PkgPath() + ".(*Instance)."
	return OnStack(methods+"Do", methods+"runNested")
}

// OnStack reports whether this goroutine is inside one of the functions, which are given by their full names.
func OnStack(functions ...string) bool {
	callers := make([]uintptr, 128)
	for runtime.Callers(0, callers) == len(callers) {
		callers = make([]uintptr, 4*len(callers))
	}
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if slices.Contains(functions, frame.Function) {
			return true
		}
		if !more {
			return false
		}
	}
}
