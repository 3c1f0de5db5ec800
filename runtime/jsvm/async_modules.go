package jsvm

import (
	"cmp"
	"slices"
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
	// wasStopped says that it has failed after its call had ended, which is no fault of its own.
	wasStopped bool
	// cycleRoot is the module of its cycle that ends last. It is set once the whole cycle has begun.
	cycleRoot *record
	// ended is the promise of the body.
	ended *goja.Promise
	// importsDone is the promise that the body waits for, or nil if none of its imports waited.
	importsDone goja.Value
	// release lets an async module go on after its graph is linked.
	release func(any) error
	// waiters has those that wait for it to end.
	waiters []*waiter
}

// waiter is a module that waits for its imports, or a call of import().
type waiter struct {
	// importer is nil for import().
	importer *record
	// order tells which waiter began first, and left is the number of modules that it still waits for.
	order, left     int
	failure         goja.Value
	resolve, reject func(any) error
}

// root returns the module that stands for r to importers outside its cycle.
func (r *record) root() *record { return cmp.Or(r.cycleRoot, r) }

// cycleFailure returns what r or its cycle has thrown, or nil.
func (r *record) cycleFailure() goja.Value { return cmp.Or(r.failure, r.root().failure) }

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
	r.ended = promiseOf(ended)
	m.after(ended, func() goja.Value {
		m.wakeImporters(r)
		return goja.Undefined()
	}, func(goja.Value) { m.wakeImporters(r) })
}

// wakeImporters runs all that a module's end has made ready, in the order of the imports and ahead of any promise job:
// https://tc39.es/ecma262/#sec-async-module-execution-fulfilled
func (m *machine) wakeImporters(r *record) {
	for ready := m.endWait(r, nil); len(ready) > 0; {
		w := ready[0]
		if ready = ready[1:]; w.importer != nil {
			w.failure = cmp.Or(w.failure, w.importer.cycleFailure())
		}
		m.runAtOnce(func() {
			if w.failure != nil {
				realm.Must(w.reject(w.failure))
			} else {
				realm.Must(w.resolve(nil))
			}
		})
		if w.importer != nil {
			ready = m.endWait(w.importer, ready)
		}
	}
}

// endWait records the end of a module's body, if that has come. It adds the waiters that can now go on to ready, which
// is sorted.
func (m *machine) endWait(r *record, ready []*waiter) []*waiter {
	if !r.isWaiting || r.ended.State() == goja.PromiseStatePending {
		return ready
	}
	if r.isWaiting = false; r.ended.State() == goja.PromiseStateRejected {
		r.failure, r.whenSettled, r.wasStopped = r.ended.Result(), nil, m.callHasEnded()
	}
	r.settle(r.failure == nil)
	for _, w := range r.waiters {
		if w.failure != nil { // another import has failed, and has woken it
			continue
		}
		if w.left, w.failure = w.left-1, r.failure; w.left == 0 || w.failure != nil {
			at, _ := slices.BinarySearchFunc(ready, w, func(a, b *waiter) int { return a.order - b.order })
			ready = slices.Insert(ready, at, w)
		}
	}
	r.waiters = nil
	return ready
}

// whenFinished returns a promise that the modules of these imports have ended, or nil if none of them waits.
func (m *machine) whenFinished(importer *record, imports ...*edge) goja.Value {
	m.waitersMade++
	w := &waiter{importer: importer, order: m.waitersMade}
	for _, e := range imports {
		if root := e.to.root(); root.isWaiting {
			root.waiters = append(root.waiters, w)
			w.left++
		}
	}
	if w.left == 0 {
		return nil
	}
	var promise *goja.Promise
	promise, w.resolve, w.reject = m.vm.NewPromise()
	return m.vm.ToValue(promise)
}

// forgetCutShort drops the modules whose wait has ended with the call, so that a later call may load them again. Those
// that have yet to run go too, since they may be linked to one.
func (m *machine) forgetCutShort(call bridge.CallID) {
	isCutShort := func(r *record) bool { return r.wasStopped || r.isWaiting && r.startedBy == call }
	m.forget(func(r *record) bool { return isCutShort(r) || isCutShort(r.root()) || r.state == linked })
}

// refuseWaiting throws if require would have to wait for a module. It does so before any of the graph has run.
func (m *machine) refuseWaiting(required *record) {
	seen := map[*record]bool{}
	var visit func(r *record)
	visit = func(r *record) {
		if r.root().isWaiting || r.state == linked && r.hasStatements() && r.code.async {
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
