package bounds

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// compare runs a program that gives lines of text, with the bounds and without.
func compare(t *testing.T, source string) {
	t.Helper()
	lines := func(vm *goja.Runtime, program *goja.Program) []string {
		value, err := vm.RunProgram(program)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(value.String(), "\n")
	}
	bounded, program := newRuntime(t, 1<<24), goja.MustCompile("", source, false)
	want := lines(goja.New(), program)
	private.Rewrite(program, Instruction)
	for i, got := range lines(bounded, program) {
		if got != want[i] {
			t.Errorf("\n got %.400s\nwant %.400s", got, want[i])
		}
	}
}

func TestWrappersRunGettersAndTrapsAsTheStockFunctionsDo(t *testing.T) {
	compare(t, `let log
	const noisy = (name, value) => ({valueOf() { log.push(name); return value }, toString() { return this.valueOf() }})
	const spy = target => new Proxy(target, new Proxy({}, {get: (_, trap) => (...args) => {
		log.push(trap + " " + (typeof args[1] === "object" ? "" : String(args[1])))
		return Reflect[trap](...args)
	}}))
	const lists = [
		() => spy([3, , [1, spy([2])]]), () => spy({length: 2, 0: 1}), () => ({length: noisy("length", 2), 0: 1, 1: 2}),
		() => ({get length() { log.push("length"); return 2 }, set length(_) {}, 1: [1]}),
		() => ({get length() { throw new URIError() }}),
		() => Object.create({get length() { log.push(Object.keys(this)); return 1 }}, {0: {value: 5, enumerable: true}}),
		() => Object.defineProperty(Uint8Array.of(2, 1), "length", {get() { log.push("length"); return 1 }}),
		() => Object.defineProperty([1, 2], 0, {get() { log.push("item"); return [0] }, set(_) {}}),
		() => ({length: 2 ** 40, *[Symbol.iterator]() { yield 1 }}),
		() => { const {proxy, revoke} = Proxy.revocable([], {}); revoke(); return proxy },
	]
	const callback = (...args) => { log.push(args.at(-1) === list); return [args.length] }
	const uses = [ // toLocaleString differs on purpose, since it passes its arguments on
		...Object.getOwnPropertyNames(Array.prototype).filter(name => !/length|constructor|Locale/.test(name)).flatMap(name => [
			[name, () => [][name].call(list)], [name, () => [][name].call(list, callback)],
			[name, () => [][name].call(list, noisy("first", 1), noisy("second", 2))]]),
		...[
			() => Array.from(list), () => Array.from(list, callback), () => Array.from(list, 1), () => [0].concat(list),
			() => [list].flat(9), () => [0].flatMap(() => list), () => new Uint8Array(list), () => Int8Array.from(list),
			() => Array.of.apply(null, list), () => Reflect.apply(Array.of, null, list), () => Reflect.apply(1, null, list),
			() => Reflect.construct(Array, list), () => JSON.stringify({1: 1, 3: 3, 4: list}, list), () => ({...list}),
			() => Object.entries(list), () => Object.assign({}, list), () => Object.groupBy(list, Boolean),
			() => String.raw({raw: list}), () => Uint8Array.prototype.join.call(list, noisy("separator", "-")),
			() => "".replaceAll.call(noisy("this", "aba"), noisy("pattern", "a"), noisy("with", "$'")),
			() => "".padEnd.call(noisy("this", "a"), noisy("length", 2 ** 40), noisy("filler", "")),
			() => "".split.call(noisy("this", "a,b"), ",", noisy("limit", 1)), () => new ArrayBuffer(noisy("size", 1)),
			() => Reflect.construct(ArrayBuffer, [2 ** 40], new Proxy(Object, {get() { throw new URIError() }})),
		].map(use => [use, use]),
	]
	let list
	lists.flatMap((make, i) => uses.filter(([name]) => i !== 8 || /from|new Uint8/.test(name)).map(([name, use]) => {
		log = [], list = make()
		let result
		try { result = use() } catch (e) { result = e.name }
		const seen = log.join()
		try { result = result === list ? "the list" : JSON.stringify(result) } catch {}
		return [i, name, typeof result === "string" ? result : "", seen].join(" | ")
	})).join("\n")`)
}

func TestAMethodThatTouchesLittleOfAHugeListRuns(t *testing.T) {
	compare(t, `const last = 2 ** 53 - 2, huge = () => ({length: Infinity, 1: "a", [last - 1]: "y", [last]: "z"});
	[
		["indexOf", "a"], ["indexOf", "z", -5], ["lastIndexOf", "y"], ["includes", "z", last], ["findLastIndex", x => x],
		["some", (_, i, list) => list === subject], ["every", x => x > "a"], ["find", x => x], ["unshift"], ["unshift", 1],
		["splice", -2], ["splice", 0, 0, 1], ["splice", 1, 1, "b"], ["copyWithin", 0, -2], ["slice", -2], ["fill", 0, -1],
		["toSpliced", 2], ["toSpliced", 0, 0, 1],
	].map(([name, ...args]) => {
		globalThis.subject = huge()
		try { return name + JSON.stringify([[][name].apply(subject, args), subject]) } catch (e) { return name + e.name }
	}).join("\n")`)
}

