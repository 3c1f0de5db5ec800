package jsvm_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
)

func start(t testing.TB, c script.Config) *script.VM {
	t.Helper()
	vm, err := script.New(jsvm.Engine(), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = vm.Close() })
	return vm
}

func run(t testing.TB, vm *script.VM, source string) {
	t.Helper()
	if err := vm.Run(t.Context(), "app/main.js", source); err != nil {
		t.Fatal(err)
	}
}

func evaluates(t *testing.T, vm *script.VM, source, want string) {
	t.Helper()
	if got, err := vm.Eval(t.Context(), source); err != nil || fmt.Sprint(got) != want {
		t.Errorf("%.80s = %v, %v; want %s", source, got, err, want)
	}
}

func fails(t *testing.T, vm *script.VM, source string, code fault.Code, part string) {
	t.Helper()
	_, err := vm.Eval(t.Context(), source)
	if failure, ok := errors.AsType[*script.Error](err); !ok || failure.Code != code ||
		!strings.Contains(err.Error(), part) {
		t.Errorf("%.80s failed with %#v; want %s, %q", source, err, code, part)
	}
}

func TestEachRepairIsRightAndStillNeeded(t *testing.T) {
	for source, want := range map[string]string{
		`["a", "bb", "c"].sort((x, y) => (x.length - y.length) * -1).join()`:              "bb,a,c",
		`{ let n = "9", z = -0; n++; z--; [10, -1].includes(n) && new Set([-1]).has(z) }`: "true",
		`[9 ** 1.5, Math.pow(10, 308)].join()`:                                            "27,1e+308",
		`JSON.parse('"\\ud800"').charCodeAt(0)`:                                           "55296",
		`{ function f() {} } typeof f`:                                                    "function",
		`/v(\d+)/.test("v12") && String(RegExp.$1)`:                                       "12",
		`JSON.stringify([1], null, "é").length`:                                           "6",
		`typeof RegExp.$1`:                                                                "string",
		`["a", "b"].toSorted(() => -0).join()`:                                            "a,b",
		`new Int8Array([1, 2]).sort(() => -0).join()`:                                     "1,2",
		`[Math.log10(1e15), Math.log10(0.1), Math.log10(-1)].join()`:                      "15,-1,NaN",
	} {
		evaluates(t, start(t, script.Config{}), source, want)
		if stock, err := goja.New().RunString(source); err != nil || stock.String() == want {
			t.Errorf("%s: the stock engine no longer needs this repair: %v", source, err)
		}
	}
}

func TestAnErrorsStackNamesNoGoCode(t *testing.T) {
	evaluates(t, start(t, script.Config{}), `/github|jsvm/.test(new Error().stack)`, "false")
}

func TestTopLevelNames(t *testing.T) {
	vm := start(t, script.Config{Modules: std.Modules()})
	run(t, vm, `const {utf} = require("sennit"); var n = 1; function next() { return ++n }`)
	run(t, vm, `const {utf} = require("sennit"); const length = s => utf.length(s); let [a, {b = 2}, ...c] = [1, {}]`)
	evaluates(t, vm, `n = 10; [next(), length("é"), a, b, c.length]`, "[11 1 1 2 0]")
	if got, err := script.Call[int](t.Context(), vm, "length", "ab"); got != 2 || err != nil {
		t.Errorf("length = %d, %v", got, err)
	}
	evaluates(t, vm, `var v = 1; let a = 5; if (a) "yes"; else "no"`, "yes")
	evaluates(t, vm, `const v = 2; function a() {}`, "<nil>")
	evaluates(t, vm, `[v, typeof a]`, "[2 function]")
	fails(t, vm, `v = 3`, script.Runtime, "eval:1:1: TypeError")
	fails(t, vm, `let z = nope()`, script.Runtime, "nope")
	evaluates(t, vm, `z = 1; z`, "1")
	fails(t, vm, `"use strict"; let q; undeclared = 1`, script.Runtime, "undeclared")
	evaluates(t, vm, `setTimeout = 4; [globalThis.setTimeout, typeof clearTimeout, typeof missing]`,
		"[4 function undefined]")
	evaluates(t, vm, `(function (local) { return eval("local") + new Function("x", "return x")(1) })(1)`, "2")
}

