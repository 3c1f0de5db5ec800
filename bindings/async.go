package bindings

import (
	"reflect"

	"github.com/sennit/sennit/internal/bridge"
)

// Async makes a declared function run on a goroutine of its own, while the script goes on.
// JavaScript gets a promise, and Lua a task whose method wait gives the result.
//
// Up to 64 run at once for a VM, and more wait. Arguments are copied. [Caller] gives the
// task's context, which ends with the call that started it unless the VM runs in the
// background. A [State] or a handle is shared with other tasks, so guard it with a mutex.
func Async(function Member) Member {
	if function.function == nil || function.function.Prepare == nil {
		panic("bindings: only a function can be async")
	}
	async := *function.function
	async.Async = true
	return Member{function: &async}
}

// withPrepare adds to a function what Async needs. bind reads the arguments, and returns the call to make with
// them.
func withPrepare[R any](m Member, result *Type[R], bind func(frame, *error) func() (R, error)) Member {
	m.function.Prepare = func(f frame) (_ bridge.Work, err error) {
		call := bind(f, &err)
		return func() (bridge.Outcome, int, error) {
			answer, err := call()
			outcome := func(f frame) (value, error) { return result.writeResult(f, answer) }
			if result.shape.HasSharedObject() {
				return outcome, 0, err
			}
			return outcome, bridge.SizeOf(reflect.ValueOf(&answer).Elem()), err
		}, err
	}
	return m
}