func TestALongFillGivesTheStockAnswer(t *testing.T) {
	compare(t, `[[], [-15e4, 199999], [9, 2]].map(ends => Array(2e5).fill(1, ...ends))
		.map(a => [a.indexOf(1), a.lastIndexOf(1), a.filter(x => x).length]).join("\n")`)
}

func TestAProxyKeepsItsHandler(t *testing.T) {
	compare(t, `const handler = {get(_, key) { return this === handler && key + inner.x }, has: 1, set: null}
	const inner = new Proxy({}, {get() { return typeof this.get }}), p = new Proxy({}, handler);
	[
		() => p.a, () => "a" in p, () => p.b = 1, () => (handler.get = () => 7, p.a), () => new Proxy({}, 1),
		() => new Proxy(1, {}), () => Proxy({}, {}), () => new Proxy(), () => new Proxy({}, {get: class {}}).a,
		() => new Proxy({}, {get: new Proxy(Array.of, {})}).a[1], () => new (new Proxy(Date, {}))(5).getTime(),
		() => { const a = new Uint8Array(2); return a.join({toString: () => (a.buffer.transfer(), "-")}) },
		() => Uint8Array.toString(), () => Object.getOwnPropertySymbols(ArrayBuffer).length,
	].map(use => { try { return use() } catch (e) { return e.name } }).join("\n")`)
}

func TestOperatorsGiveTheStockAnswers(t *testing.T) {
	compare(t, `let log = ""
	const noisy = value => ({valueOf() { log += typeof value; return value }})
	const values = [0, -0, 1, -1, -200, 0.5, -0.5, 3e9, 94906267, 2 ** 52, 2 ** 53 - 1, -(2 ** 53), 1e308, 5e-324, NaN,
		Infinity, "2", "", null, undefined, true, 0n, -3n, 70n, Symbol(), noisy(2), noisy(3n), noisy("4"), [5]]
	const operators = [(a, b) => a + b, (a, b) => a * b, (a, b) => a ** b, (a, b) => a << b, (a, b) => a >> b]
	const whole = new Set([0, 1, -1, 2, 3e9, -200, 2 ** 53])
	values.flatMap(a => values.flatMap(b => operators.map(operator => {
		log = ""
		try {
			const result = operator(a, b)
			return [operator, typeof result, result, Object.is(result, -0), whole.has(result), log]
		} catch (e) { return [operator, e, log] }
	}))).join("\n")`)
}

func TestLongSortsGiveTheStockAnswers(t *testing.T) {
	if testing.Short() {
		t.Skip("a shorter list is left to the engine")
	}
	compare(t, `let seed = 1
	const random = n => (seed = seed * 48271 % 2147483647) % n, length = 17000
	const numbers = Array.from({length}, () => random(9) ? random(7e4) / 4 - 9000 : [NaN, -0, 0, -Infinity][random(4)])
	const mixed = numbers.map(x => [x, String(x), "é" + x][random(3)])
	const integers = numbers.map(() => BigInt(random(99) - 50))
	const digest = list => Array.from(list, x => typeof x + (Object.is(x, -0) ? "-0" : x)).join();
	[
		mixed, mixed.concat(undefined, [,], null, [[1]]), BigInt64Array.from(integers), BigUint64Array.from(integers),
		...[Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float16Array, Float32Array,
			Float64Array].map(kind => kind.from(numbers).subarray(1)),
	].map(list => [list.constructor.name, digest(list.toSorted()), digest(list), list.sort() === list, digest(list)])
		.join("\n")`)
}

func TestLongBigIntsConvertAsMathBigDoes(t *testing.T) {
	vm, random := newRuntime(t, 1<<24), rand.NewChaCha8([32]byte{})
	call := func(source string, args ...goja.Value) goja.Value {
		function, err := vm.RunString(source)
		realm.Must(err)
		return realm.Realm{VM: vm}.Call(function, goja.Undefined(), args...)
	}
	data := make([]byte, 8*digitsPerStep+1)
	_, _ = random.Read(data)
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(20*digitsPerStep), nil)
	for _, number := range []*big.Int{new(big.Int).SetBytes(data), new(big.Int).Neg(power)} {
		for base, prefix := range map[int]string{10: "", 16: "0X", 8: "0o", 36: "none"} {
			want := number.Text(base)
			if call("(n, base) => n.toString(base)", vm.ToValue(number), vm.ToValue(base)).String() != want {
				t.Errorf("the digits in base %d are wrong", base)
			}
			if prefix == "" || base != 36 && number.Sign() > 0 {
				read := call("BigInt", vm.ToValue(fmt.Sprint(" ", prefix, want, "\n")))
				if private.BigIntOf(read).Cmp(number) != 0 {
					t.Errorf("the number read in base %d is wrong", base)
				}
			}
		}
	}
	compare(t, `const ones = "1".repeat(2e4), spaces = " ".repeat(2e4);
	[ones + "x", "-0x" + ones, "0x-" + ones, "+-" + ones, "+" + ones, "0b" + ones, "0b2" + ones, "1_" + ones, spaces,
		spaces + "0x", spaces + "1x", "-" + "0".repeat(2e4)]
		.map(text => { try { return BigInt(text) % 1000003n } catch (e) { return e.name } }).join("\n")`)
}
