package conformance

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

func upTo(last int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 1; i <= last && yield(i); i++ {
		}
	}
}

func failingAfterOne(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) { _ = yield("a", ctx.Err()) && yield("", errOverdrawn) }
}

func TestSequences(t *testing.T) {
	runGlobals(t, map[string]any{
		"upto": upTo, "failing": failingAfterOne, "later": script.Async(failingAfterOne), "three": upTo(3),
		"pairs_of": func() iter.Seq2[int, string] { return slices.All([]string{"a", "b"}) },
		"gaps":     func() iter.Seq[*int] { return slices.Values([]*int{nil, nil}) },
		"odd":      func() iter.Seq[chan int] { return slices.Values([]chan int{nil}) },
		"broken":   func() iter.Seq[int] { return func(func(int) bool) { panic("snapped") } },
		"collect":  slices.Collect[int],
		"mapped": func(f func(int) int) iter.Seq[int] {
			return func(yield func(int) bool) { defer f(0); _ = yield(f(1)) && yield(f(2)) }
		},
	},
		evaluates(list(1, 2, 3), `local t = {}; for i in upto(3) do t[i] = i end; return t`, `[...upto(3)]`),
		evaluates(6, `local n = 0; for i in three do n = n + i end; return n`, `three.reduce((a, b) => a + b)`),
		evaluates(list(1, 2), `local s = upto(1e9); return {s(), s()}`, `upto(1e9).take(2).toArray()`),
		evaluates("0a1b", `local s = ""; for i, x in pairs_of() do s = s .. i .. x end; return s`,
			`[...pairs_of()].flat().join("")`),
		evaluates(2, `local n = 0; for _ in gaps() do n = n + 1 end; return n`, `[...gaps()].length`),
		evaluates("a", `failing()()`, `failing().next().value`),
		evaluates("a", `later():wait()()`, `later().then(s => s.next().value)`),
		raises(fault.Host, "overdrawn", `for _ in failing() do end`, `[...failing()]`),
		raises(fault.Argument, "an item of the sequence", `for _ in odd() do end`, `[...odd()]`),
		raises(fault.Panic, "snapped", `for _ in broken() do end`, `[...broken()]`),
		evaluates(10, `for x in mapped(function(i) return 10 * i end) do return x end`,
			`{ const [x] = mapped(i => 10 * i); x }`),
		raises(fault.Argument, "already working", `local s; s = mapped(function(i) return i > 0 and s() or 0 end); s()`,
			`{ const s = mapped(i => i && s.next()); s.next() }`),
		evaluates(list(1, 2), `collect(upto(2))`, `collect(upto(2))`),
		evaluates(list(4, 5), `collect{4, 5}`, `collect([4, 5])`),
		evaluates(list(7), `collect(function(yield) yield(7) end)`, `collect(give => { give(7) })`),
		evaluates(3, `local n = 0; upto(9)(function(i) n = n + i; return i < 2 end); return n`,
			`{ let n = 0; upto(9)(i => (n += i, i < 2)); n }`),
	)
}

func TestASequenceIsStopped(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var open atomic.Int32
		vm := start(t, engine, script.Config{Globals: map[string]any{"rows": func() iter.Seq[int] {
			return func(yield func(int) bool) {
				open.Add(1)
				defer open.Add(-1)
				upTo(3)(yield)
			}
		}}})
		for _, c := range []struct {
			lua, js string
			open    int32
		}{
			{`unused = rows()`, `void (globalThis.unused = rows())`, 0},
			{`for _ in rows() do end`, `for (const _ of rows());`, 0},
			{`for _ in rows() do break end`, `for (const _ of rows()) break`, 0},
			{`pcall(function() for _ in rows() do error("x") end end)`,
				`try { for (const _ of rows()) throw 1 } catch {}`, 0},
			{`local s = rows(); s(); s:close(); s:close()`, `{ const s = rows(); s.next(); s.close(); s.close() }`, 0},
			{
				`step = coroutine.wrap(function()
					for i in rows() do coroutine.yield(i) if i == 2 then break end end end); step()`,
				`globalThis.steps = (function*() {
					for (const i of rows()) { yield i; if (i == 2) break } })(); steps.next()`, 1,
			},
			{`assert(step() == 2)`, `if (steps.next().value != 2) throw 1`, 1},
			{`step()`, `steps.next()`, 0},
			{`kept = rows(); kept()`, `globalThis.kept = rows(); kept.next()`, 1},
			{`assert(kept() == 2)`, `if (kept.next().value != 2) throw 1`, 1},
		} {
			source := pick(c.lua, c.js)
			if _, err := vm.Eval(t.Context(), source); err != nil || open.Load() != c.open {
				t.Errorf("%s: %d are open, %v", source, open.Load(), err)
			}
		}
		if err := vm.Close(); err != nil || open.Load() != 0 {
			t.Errorf("after closing: %d are open, %v", open.Load(), err)
		}
	})
}

func TestAStuckSequenceObeysTheDeadline(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		release := make(chan bool)
		defer close(release)
		stuck := iter.Seq[int](func(yield func(int) bool) { <-release; yield(1) })
		vm := start(t, engine, script.Config{Globals: map[string]any{"stuck": stuck}})
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err := vm.Eval(ctx, pick(`for _ in stuck do end`, `[...stuck]`))
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		if err := vm.Close(); err != nil {
			t.Error(err)
		}
	})
}
