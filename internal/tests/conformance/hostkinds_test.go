package conformance

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

func priceOf(name string) (int, bool) { return 0, name == "free" }

func TestAResultWithABool(t *testing.T) {
	runGlobals(t, map[string]any{
		"price": priceOf, "later": script.Async(priceOf),
		"flag": func(known bool) (bool, bool) { return false, known },
		"stock": func(name string) (int, bool, error) {
			if name == "" {
				return 1, true, errOverdrawn
			}
			return 3, name == "tea", nil
		},
		"ask": func(f func() (int, bool)) string { return fmt.Sprint(f()) },
		"try": func(f func() (int, bool, error)) bool { _, ok, err := f(); return !ok && err != nil },
	},
		gives(0, "price", "free"),
		evaluates(true, `price("x") == nil`, `price("x") === null`),
		evaluates(list(false, true), `{flag(true), flag(false) == nil}`, `[flag(true), flag(false) === null]`),
		gives(3, "stock", "tea"),
		gives(nil, "stock", "rum"),
		fails(fault.Host, "overdrawn", "stock", ""),
		evaluates("0 true", `ask(function() return 0 end)`, `ask(() => 0)`),
		evaluates("0 false", `ask(function() end)`, `ask(() => {})`),
		evaluates("0 false", `ask(function() return nil end)`, `ask(() => null)`),
		raises(fault.Argument, "expected an integer", `ask(function() return false end)`, `ask(() => false)`),
		evaluates(true, `try(function() return "x" end)`, `globalThis.try(() => "x")`),
		evaluates(list(0, true), `{later("free"):wait(), later("x"):wait() == nil}`,
			`Promise.all([later("free"), later("x").then(x => x === null)])`),
	)
}

func TestDatesAndDurations(t *testing.T) {
	type job struct {
		At    *time.Time
		Every time.Duration
	}
	runGlobals(t, map[string]any{
		"when": unchanged[time.Time], "span": unchanged[time.Duration], "job": unchanged[job],
		"word": unchanged[string],
		"kind": func(x any) string { return fmt.Sprintf("%T", x) }, "later": script.Async(unchanged[job]),
	},
		evaluates("2024-02-29T11:00:00.005Z", ``, `when(new Date("2024-02-29T12:00:00.005+01:00"))`),
		evaluates("1969-12-31T23:59:59.999Z", ``, `job({at: new Date(-1)}).at`),
		evaluates("time.Time", ``, `kind(new Date())`),
		evaluates(map[string]any{"at": "1970-01-01T00:00:00Z", "every": 1e9}, ``,
			`later({at: new Date(0), every: "1s"})`),
		raises(fault.Argument, "Date is invalid", ``, `when(new Date("soon"))`),
		raises(fault.Argument, "expected a string, got a Date", ``, `word(new Date())`),
		gives(5e8, "span", "500ms"),
		gives(-54e11, "span", "-1h30m"),
		gives(500, "span", 500),
		evaluates(true, `span(span("3000h")) == "10800000000000000"`, `span(span("3000h")) === 10800000000000000n`),
		fails(fault.Argument, `"500" is not a duration`, "span", "500"),
		fails(fault.Argument, `"2d" is not a duration`, "span", "2d"),
		fails(fault.Argument, `such as "500ms"`, "span", true),
		fails(fault.Argument, "expected an integer", "span", 0.5),
	)
}

func TestMapsAndTypedArrays(t *testing.T) {
	js := func(want any, source string) Case { return evaluates(want, ``, source) }
	refused := func(message, source string) Case { return raises(fault.Argument, message, ``, source) }
	count := b.Func1("count", "", b.Pure1(func(m map[string]int) int { return m["a"] }), b.Map(b.Int).Arg("m"), b.Int)
	scripttest.Run(t, everyEngine, script.Config{
		Modules: []b.Module{b.NewModule("m", "", count)}, ModuleGlobals: true, MaxBytes: 1 << 20,
		Globals: map[string]any{
			"counts": unchanged[map[string]int], "byid": unchanged[map[uint64]string], "home": unchanged[hostAddress],
			"anything": unchanged[any], "ints": unchanged[[]int], "floats": unchanged[[]float32],
			"small": unchanged[[]int8],
			"wide":  func(x []uint64) string { return fmt.Sprint(x) }, "four": unchanged[[4]byte],
			"size": func(x []byte) int { return len(x) }, "later": script.Async(unchanged[map[string][]int]),
		},
	},
		js(map[string]int{"a": 1}, `counts(new Map([["a", 1], ["b", undefined]]))`),
		js(map[string]string{"1": "a", "2": "b", "18446744073709551615": "c"},
			`byid(new Map([[1, "a"], ["2", "b"], [2n**64n - 1n, "c"]]))`),
		js("Oslo", `home(new Map([["city", "Oslo"]])).city`),
		js(2, `anything([new Map([["a", new Map([["b", 2]])]])])[0].a.b`),
		js(4, `m.count(new Map([["a", 4]]))`),
		js(map[string][]int{"a": {-1}}, `later(new Map([["a", Int8Array.of(-1)]]))`),
		refused("a key of the Map: expected a string", `counts(new Map([[1, 1]]))`),
		refused("a key of the Map: expected an integer", `byid(new Map([[1.5, "a"]]))`),
		refused("twice", `byid(new Map([[1, "a"], ["1", "b"]]))`),
		refused(`key "a": expected an integer`, `counts(new Map([["a", "x"]]))`),
		refused("contains itself", `{ const m = new Map(); m.set("m", m); anything(m) }`),
		raises(fault.Limit, "", ``,
			`{ const m = new Map(); m[Symbol.iterator] = function*() { for (;;) yield ["a", 1] }; counts(m) }`),
		js([][]int{{-1, 2}, {-1, 2}, {-1, 2}, {255, 2}, {0, 2}},
			`[Int8Array, Int16Array, Int32Array, Uint8Array, Uint8ClampedArray].map(A => ints(A.of(-1, 2)))`),
		js([]int{-2, 3}, `ints(BigInt64Array.of(1n, -2n, 3n).subarray(1))`),
		js("[18446744073709551615]", `wide(BigUint64Array.of(2n**64n - 1n))`),
		js([]int{-7}, `floats(Int32Array.of(-7))`),
		js([]int{1, 2, 3, 4}, `four(Uint8Array.of(1, 2, 3, 4))`),
		js(8, `size(Int32Array.of(1, 2))`),
		refused("item 1: expected an integer from -128", `small(Int16Array.of(1, 300))`),
		refused("expected a list", `ints(new ArrayBuffer(8))`),
		refused("expected a list", `ints(new DataView(new ArrayBuffer(8)))`),
	)
}

