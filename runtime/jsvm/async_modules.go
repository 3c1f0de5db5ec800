package jsvm

import (
	"sync"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/realm"
)

// This file runs the modules that await at the top level, and holds back those that import them. The others run
// meanwhile, as in https://tc39.es/ecma262/#sec-innermoduleevaluation.

// suspension is the part of a record that concerns waiting.
type suspension struct {
	// isWaiting says that the body has begun and has yet to end. startedBy is the host's call in which it began.
	isWaiting bool
	startedBy bridge.CallID
	// importsDone is the promise that the body waits for, or nil if none of its imports waited.
	importsDone goja.Value
	// release lets an async module go on after its graph is linked.
	release func(any) error
	// importers has the functions to call when the wait is over.
	importers []func()
}

func promiseOf(value goja.Value) *goja.Promise {
	if object, ok := value.(*goja.Object); ok && object.ExportType() == promiseType {
		return object.Export().(*goja.Promise)
	}
	return nil
}

// afterMaker does the work of Promise.prototype.then, which a script may have replaced.
var afterMaker = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("", `async (promise, onValue, onFailure) => {
		if (onFailure) try { await promise } catch (failure) { return onFailure(failure) }
		else await promise
		return onValue()
	}`, true)
})

// after returns a promise of what onValue returns once promise is fulfilled. onFailure may be nil.
func (m *machine) after(promise goja.Value, onValue func() goja.Value, onFailure func(goja.Value)) goja.Value {
	maker, err := m.vm.RunProgram(afterMaker())
	realm.Must(err)
	args := []goja.Value{promise, m.binding.Native("import", func(goja.FunctionCall) goja.Value { return onValue() })}
	if onFailure != nil {
		args = append(args, m.binding.Native("import", func(call goja.FunctionCall) goja.Value {
			onFailure(call.Argument(0))
			return goja.Undefined()
		}))
	}
	after, _ := goja.AssertFunction(maker)
	result, err := after(nil, args...)
	realm.Must(err)
	return result
}

// stepperOf returns a function that runs a generator to its next pause, and gives what it yields or returns.
func (m *machine) stepperOf(generator goja.Value) func() (goja.Value, error) {
	next, ok := goja.AssertFunction(generator.(*goja.Object).Get("next"))
	if !ok {
		panic(m.vm.NewTypeError("modules cannot load, since the method next of generators has been replaced"))
	}
	return func() (goja.Value, error) {
		result, err := next(generator)
		if err != nil {
			return nil, err
		}
		return realm.OrUndefined(result.ToObject(m.vm).Get("value")), nil
	}
}

// runGenerator runs the imports and the body of a module that has no await of its own. If an import waits, the result is
// a promise.
func (m *machine) runGenerator(r *record, next func() (goja.Value, error)) (goja.Value, error) {
	value, err := next()
	if err != nil || r.importsDone == nil {
		return value, err
	}
	return m.after(r.importsDone, func() goja.Value {
		value, err := next()
		realm.Must(err)
		return value
	}, nil), nil
}

// runBody is runGenerator for an imported module.
func (m *machine) runBody(r *record, next func() (goja.Value, error)) error {
	ended, err := m.runGenerator(r, next)
	if err == nil && r.importsDone != nil {
		m.watch(r, ended)
		r.isWaiting, r.startedBy = true, m.instance.Caller()
	}
	return err
}

// holdBody returns the promise that an async module awaits while the rest of its graph loads.
func (m *machine) holdBody(r *record) goja.Value {
	promise, release, _ := m.vm.NewPromise()
	r.release = release
	return m.vm.ToValue(promise)
}

// asyncBody returns the function that starts an async module, which has loaded its imports. What fails before the
// module first waits is thrown, as it is for any other module.
func (m *machine) asyncBody(r *record, ended goja.Value) func() error {
	m.watch(r, ended)
	promise := promiseOf(ended)
	throwFailure := func() {
		if promise.State() == goja.PromiseStateRejected {
			panic(promise.Result())
		}
	}
	throwFailure()
	return func() error {
		m.runAtOnce(func() { realm.Must(r.release(nil)) }) // the next import must not overtake it
		throwFailure()
		r.isWaiting, r.startedBy = true, m.instance.Caller()
		return nil
	}
}

// watch ends a module's wait when the promise of its body settles.
func (m *machine) watch(r *record, ended goja.Value) {
	finish := func(failure goja.Value) {
		if !r.isWaiting {
			return
		}
		if r.isWaiting = false; failure != nil {
			r.failure, r.whenSettled = failure, nil
		}
		r.settle(failure == nil)
		for _, notify := range r.importers {
			notify()
		}
		r.importers = nil
	}
	m.after(ended, func() goja.Value {
		finish(nil)
		return goja.Undefined()
	}, finish)
}

// whenFinished returns a promise that the modules of these imports have ended, or nil if none of them waits.
func (m *machine) whenFinished(imports ...*edge) goja.Value {
	var waiting []*record
	for _, e := range imports {
		if e.to.isWaiting {
			waiting = append(waiting, e.to)
		}
	}
	if waiting == nil {
		return nil
	}
	promise, resolve, reject := m.vm.NewPromise()
	left := len(waiting)
	for _, r := range waiting {
		r.importers = append(r.importers, func() {
			if left--; r.failure != nil {
				realm.Must(reject(r.failure))
			} else if left == 0 {
				realm.Must(resolve(nil))
			}
		})
	}
	return m.vm.ToValue(promise)
}

// refuseWaiting throws if require would have to wait for a module. It does so before any of the graph has run.
func (m *machine) refuseWaiting(required *record) {
	seen := map[*record]bool{}
	var visit func(r *record)
	visit = func(r *record) {
		if r.isWaiting || r.state == linked && r.hasStatements() && r.code.async {
			m.throwTypeError("ERR_REQUIRE_ASYNC_MODULE", "require cannot wait for the top-level await of %s; use import",
				fault.Quote(r.at.name))
		}
		if r.state == linked && !seen[r] {
			seen[r] = true
			for _, e := range r.imports {
				visit(e.to)
			}
		}
	}
	visit(required)
}
