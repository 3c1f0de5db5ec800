package conformance

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// These tests are about what a script can make its host hold. With this MaxBytes, the bound is 64 MiB.
const smallMaxBytes = 8 << 20

func isLimit(err error, words string) bool {
	return err != nil && script.AsError(err).Code == fault.Limit && strings.Contains(err.Error(), words)
}

func TestTheArgumentsOfTasksAreBounded(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		t.Parallel()
		var started atomic.Int64
		vm := start(t, engine, script.Config{MaxBytes: smallMaxBytes, Globals: map[string]any{
			"stuck": script.Async(func(ctx context.Context, _ []string) { started.Add(1); <-ctx.Done() }),
			"quick": script.Async(func(body string) int { time.Sleep(time.Millisecond); return len(body) }),
		}})
		_, err := vm.Eval(t.Context(), pick(`body = ("x"):rep(2^22); for i = 1, 40 do stuck{body} end`,
			`var body = "x".repeat(2 ** 22); for (let i = 0; i < 40; i++) stuck([body])`))
		if !isLimit(err, "the arguments of unfinished async calls") || started.Load() > 16 {
			t.Errorf("got %v, after %d calls", err, started.Load())
		}
		got, err := vm.Eval(t.Context(), pick(`for i = 1, 24 do quick(body) end; return quick(body):wait()`,
			`for (let i = 0; i < 24; i++) quick(body); quick(body)`))
		if got != float64(4<<20) || err != nil {
			t.Errorf("tasks that make room: got %v, %v", got, err)
		}
	})
}

func TestTheResultsOfTasksAreBounded(t *testing.T) {
	type page struct{ Parts [][]byte }
	shared := &page{[][]byte{make([]byte, 1<<20)}}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var made atomic.Int64
		vm := start(t, engine, script.Config{MaxBytes: smallMaxBytes, Globals: map[string]any{
			"fetch": script.Async(func() *page { made.Add(1); return shared }),
			"made":  func() int64 { time.Sleep(50 * time.Millisecond); return made.Load() },
		}})
		// 64 results fill the bound, and as many tasks may be running by then.
		got, err := vm.Eval(t.Context(), pick(
			`local tasks = {}; for i = 1, 140 do tasks[i] = fetch() end
			local early = made()
			for i = 140, 1, -1 do assert(#tasks[i]:wait().parts == 1) end
			return early <= 128 and made()`,
			`const tasks = Array.from({length: 140}, () => fetch().then(page => page.parts.length)), early = made()
			Promise.all(tasks).then(() => early <= 128 && made())`))
		if got != 140.0 || err != nil {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestPollingStartsATaskThatResultsHoldBack(t *testing.T) {
	type page struct{ Parts [][]byte }
	shared := &page{[][]byte{make([]byte, 65<<20)}} // one result fills the bound
	for _, engine := range []script.Engine{engines[0], workers[0]} {
		t.Run(engine.Name(), func(t *testing.T) {
			t.Parallel()
			vm := start(t, engine, script.Config{MaxBytes: smallMaxBytes, Timeout: 10 * time.Second,
				Globals: map[string]any{"fetch": script.Async(func() *page { return shared })}})
			const prelude = `local function finish() local t = fetch(); repeat until t:done(); return t end; finish(); `
			if _, err := vm.Eval(t.Context(), prelude+`for i = 1, 3 do local t = finish(); pcall(t.wait, t) end`); err != nil {
				t.Error(err)
			}
			if _, err := vm.Eval(t.Context(), prelude+`finish(); finish()`); !isLimit(err, "call wait on those that are done") {
				t.Errorf("with no result taken: got %v", err)
			}
		})
	}
}

func TestAHostKeepsOnlyTheLatestResultsOfAWorkersTasks(t *testing.T) {
	vm := start(t, workers[0], script.Config{MaxBytes: smallMaxBytes, Globals: map[string]any{
		"fetch": script.Async(func() []byte { return make([]byte, 4<<20) }),
	}})
	got, err := vm.Eval(t.Context(), `tasks = {}; for i = 1, 20 do tasks[i] = fetch(); tasks[i]:wait() end
		return #tasks[19]:wait()`)
	if _, gone := vm.Eval(t.Context(), `#tasks[1]:wait()`); got != float64(4<<20) || err != nil ||
		!isLimit(gone, "result is gone") {
		t.Errorf("got %v, %v, and then %v", got, err, gone)
	}
}

func TestTheArgumentsOfNestedCallsFromAWorkerAreBounded(t *testing.T) {
	for _, engine := range workers {
		depth := 0
		vm := start(t, engine, script.Config{MaxBytes: smallMaxBytes, Globals: map[string]any{
			"hold": func(_ string, then func() error) error { depth++; return then() },
		}})
		_, err := vm.Eval(t.Context(), both(
			`local body = ("x"):rep(2^22); local function again(n) if n > 0 then hold(body, function() again(n - 1) end) end end
			again(30)`,
			`const body = "x".repeat(2 ** 22), again = n => { if (n > 0) hold(body, () => again(n - 1)) }
			again(30)`)[engine.Name()])
		if !isLimit(err, "nested Go calls") || depth > 16 {
			t.Errorf("got %v at the depth %d", err, depth)
		}
	}
}

func TestTheNextAsyncCallWorksAfterTooMany(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		pool := newPool(t, engine, script.Config{Globals: map[string]any{
			"fetch": script.Async(func(ctx context.Context, slow bool) int {
				if slow {
					<-ctx.Done()
				}
				return 1
			}),
		}}, pick(`return {many = function(slow) for i = 1, 10001 do fetch(slow) end end,
			one = function() return fetch(false):wait() end}`,
			`exports.many = slow => Promise.all(Array.from({length: 10001}, () => fetch(slow)))
			exports.one = () => fetch(false)`))
		for _, slow := range []bool{false, true} {
			if _, err := script.Call[struct{}](t.Context(), pool, "many", slow); !isLimit(err, "10000 async calls") {
				t.Fatalf("got %v", err)
			}
			if got, err := script.Call[int](t.Context(), pool, "one"); got != 1 || err != nil {
				t.Errorf("got %d, %v", got, err)
			}
		}
	})
}

