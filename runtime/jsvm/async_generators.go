package jsvm

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/resolve"
)

// The transform writes an async generator as a plain function that returns a plain object. Packages reach
// AsyncIterator.prototype through such a function, and tell it from others by its class. So this file gives both the
// prototypes of https://tc39.es/ecma262/#sec-asyncgeneratorfunction-objects. The object does not know its function, so
// all inherit straight from AsyncGenerator.prototype.

// asyncGeneratorClasses makes the object behind resolve.AsyncGeneratorsName.
var asyncGeneratorClasses = goja.MustCompile("", `(() => {
	const { defineProperty, setPrototypeOf } = Object;
	const fixed = value => ({ value, writable: false, configurable: true });
	class AsyncGenerator {
		#lowered;
		constructor(lowered) { this.#lowered = lowered; }
		next(value) { return this.#lowered.next(value); }
		return(value) { return this.#lowered.return(value); }
		throw(error) { return this.#lowered.throw(error); }
	}
	function AsyncGeneratorFunction(source) {
		throw new SyntaxError("an async generator cannot be compiled from a string; write it in a file");
	}
	const generators = setPrototypeOf(AsyncGenerator.prototype, { [Symbol.asyncIterator]() { return this; } });
	const functions = Object.create(Function.prototype, {
		constructor: fixed(setPrototypeOf(AsyncGeneratorFunction, Function)),
		prototype: fixed(generators),
		[Symbol.toStringTag]: fixed("AsyncGeneratorFunction"),
	});
	defineProperty(AsyncGeneratorFunction, "prototype", { value: functions, writable: false });
	defineProperty(generators, "constructor", fixed(functions));
	defineProperty(generators, Symbol.toStringTag, fixed("AsyncGenerator"));
	return {
		adoptObject: lowered => new AsyncGenerator(lowered),
		adoptFunction(lowered) {
			const value = { __proto__: generators };
			defineProperty(setPrototypeOf(lowered, functions), "prototype", { value, writable: true });
		},
	};
})()`, true)

func (m *machine) newAsyncGenerators() goja.Value {
	classes, err := m.vm.RunProgram(asyncGeneratorClasses)
	realm.Must(err)
	return classes
}

// newAsyncGenerator wraps the instruction that makes a lowered async generator function.
type newAsyncGenerator struct{ stock private.Instruction }

func (n newAsyncGenerator) Exec(m *private.Machine) {
	n.stock.Exec(m)
	builtins := realm.Realm{VM: m.Runtime()}
	builtins.Call(builtins.Builtin(resolve.AsyncGeneratorsName, "adoptFunction"), goja.Undefined(), *m.Operand(0))
}

// adoptAsyncGenerators finds the functions of lowered code that were async generators. esbuild writes each with its
// parameters on one line, and the call of its helper on the next.
func adoptAsyncGenerators(program *goja.Program) {
	private.Rewrite(program, func(name string, stock private.Instruction) private.Instruction {
		if name == "newFunc" || name == "newMethod" {
			_, body, _ := strings.Cut(private.FunctionSource(stock), "\n")
			if strings.HasPrefix(strings.TrimLeft(body, " "), "return __asyncGenerator") {
				return newAsyncGenerator{stock}
			}
		}
		return stock
	})
}
