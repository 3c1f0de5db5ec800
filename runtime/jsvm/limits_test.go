package jsvm_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
)

func TestDrainingAHugeIterableStopsAtTheDeadline(t *testing.T) {
	for _, source := range []string{
		`new Set(Array(4e9))`, `new Set(Array(4e9).keys())`, `new Map(Array(4e9).entries())`,
		`new WeakSet(Array(4e9).entries())`, `new WeakMap(Array(4e9).keys().map(Object).map(Array.of))`,
		`new Set([].values.call({length: Infinity}))`, `new Set("x".repeat(1e8))`,
		`new Set("x".repeat(1e7).matchAll(/x/g))`,
		`Array.from(Array(4e9).keys())`, `Array.from({[Symbol.iterator]: () => ({next: Object})})`,
		`new Uint8Array(Array(4e9).keys())`, `Uint8Array.from(Array(4e9).keys())`,
		`Promise.all(Array(4e9).keys())`, `Promise.race(Array(4e9))`, `new AggregateError(Array(4e9))`,
		`Object.fromEntries(Array(4e9).entries())`, `Map.groupBy(Array(4e9), Boolean)`,
		`Math.sumPrecise(Array(4e9).keys())`, `Array(4e9).keys().drop(4e9).next()`, `Array(4e9).values().some(Boolean)`,
		`[...Array(4e9)]`, `Math.max(...Array(4e9))`, `const [...rest] = Array(4e9)`,
		`const i = Array(4e9).values(); new Set({[Symbol.iterator]: () => ({next: i.next.bind(i)})})`,
		`for (;;) try { new Set(Array(4e9)) } catch {}`,
	} {
		vm, err := script.New(jsvm.Engine(), script.Config{})
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		stopped := make(chan error, 1)
		go func() { stopped <- vm.Run(ctx, "drain.js", source) }()
		select {
		case err := <-stopped:
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s: %v", source, err)
			}
		case <-time.After(5 * time.Second):
			t.Fatalf("%s runs on past its deadline", source)
		}
		cancel()
		evaluates(t, vm, `new Set([1, 1]).size`, "1")
		_ = vm.Close()
	}
}

func TestBuiltInsKeepToMaxBytes(t *testing.T) {
	vm := start(t, script.Config{MaxBytes: 1 << 17})
	run(t, vm, `const most = 1 << 17, items = most / 16, full = c => c.repeat(most), bytes = new Uint8Array(most)
		const long = []; for (let i = 0; i <= items; i++) long.push(i)`)
	for _, source := range []string{
		`encodeURIComponent(full(" "))`, `encodeURI(full("é"))`, `escape(full("é"))`, `RegExp.escape(full("."))`,
		`full("ß").toUpperCase()`, `full("ß").toLocaleUpperCase()`, `full("a").bold()`, `"".link(full('"'))`,
		`(full("A") + "A").toLowerCase()`, `full("\ufdfa").normalize("NFKD")`, `new TextEncoder().encode(full("é"))`,
		`String.raw({raw: Array(4e9)})`, `String.raw({raw: "abc"}, full("a"))`, `full("a").replace("a", [full("b")])`,
		`JSON.parse("[" + "0,".repeat(items) + "0]")`, `JSON.parse('"' + full("a") + 'a"')`,
		`JSON.stringify(full("\0"))`, `JSON.stringify(["\0".repeat(most / 2)])`, `JSON.stringify(Array(4e9), [])`,
		`JSON.stringify({}, Array(4e9))`,
		`full("a").match(/a/g)`, `full("a").split(/(?:)/)`, `"a".repeat(items).split(/()()/)`,
		`/a/g[Symbol.replace](full("a"), "bb")`, `full("a").matchAll(/a/g).toArray()`,
		`Object.keys(full("a"))`, `Object.values(bytes)`, `Object.entries(Object(full("a")))`, `Object.keys(long)`,
		`Object.getOwnPropertyNames(bytes)`, `Object.getOwnPropertyDescriptors(bytes)`, `Reflect.ownKeys(bytes)`,
		`Object.assign({}, bytes)`, `Object.groupBy(bytes, Boolean)`, `Promise.all(Array(4e9))`,
		`Array.from(new Set(long))`, `Array.from(Array(4e9).keys())`, `Array(4e9).keys().toArray()`,
		`[1, 2].flatMap(() => long.slice(1))`, `long.filter(() => true)`, `long.slice(1).toSpliced(0, 0, 1)`,
		`long.slice(1).concat(1)`, `[full("a"), 1].toLocaleString()`,
		`new Float16Array(most)`, `new Float64Array(Array(most).keys())`, `Float64Array.from(Array(most).keys())`,
		`bytes.toHex()`, `bytes.toBase64()`, `bytes.toLocaleString()`, `new Uint8Array(most / 3).fill(255).join()`,
		`new ArrayBuffer(1).transfer(most + 1)`, `BigInt.asUintN(most * 9, -1n)`,
	} {
		fails(t, vm, "void "+source, fault.Limit, "")
	}
	evaluates(t, vm, `[full("a").toUpperCase(), escape(full("a")), new TextEncoder().encode(full("a"))]
		.every(result => result.length === most)`, "true")
	evaluates(t, vm, `[JSON.parse("[" + "0,".repeat(items - 1) + "0]"), "a ".repeat(items).match(/a/g),
		"a".repeat(items).split(/(?:)/), Array(items).keys().toArray(), Array.from(Array(items).keys())]
		.every(result => result.length === items)`, "true")
}