type countedCloser struct{ closed atomic.Int32 }

func (c *countedCloser) Close() error { c.closed.Add(1); return nil }

func TestHandlesToOnePointerAreEqual(t *testing.T) {
	account, door := &hostAccount{}, &countedCloser{}
	open := b.Func0("open", "", func() (io.Closer, error) { return door, nil }, b.Handle[io.Closer]("Door", "", nil))
	find := func() *hostAccount { return account }
	scripttest.Run(t, everyEngine, script.Config{
		Modules: []b.Module{b.NewModule("m", "", open)}, ModuleGlobals: true,
		Globals: map[string]any{
			"account": account, "find": find, "later": script.Async(find), "other": &hostAccount{},
			"twice": func() []*hostAccount { return []*hostAccount{account, account} },
		},
	},
		evaluates(true, `find() == account and rawequal(find(), find())`, `find() === account`),
		evaluates(true, `account ~= other and account.visits ~= account.home`,
			`account !== other && account.visits !== account.home`),
		evaluates(true, `account.home == find().home`, `account.home === find().home`),
		evaluates(true, `twice()[1] == twice()[2]`, `new Set(twice()).size === 1`),
		evaluates(1, `({[find()] = 1})[find()]`, `new Map([[find(), 1]]).get(find())`),
		evaluates(true, `later():wait() == account`, `later().then(found => found === account)`),
		evaluates(true, `m.open() == m.open()`, `m.open() === m.open()`),
		evaluates(true, `local a = m.open(); a:close(); return a ~= m.open()`,
			`{ const a = m.open(); a.close(); a !== m.open() }`),
	)
}

func TestADroppedHandleKeepsNothingAlive(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var first weak.Pointer[hostAccount]
		vm := start(t, engine, script.Config{Globals: map[string]any{
			"first": func() []*hostAccount { a := &hostAccount{}; first = weak.Make(a); return []*hostAccount{a, a} },
			"other": func() *hostAccount { return &hostAccount{} },
		}})
		need(vm.Eval(t.Context(), pick(`#first()`, `first().length`)))
		for deadline := time.Now().Add(20 * time.Second); first.Value() != nil; runtime.GC() {
			if time.Now().After(deadline) {
				t.Fatal("the struct is still held")
			}
			need(vm.Eval(t.Context(), pick(`for _ = 1, 40 do other() end`,
				`for (let i = 0; i < 40; i++) void other()`)))
		}
	})
}

func TestCopy(t *testing.T) {
	account, ring := &hostAccount{Balance: 5, Visits: hostTally{2}}, &hostRing{}
	ring.Next = ring
	copyOf := func(x any) func() any { return func() any { return script.Copy(x) } }
	runGlobals(t, map[string]any{
		"account": account, "copied": script.Copy(account), "points": copyOf([]hostPoint{{3, 4}}),
		"mixed": list(script.Copy(account), account), "money": copyOf(hostMoney{1}), "ring": copyOf(ring),
		"none":  copyOf(nil),
		"later": script.Async(func(context.Context) any { return script.Copy(hostPoint{1, 2}) }),
	},
		evaluates(5, `copied.balance = 9; return account.balance`, `copied.balance = 9; account.balance`),
		evaluates(true, `type(copied.visits) == "table" and copied.take_out == nil`,
			`!copied.visits.bump && !copied.takeOut`),
		evaluates(list(map[string]int{"x": 3, "y": 4}), `points()`, `points()`),
		evaluates(true, `mixed[1] ~= account and mixed[2] == account`, `mixed[0] !== account && mixed[1] === account`),
		evaluates(map[string]int{"x": 1, "y": 2}, `later():wait()`, `later()`),
		gives(nil, "none"),
		fails(fault.Argument, "no exported fields", "money"),
		fails(fault.Argument, "contains itself", "ring"),
	)
}

type hostRing struct{ Next *hostRing }

func (r *hostRing) Turn() *hostRing { return r.Next }
