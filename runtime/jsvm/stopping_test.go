package jsvm_test

import (
	"context"
	"errors"
	"math"
	"runtime/debug"
	"sync"
	"testing"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
)

// stops cancels a script that would run for far longer than the test waits, and checks that the VM lives on.
func stops(t *testing.T, vm *script.VM, source string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	time.AfterFunc(30*time.Millisecond, cancel)
	stopped := make(chan error, 1)
	go func() { stopped <- vm.Run(ctx, "stop.js", "try { "+source+" } finally { globalThis.caught = true }") }()
	select {
	case err := <-stopped:
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", source, err)
		}
	case <-time.After(10 * time.Second):
		panic(source + " runs on after it was canceled") // closing the VM would wait for it
	}
	evaluates(t, vm, `[globalThis.caught, /(a+)+$/.test("aa")].join()`, ",true")
}

// Compiling cannot be stopped, and regexp2 v2.11.0 took 20 ms or more to fold the case of each of these classes.
func TestWideClassesDoNotHoldUpAStop(t *testing.T) {
	stops(t, start(t, script.Config{}), `RegExp("[\\D]\\S[^\\W_]".repeat(1e3), "i"); for (;;);`)
}

func TestBacktrackingStopsWhenTheCallIsCanceled(t *testing.T) {
	for _, config := range []script.Config{{}, {MaxBytes: math.MaxInt}} {
		vm := start(t, config)
		run(t, vm, `const text = "a".repeat(80) + "!", slow = flags => RegExp("^(?=a)(a|aa)+$", flags)`)
		for _, source := range []string{
			`/(a+)+\1$/.test(text)`, `slow().exec(text)`, `slow("y").test(text)`, `text.search(slow("u"))`,
			`text.match(slow("g"))`, `[...text.matchAll(slow("g"))]`, `text.match(slow().source)`, `text.split(slow())`,
			`text.replace(slow(), "")`, `text.replaceAll(slow("g"), () => "")`, `"x".replace(/x/, () => slow().test(text))`,
			`text.split(Object.freeze(slow()))`, `text.replace(new class extends RegExp {}(slow().source, "g"), "")`,
			`/x/.compile(slow()).test(text)`, `eval("/(a+)+\\1$/").test(text)`, `/[\ud800]|(a+)+\1$/.test(text)`,
			`for (;;) try { slow().test(text) } catch {}`,
		} {
			stops(t, vm, source)
		}
	}
}

func TestStoppingAMatchLeavesOtherVMsWithTheSamePattern(t *testing.T) {
	program, err := script.Compile(jsvm.Engine(), "check.js",
		`exports.check = n => /^(?=a)(a|aa)+$/.test("a".repeat(n) + "!")`)
	if err != nil {
		t.Fatal(err)
	}
	pool, err := script.NewPool(t.Context(), program, script.Config{}, 3)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pool.Close() }()
	var group sync.WaitGroup
	for _, length := range []int{80, 80, 18} {
		group.Go(func() {
			for range 20 {
				limit := 3 * time.Millisecond
				if length < 80 {
					limit = time.Minute
				}
				ctx, cancel := context.WithTimeout(t.Context(), limit)
				found, err := script.Call[bool](ctx, pool, "check", length)
				cancel()
				if found || length < 80 && err != nil || length == 80 && !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("a subject of %d gave %v, %v", length, found, err)
				}
			}
		})
	}
	group.Wait()
}

func TestLongStepsStopWhenTheCallIsCanceled(t *testing.T) {
	vm := start(t, script.Config{})
	run(t, vm, `const text = "a".repeat(2e7), big = (1n << 16000000n) - 1n, digits = "7".repeat(5e6)
		const scatter = (_, i) => i * 7919 % 1000003, numbers = Array.from({length: 4e5}, scatter)
		const floats = new Float64Array(1e7); for (let i = 0; i < 25; i++) floats.set(numbers, i * 4e5)`)
	for _, source := range []string{
		`text.replace(/a/g, "")`, `text.replace(/a/g, String)`, `text.replaceAll("a", "")`, `text.match(/aa/g)`,
		`text.split(/aa/)`, `for (const k in text);`, `for (const k in floats);`,
		`JSON.parse("[" + "{},".repeat(1e7) + "0]")`, `Array(1e7).fill(0)`, `big.toString()`, `BigInt(digits)`,
		`numbers.toSorted()`, `numbers.concat(true).sort()`, `floats.toSorted()`, `floats.sort()`,
		`function* down(n) { if (n) yield* down(n - 1); else for (;;); } [...down(9000)]`,
		`let f = () => {}; for (;;) f = f.bind(null)`,
		`const o = {}; Object.setPrototypeOf(o, new Proxy(o, {})); for (;;) try { o instanceof Map } catch {}`,
	} {
		stops(t, vm, source)
	}
}

// throwsLimit checks for a RangeError that the script can catch, and that has the code limit.
func throwsLimit(t *testing.T, vm *script.VM, source string) {
	t.Helper()
	evaluates(t, vm, "try { "+source+"; 'no error' } catch (e) { [e.name, e instanceof RangeError, e.code].join() }",
		"RangeError,true,limit")
}