func TestImportsAreConfined(t *testing.T) {
	vm := start(t, script.Config{Imports: fstest.MapFS{
		"app/a.js":     {Data: []byte(`module.exports = require("../lib").n + __filename`)},
		"lib/index.js": {Data: []byte(`exports.n = require("./n")`)},
		"lib/n.json":   {Data: []byte("\ufeff7")},
		"bad.json":     {Data: []byte("{\n  x}")},
	}})
	run(t, vm, `const a = require("./a")`)
	evaluates(t, vm, `[a, require("./lib") === require("./lib/index.js")]`, "[7app/a.js true]")
	fails(t, vm, `require("./bad")`, script.Syntax, "bad.json:2:3")
	fails(t, vm, `require("./engine.go")`, fault.IO, "cannot find")
	fails(t, vm, `require("../jsvm/engine.go")`, fault.Denied, "outside")
	fails(t, vm, `require("fs")`, fault.Name, "no module")
	bare := start(t, script.Config{Env: map[string]string{"A": "b"}})
	fails(t, bare, `require("./engine.go")`, fault.Denied, "no files")
	evaluates(t, bare, `[process.env, typeof process.exit]`, "[map[A:b] undefined]")
}

func TestSourceMapCommentsAreIgnored(t *testing.T) {
	// This map, if it were read, would move every position to line 10 of other.js.
	const comment = "//# sourceMappingURL=data:application/json;base64," +
		"eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbIm90aGVyLmpzIl0sIm1hcHBpbmdzIjoiQUFTQTtBQUFBO0FBQUEifQ=="
	vm := start(t, script.Config{})
	evaluates(t, vm, "new Error().stack.includes('other.js')\n"+comment, "false")
	evaluates(t, vm, "eval('new Error().stack\\n"+comment+"').includes('other.js')", "false")
}

func TestPromisesSettle(t *testing.T) {
	vm := start(t, script.Config{})
	run(t, vm, `exports.late = x => new Promise(resolve => setTimeout(resolve, 2, x))`)
	if got, err := script.Call[int](t.Context(), vm, "late", 3); got != 3 || err != nil {
		t.Errorf("late = %d, %v", got, err)
	}
	evaluates(t, vm, `Promise.reject(1).catch(x => x + 1)`, "2")
	fails(t, vm, `new Promise(() => {})`, script.Runtime, "never settle")
	fails(t, vm, "\n(async () => { await 1; throw new Error('late') })(); 1", script.Runtime, "eval:2:31: Error: late")
	fails(t, vm, `Promise.reject({a: 1})`, script.Runtime, "{ a: 1 }")
}

func TestFailedCallsLeaveNothing(t *testing.T) {
	vm := start(t, script.Config{})
	const putOff = `globalThis.ran = false; { const run = () => ran = true; setTimeout(run, 1); queueMicrotask(run); process.nextTick(run) }`
	const check = `new Promise(resolve => setTimeout(() => resolve(ran), 5))`
	fails(t, vm, putOff+`throw 1`, script.Runtime, "1")
	evaluates(t, vm, check, "false")
	for _, endless := range []string{putOff + `for (;;);`, `setInterval(() => {}, 1e6)`,
		`(function again() { process.nextTick(again) })()`} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		if err := vm.Run(ctx, "endless.js", endless); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", endless, err)
		}
		cancel()
		evaluates(t, vm, check, "false")
	}
}

func TestDeepSourceIsRefused(t *testing.T) {
	vm := start(t, script.Config{})
	for _, source := range []string{
		"x" + strings.Repeat("+x", 20000), strings.Repeat("[", 20000), "x" + strings.Repeat(".x", 20000),
		`eval("x" + "+x".repeat(2e4))`, `new Function("return x" + "+x".repeat(2e4))`,
	} {
		fails(t, vm, source, fault.Limit, "nested")
	}
	evaluates(t, vm, "1"+strings.Repeat("+1", 2999), "3000")
}

func BenchmarkStart(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := script.New(jsvm.Engine(), script.Config{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	vm := start(b, script.Config{Timeout: -1})
	run(b, vm, `exports.next = n => n + 1`)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := script.Call[int](context.Background(), vm, "next", 1); err != nil {
			b.Fatal(err)
		}
	}
}
