package jsvm

import (
	"sync"
	"weak"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
)

// goja lacks the two classes of https://tc39.es/ecma262/#sec-managing-memory.

// weakRefMaker is the JavaScript that makes WeakRef. A target that has been seen stays alive until the running code has
// ended, so that two calls of deref agree. Each new target queues a release, since a stopped call loses its jobs.
var weakRefMaker = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("", `(check, weakly) => {
		const kept = new Set()
		const release = async () => { await 0; kept.clear() }
		const keep = target => {
			if (!kept.has(target)) release()
			kept.add(target)
			return target
		}
		return class WeakRef {
			#read
			constructor(target) { this.#read = weakly(keep(check(target, "target"))) }
			deref() { return keep(this.#read()) }
		}
	}`, true)
})

// registryMaker is the JavaScript that makes FinalizationRegistry. The language lets it never call its callback, and it
// does not, since that code would belong to no call of the host's.
var registryMaker = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("", `check => class FinalizationRegistry {
		#objects = new WeakSet()
		#symbols = new Set()
		constructor(cleanup) {
			if (typeof cleanup !== "function") throw new TypeError("FinalizationRegistry: cleanup must be callable")
		}
		#tokensLike(token) { return typeof token === "symbol" ? this.#symbols : this.#objects }
		register(target, held, token = undefined) {
			const tokens = this.#tokensLike(token)
			if (check(target, "target") === held) throw new TypeError("the target and the held value must differ")
			if (token !== undefined) tokens.add(check(token, "token"))
		}
		unregister(token) { return this.#tokensLike(token).delete(check(token, "token")) }
	}`, true)
})

// weakCheckMaker is the JavaScript that makes their argument check: https://tc39.es/ecma262/#sec-canbeheldweakly.
var weakCheckMaker = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("", `(value, name) => {
		if (typeof value === "symbol" ? Symbol.keyFor(value) === undefined : Object(value) === value) return value
		throw new TypeError("the " + name + " must be an object, or a symbol that is not registered")
	}`, true)
})

// weakClass is the global for one of those classes.
func weakClass(name string, maker func() *goja.Program) global {
	return global{name, func(m *machine) goja.Value {
		run := func(program *goja.Program) goja.Value {
			function, err := m.vm.RunProgram(program)
			realm.Must(err)
			return function
		}
		class := realm.Realm{VM: m.vm}.Call(run(maker()), nil, run(weakCheckMaker()), m.vm.ToValue(m.weakly))
		realm.SetTag(m.vm, class.(*goja.Object).Get("prototype").(*goja.Object), name)
		return class
	}}
}

// weakly returns a function that gives its argument until that has been collected. A symbol is held for good.
func (m *machine) weakly(call goja.FunctionCall) goja.Value {
	object, isObject := call.Argument(0).(*goja.Object)
	pointer, otherwise := weak.Make(object), call.Argument(0)
	if isObject {
		otherwise = goja.Undefined()
	}
	return m.vm.ToValue(func(goja.FunctionCall) goja.Value {
		if target := pointer.Value(); target != nil {
			return target
		}
		return otherwise
	})
}