func TestASizeErrorIsARangeErrorWithTheCodeLimit(t *testing.T) {
	vm := start(t, script.Config{})
	for _, source := range []string{
		`new ArrayBuffer(2 ** 53)`, `new Float64Array(Infinity)`, `"x".repeat(2 ** 40)`, `Array.from({length: 2 ** 32})`,
		`Array(1e9).includes(1)`, `JSON.parse("[".repeat(1e5))`, `eval("1" + "+1".repeat(1e4))`,
		`RegExp("(".repeat(5e6) + ")".repeat(5e6))`, `new RegExp("a?".repeat(2e5))`, `/a/.compile("a".repeat(2e6))`,
		`"a".match("a".repeat(2e6))`, `eval("/" + "(".repeat(6e3) + ")".repeat(6e3) + "/")`,
	} {
		throwsLimit(t, vm, source)
	}
	fails(t, vm, `"x".repeat(2 ** 40)`, fault.Limit, "bytes allowed for one value")
}

func TestOperatorsKeepToMaxBytes(t *testing.T) {
	vm := start(t, script.Config{MaxBytes: 1 << 16})
	run(t, vm, `const half = "é".repeat(1 << 15), bytes = new Uint8Array(1 << 15)`)
	for _, source := range []string{
		`let s = "x"; for (;;) s += s`, `let s = "x"; for (;;) s = s + s`, "let s = 'x'; for (;;) s = `${s}${s}`",
		`const o = {s: "x"}; for (;;) o.s += o.s`, `[half] + [half] + 1`,
		`new class { s = half + half + 1 }`, `(class { static { half + half + 1 } })`,
		`(function* (s = half + half + 1) {})()`, `({get s() { return half + half + 1 }}).s`,
		`eval("half + half + 1")`, `(0, eval)("'use strict'; half + half + 1")`, `eval("eval('half + half + 1')")`,
		`Function("s", "return s + s + 1")(half)`, `new Function("return eval('half + half + 1')")()`,
		`(function* () {}).constructor("yield half + half + 1")().next()`,
		`({...half})`, `({...bytes})`, `const {length, ...rest} = half`, `Object.entries(half.slice(0, 1000))`,
		`half.replace(/é/g, "$&$&$&")`, `half.replaceAll("é", "$'")`, `half.replace(/é/g, () => "abc")`,
		`/^(?:é|bc)*$/.test(half + half)`,
	} {
		throwsLimit(t, vm, source)
	}
	evaluates(t, vm, "[(half + half).length, `${half}${half}`.length, {...'ab'}[1]].join()", "65536,65536,b")
	fails(t, vm, `(async () => {}).constructor("half + half + 1")()`, fault.Limit, "")

	// The same code runs under each VM's own limit.
	evaluates(t, start(t, script.Config{}), `const s = "x".repeat(1 << 16); (s + s).length`, "131072")
}

func TestBigIntsHaveALimit(t *testing.T) {
	vm := start(t, script.Config{})
	for _, source := range []string{
		`7n ** 300000000n`, `(-7n) ** (3n * 10n ** 8n)`, `2n ** 2n ** 2n ** 2n ** 2n ** 2n`, `7n ** (0n || -(-300000000n))`,
		`let x = 7n; x **= 300000000n`, `Object(7n) ** {valueOf: () => 300000000n}`,
		`let x = 2n; for (;;) x *= x`, `let x = 2n; for (;;) x = x * x`,
		`1n << 100000000n`, `1n << 2n ** 36n`, `1n >> -100000000n`, `let x = 1n; for (;;) x <<= 1000000n`,
		`eval("7n ** 300000000n")`, `Function("return 7n ** (300000000n + 1n)")()`,
		`BigInt("9".repeat(1e7))`, `BigInt("0x" + "f".repeat(1e7))`, `BigInt.asUintN(1e9, -1n)`,
	} {
		throwsLimit(t, vm, source)
	}
	evaluates(t, vm, `[1n ** 10n ** 30n, (-1n) ** (10n ** 30n + 1n), 0n << 10n ** 30n, -5n >> 10n ** 30n,
		BigInt.asIntN(1e9, -5n), BigInt.asUintN(1e9, 5n), (2n ** 10000000n).toString(16).length].join()`,
		"1,-1,0,-1,-5,5,2500001")
}

func TestChainsDoNotOverflowGosStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	vm := start(t, script.Config{})
	const ring = `const o = {}; Object.setPrototypeOf(o, new Proxy(o, {})); `
	for _, source := range []string{
		ring + `o.missing`, ring + `o[0] = 1`, ring + `Symbol.iterator in o`, ring + `JSON.stringify(o)`,
		`const o = {}; o.__proto__ = Proxy.revocable(o, {}).proxy; o.missing`,
		`const handler = {}, p = new Proxy({}, handler); Object.setPrototypeOf(handler, p); p.missing`,
		`let o = {}; for (;;) o = Object.create(o)`,
		`const a = Object.defineProperty([], 1, {get: () => a}); a.flat(Infinity)`,
		`const a = []; a.push(new Proxy(a, {})); a.flat(Infinity)`,
		`function* endless() { yield* endless() } [...endless()]`, `({*all() { yield* this.all() }}).all().next()`,
		`const a = []; a.join = a.toString; String(a)`,
		`const p = /a/; Object.defineProperty(p, "source", {value: p}); String(p)`,
	} {
		throwsLimit(t, vm, source)
	}
	evaluates(t, vm, `let p = {a: 1}; for (let i = 0; i < 2e4; i++) p = i % 2 ? new Proxy(p, {}) : Object.create(p); p.a`,
		"1")
}

// goja makes a stack trace by recursion over the async callers.
func TestADeepAsyncRecursionHasAShortStackTrace(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `async function down(n) {
		await 0; return n ? await down(n - 1) : Error().stack }
		down(5e4).then(stack => { const lines = stack.split("\n").length; return lines > 60 && lines < 2e4 })`, "true")
}
