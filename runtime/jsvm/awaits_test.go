package jsvm_test

import (
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/script"
)

func TestAwaitsResumeInTheStockEnginesOrder(t *testing.T) {
	const program = `globalThis.log = []; (async () => {
		let seed = 1, names = 0;
		const random = n => (seed = seed * 48271 % 2147483647) % n, note = what => log.push(what);
		class Sub extends Promise {}
		const withOwn = (key, get) => Object.defineProperty(Promise.resolve(1), key, { get });
		const values = [
			() => 1, () => undefined, () => "a", () => Promise.resolve(2), () => Promise.resolve(2), () => ({}),
			() => Promise.reject(3), () => Sub.resolve(4), () => Promise.resolve(5).then(note), async () => 6,
			() => ({ then(resolve) { note("then"); resolve(7) } }), () => (Promise.resolve("job").then(note), 8),
			() => withOwn("constructor", () => (note("constructor"), Promise)),
			() => withOwn("constructor", () => Object), () => Object.setPrototypeOf(Promise.resolve(9), null),
			depth => depth ? task(depth - 1) : 10, depth => (depth && task(depth - 1), 11),
			() => (function* () { note(yield 12) })().next().value,
		];
		const value = depth => values[random(values.length)](depth);
		const steps = (count, depth) => ({ [Symbol.asyncIterator]: () => ({ next() {
			const step = { value: count, done: count-- === 0 };
			return [() => step, async () => step, async () => (await value(depth), step)][random(3)]();
		} }) });
		async function task(depth) {
			const name = names++;
			for (let i = random(8); i > 0; i--) {
				try {
					if (random(5)) note(name + ":" + typeof await value(depth));
					else for await (const item of steps(3, depth)) note(name + "=" + item);
				} catch (error) { note(name + "!" + error) }
			}
		}
		const restore = Object.getOwnPropertyDescriptor(Promise.prototype, "constructor");
		for (let round = 0; round < 600; round++) {
			const changed = [{ get: () => (note("get"), Promise) }, { value: Object }][round % 20] ?? restore;
			Object.defineProperty(Promise.prototype, "constructor", changed);
			await task(2);
		}
		return log.join();
	})()`
	stock, err := goja.New().RunString(program)
	if err != nil {
		t.Fatal(err)
	}
	want := stock.Export().(*goja.Promise).Result().String()
	got, err := start(t, script.Config{}).Eval(t.Context(), program)
	if err != nil || got != want || len(want) < 10_000 {
		t.Errorf("got %v; the logs are equal: %t, and goja's has %d bytes", err, got == want, len(want))
	}
}