// Wrappers are installed on first use, so each way to a function gets a new VM.
func TestEveryWayToABuiltInIsBounded(t *testing.T) {
	for _, source := range []string{
		`"a".repeat(1e6)`, `"".constructor.raw({raw: Array(4e9)})`, `({}).constructor.keys(text)`, `escape(text)`,
		`/ /g[Symbol.match](text)`, `new Float16Array(1e6)`, `new Uint8Array(1e6)`, `Reflect.ownKeys(Object(text))`,
		`new (new TextEncoder().encode("").buffer.constructor)(1e6)`,
		`Object.freeze(globalThis); new Uint8Array(1e6)`, `Object.freeze("".__proto__); "a".repeat(1e6)`,
		`String = null; "a".repeat(1e6)`, `delete globalThis.Object; ({}).constructor.keys(text)`,
		`Int8Array = 1; if (Int8Array === 1) new Uint8Array(1e6)`,
	} {
		vm := start(t, script.Config{MaxBytes: 1 << 12, Globals: map[string]any{"text": strings.Repeat(" ", 1<<12)}})
		fails(t, vm, source, fault.Limit, "")
	}
}

func liveHeap() int {
	// A script's text is released by a cleanup, so it lasts one collection longer than its code.
	for range 3 {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestRunsUnderNewNamesAreForgotten(t *testing.T) {
	const library = `globalThis.runs = (globalThis.runs ?? 0) + 1`
	vm := start(t, script.Config{Imports: fstest.MapFS{"app/main.js": {Data: []byte(library)}}})
	run(t, vm, library+"\nfunction old() {\n  throw new Error('old') }")
	before := liveHeap()
	for i := range 3000 {
		source := fmt.Sprintf("const n = %d; exports.get = () => n // %s", i, strings.Repeat("x", 1000))
		if err := vm.Run(t.Context(), fmt.Sprintf("job%d.js", i), source); err != nil {
			t.Fatal(err)
		}
	}
	if kept := liveHeap() - before; kept > 1<<20 {
		t.Errorf("3,000 runs kept %d bytes", kept)
	}
	fails(t, vm, `old()`, script.Runtime, "app/main.js:3:9")
	evaluates(t, vm, `require("./app/main.js"); runs`, "1")
}

func TestAnErrorShowsItsOwnScriptAmongSeveralOfOneName(t *testing.T) {
	vm := start(t, script.Config{})
	evaluates(t, vm, `function old() { missing() }`, "<nil>")
	evaluates(t, vm, `1`, "1")
	liveHeap()
	_, err := script.Call[int](t.Context(), vm, "old")
	if failure, ok := errors.AsType[*script.Error](err); !ok || failure.Source != `function old() { missing() }` {
		t.Errorf("%#v", err)
	}
}
