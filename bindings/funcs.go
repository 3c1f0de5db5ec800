package bindings

import (
	"reflect"

	"github.com/sennit/sennit/internal/bridge"
)

type parameter interface{ addTo(*bridge.Function) }

func declare(name, doc string, result *bridge.Shape, params []parameter, invoke func(frame) (value, error)) Member {
	bridge.MustBeIdentifier(name)
	function := &bridge.Function{Name: bridge.NameOf(name), Doc: doc, Result: result, Invoke: invoke}
	for _, param := range params {
		param.addTo(function)
	}
	return Member{function: function}
}

// finish makes the call, unless reading its arguments failed, and writes the result.
func (t *Type[R]) finish(f frame, failure error, call func() (R, error)) (value, error) {
	if failure != nil {
		return nil, failure
	}
	var result R
	var err error
	if in := f.Instance(); in.Callbacks || in.Meter != nil {
		result, err = bridge.RunGo(in, call, bridge.SerialArguments(f, make([]*bridge.Object, 0, 2))...)
	} else {
		result, err = call() // RunGo would do the same, but cannot be inlined
	}
	if err != nil {
		return nil, err
	}
	return t.writeResult(f, result)
}

func (t *Type[R]) writeResult(f frame, result R) (value, error) {
	written, err := t.write(f, result)
	if err != nil {
		return nil, &bridge.BadValue{Index: bridge.ResultIndex, Err: err}
	}
	return written, nil
}

// Func0 declares a function with a snake_case name and no parameters. An error from fn is raised in the script, with
// its code and position if it is a *fault.Error.
func Func0[R any](name, doc string, fn func() (R, error), result Type[R]) Member {
	member := declare(name, doc, result.shape, nil, func(f frame) (value, error) { return result.finish(f, nil, fn) })
	return withPrepare(member, &result, func(frame, *error) func() (R, error) { return fn })
}

// Func1 is [Func0] with one parameter.
func Func1[A, R any](name, doc string, fn func(A) (R, error), a Param[A], result Type[R]) Member {
	member := declare(name, doc, result.shape, []parameter{&a}, func(f frame) (_ value, err error) {
		a := a.get(f, &err)
		return result.finish(f, err, func() (R, error) { return fn(a) })
	})
	return withPrepare(member, &result, func(f frame, err *error) func() (R, error) {
		a := a.get(f, err)
		return func() (R, error) { return fn(a) }
	})
}

// Func2 is [Func0] with two parameters.
func Func2[A, B, R any](name, doc string, fn func(A, B) (R, error), a Param[A], b Param[B], result Type[R]) Member {
	member := declare(name, doc, result.shape, []parameter{&a, &b}, func(f frame) (_ value, err error) {
		a, b := a.get(f, &err), b.get(f, &err)
		return result.finish(f, err, func() (R, error) { return fn(a, b) })
	})
	return withPrepare(member, &result, func(f frame, err *error) func() (R, error) {
		a, b := a.get(f, err), b.get(f, err)
		return func() (R, error) { return fn(a, b) }
	})
}

// Func3 is [Func0] with three parameters.
func Func3[A, B, C, R any](name, doc string, fn func(A, B, C) (R, error), a Param[A], b Param[B], c Param[C],
	result Type[R]) Member {
	member := declare(name, doc, result.shape, []parameter{&a, &b, &c}, func(f frame) (_ value, err error) {
		a, b, c := a.get(f, &err), b.get(f, &err), c.get(f, &err)
		return result.finish(f, err, func() (R, error) { return fn(a, b, c) })
	})
	return withPrepare(member, &result, func(f frame, err *error) func() (R, error) {
		a, b, c := a.get(f, err), b.get(f, err), c.get(f, err)
		return func() (R, error) { return fn(a, b, c) }
	})
}

// Func4 is [Func0] with four parameters.
func Func4[A, B, C, D, R any](name, doc string, fn func(A, B, C, D) (R, error), a Param[A], b Param[B], c Param[C],
	d Param[D], result Type[R]) Member {
	member := declare(name, doc, result.shape, []parameter{&a, &b, &c, &d}, func(f frame) (_ value, err error) {
		a, b, c, d := a.get(f, &err), b.get(f, &err), c.get(f, &err), d.get(f, &err)
		return result.finish(f, err, func() (R, error) { return fn(a, b, c, d) })
	})
	return withPrepare(member, &result, func(f frame, err *error) func() (R, error) {
		a, b, c, d := a.get(f, err), b.get(f, err), c.get(f, err), d.get(f, err)
		return func() (R, error) { return fn(a, b, c, d) }
	})
}

// Func5 is [Func0] with five parameters.
func Func5[A, B, C, D, E, R any](name, doc string, fn func(A, B, C, D, E) (R, error), a Param[A], b Param[B],
	c Param[C], d Param[D], e Param[E], result Type[R]) Member {
	member := declare(name, doc, result.shape, []parameter{&a, &b, &c, &d, &e}, func(f frame) (_ value, err error) {
		a, b, c, d, e := a.get(f, &err), b.get(f, &err), c.get(f, &err), d.get(f, &err), e.get(f, &err)
		return result.finish(f, err, func() (R, error) { return fn(a, b, c, d, e) })
	})
	return withPrepare(member, &result, func(f frame, err *error) func() (R, error) {
		a, b, c, d, e := a.get(f, err), b.get(f, err), c.get(f, err), d.get(f, err), e.get(f, err)
		return func() (R, error) { return fn(a, b, c, d, e) }
	})
}

// Pure1 fits a function that cannot fail to [Func1].
func Pure1[A, R any](fn func(A) R) func(A) (R, error) {
	return func(a A) (R, error) { return fn(a), nil }
}

// Pure2 fits a function that cannot fail to [Func2].
func Pure2[A, B, R any](fn func(A, B) R) func(A, B) (R, error) {
	return func(a A, b B) (R, error) { return fn(a, b), nil }
}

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