func TestAStoreRefusesAValueBeforeItUnfolds(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a.lua", `return {keep = function(levels)
			local list = {1}; for i = 1, levels do list = {list, list} end
			require("sennit.store").set("k", list)
		end}`, "b.js", `exports.keep = levels => {
			let list = [1]; for (let i = 0; i < levels; i++) list = [list, list]
			require("sennit/store").set("k", list)
		}`)
		set := f.mustOpen(plugins.Config{StoreBytes: 1 << 16})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for _, result := range plugins.Emit[struct{}](f.Context(), set, "keep", 40) {
			f.refused(result.Err, fault.Limit, "the store's 65536 bytes", "StoreBytes")
		}
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 {
			f.Errorf("the refusals took %d bytes", used)
		}
		for _, result := range plugins.Emit[struct{}](f.Context(), set, "keep", 10) {
			f.ok(result.Err)
		}
	})
}

func TestAClosedVMIsNotKeptByItsCallbacksOrContexts(t *testing.T) {
	type marker struct{ Padding [64]byte }
	for _, engine := range engines {
		var callback func() error
		var contexts []context.Context
		collected := make(chan struct{})
		vm := start(t, engine, script.Config{Globals: map[string]any{
			"keep": func(ctx context.Context, f func() error) {
				callback, contexts = f, []context.Context{ctx, script.Lifetime(ctx)}
			},
			"make": func() func() int {
				held := new(marker)
				runtime.AddCleanup(held, func(done chan struct{}) { close(done) }, collected)
				return func() int { return int(held.Padding[0]) }
			},
		}})
		_, err := vm.Eval(t.Context(), both(`held = make(); keep(function() held() end)`,
			`var held = make(); keep(() => { held() })`)[engine.Name()])
		if err := errors.Join(err, vm.Close()); err != nil {
			t.Fatal(err)
		}
		runtime.GC()
		runtime.GC() // a sync.Pool keeps its items through one collection
		select {
		case <-collected:
		case <-time.After(5 * time.Second):
			t.Errorf("%s: the script's values are still held", engine.Name())
		}
		if err := callback(); !errors.Is(err, script.ErrClosed) || contexts[1].Err() == nil {
			t.Errorf("%s: got %v", engine.Name(), err)
		}
	}
}
