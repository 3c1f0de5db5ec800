package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// hostings are the ways to run plugins, all of which pass the same tests.
var hostings = map[string][]script.Engine{"in-process": engines, "worker": workers}

// folder is a plugin folder that a test edits.
type folder struct {
	*testing.T
	path    string
	engines []script.Engine
}

func eachHosting(t *testing.T, test func(f folder)) {
	for name, engines := range hostings {
		t.Run(name, func(t *testing.T) { test(folder{t, t.TempDir(), engines}) })
	}
}

func (f folder) write(namesAndTexts ...string) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		path := filepath.Join(f.path, pair[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(pair[1]), 0o644)); err != nil {
			f.Fatal(err)
		}
	}
}

func (f folder) open(c script.Config, poolSize int) (*plugins.Set, error) {
	return f.openWith(plugins.Config{Script: c, PoolSize: poolSize})
}

func (f folder) openWith(c plugins.Config) (*plugins.Set, error) {
	root, err := os.OpenRoot(f.path)
	if err != nil {
		f.Fatal(err)
	}
	c.Engines = f.engines
	set, err := plugins.Open(f.Context(), root.FS(), c)
	f.Cleanup(func() { f.ok(errors.Join(set.Close(), root.Close())) })
	return set, err
}

func (f folder) mustOpen(c plugins.Config) *plugins.Set {
	f.Helper()
	set, err := f.openWith(c)
	f.ok(err)
	return set
}

// refused checks an error's code, and words that its text must hold.
func (f folder) refused(err error, code fault.Code, words ...string) {
	f.Helper()
	if err == nil {
		f.Fatalf("no error, want one of the code %s", code)
	}
	failure, _ := errors.AsType[*script.Error](err)
	lacks := func(word string) bool { return !strings.Contains(err.Error(), word) }
	if failure == nil || failure.Code != code || slices.ContainsFunc(words, lacks) {
		f.Errorf("got %#v, want the code %s and %q", failure, code, words)
	}
}

func (f folder) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// emitted gives "plugin=value" or "plugin!code" for each result.
func emitted(ctx context.Context, set *plugins.Set, hook string, args ...any) string {
	var parts []string
	for _, result := range plugins.Emit[any](ctx, set, hook, args...) {
		if result.Err != nil {
			parts = append(parts, result.Plugin+"!"+string(script.AsError(result.Err).Code))
		} else {
			parts = append(parts, fmt.Sprint(result.Plugin, "=", result.Value))
		}
	}
	return strings.Join(parts, " ")
}

func (f folder) expect(set *plugins.Set, want, hook string, args ...any) {
	f.Helper()
	if got := emitted(f.Context(), set, hook, args...); got != want {
		f.Errorf("%s: got %q, want %q", hook, got, want)
	}
}

func TestHooksRunInOrderPastFailures(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write(
			"b.js", `exports.onWord = async word => require("./lib/shout").shout(word) + greeting(1)`,
			"lib/shout.js", `exports.shout = word => word.toUpperCase()`,
			"a.lua", `local tidy = require("lib.tidy"); return {on_word = tidy}`,
			"lib/tidy.lua", `return require("sennit.text").trim`,
			"ab.lua", `return {on_word = function() os.exit(1) end}`,
			"c.lua", `function on_word() end return {other = print}`,
			"d.js", `this is not JavaScript`,
			"notes.txt", "", ".#a.lua", "an editor's lock",
		)
		set, err := f.open(script.Config{Modules: std.Modules(),
			Globals: map[string]any{"greeting": func(n int) string { return fmt.Sprint(n) }}}, 0)
		if failure, _ := errors.AsType[*script.Error](err); failure == nil || failure.File != "d.js" {
			f.Errorf("got %v", err)
		}
		f.expect(set, "a.lua=x ab.lua!runtime b.js= X1", "on_word", " x")
		f.expect(set, "", "print")
		f.ok(set.Close())
		if results := plugins.Emit[any](f.Context(), set, "on_word"); !errors.Is(results[0].Err, script.ErrClosed) {
			f.Errorf("got %v", results)
		}
	})
}

func TestHooksMayBeMethods(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write(
			"a.lua", `local M = {step = 1}; function M:on_add(n) return n + self.step end; return M`,
			"b.lua", `local P = {}; P.__index = P; function P:on_add(n) return n + self.step end; return setmetatable({step = 2}, P)`,
			"c.js", `class Base { onAdd(n) { return n + this.step } get trap() { throw 1 } }; module.exports = new class extends Base { step = 3 }`,
		)
		set, err := f.open(script.Config{}, 0)
		f.ok(err)
		f.expect(set, "a.lua=11 b.lua=12 c.js=13", "on_add", 10)
		f.expect(set, "", "constructor")
		f.expect(set, "", "toString")
	})
}

const (
	luaCounter = `local n, step = 0, require("lib.step"); return {count = function() n = n + step; return n end, fail = error, spin_a = function() stop() while true do end end}`
	jsCounter  = `let n = 0; const step = require("./lib/step.json"); module.exports = {count: () => n += step, fail() { throw 1 }, spinB() { stop(); for (;;); }}`
)

func TestStateLastsUntilAStopOrAnEdit(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a.lua", luaCounter, "lib/step.lua", "return 1", "b.js", jsCounter, "lib/step.json", "1")
		var stop context.CancelFunc
		set, err := f.open(script.Config{Globals: map[string]any{"stop": func() { stop() }}}, 0)
		f.ok(err)
		f.expect(set, "a.lua=1 b.js=1", "count")
		f.expect(set, "a.lua!runtime b.js!runtime", "fail")
		f.write("a.lua", luaCounter)
		f.ok(set.Reload(f.Context()))
		f.expect(set, "a.lua=2 b.js=2", "count")

		f.write("lib/step.lua", "return 5")
		f.ok(set.Reload(f.Context()))
		f.expect(set, "a.lua=5 b.js=3", "count")

		f.write("lib/step.lua", "return return", "b.js", "throw new Error('broken')")
		if err := set.Reload(f.Context()); err == nil || !strings.Contains(err.Error(), "lib/step.lua:1") ||
			!strings.Contains(err.Error(), "b.js:1") {
			f.Errorf("got %v", err)
		}
		f.expect(set, "a.lua=10 b.js=4", "count")
		for _, hook := range []string{"spin_a", "spin_b"} {
			ctx, cancel := context.WithCancel(f.Context())
			if stop = cancel; !strings.HasSuffix(emitted(ctx, set, hook), "!canceled") {
				f.Error(hook, "was not stopped")
			}
		}
		f.expect(set, "a.lua=5 b.js=1", "count") // new VMs, of the last good version

		f.write("lib/step.lua", "return 5")
		f.ok(errors.Join(os.Remove(filepath.Join(f.path, "b.js")), set.Reload(f.Context())))
		f.expect(set, "a.lua=10", "count")
	})
}

func TestRunningCallFinishesOnItsVersion(t *testing.T) {
	eachHosting(t, func(f folder) {
		entered, proceed, result := make(chan bool), make(chan bool), make(chan string)
		f.write("a.lua", `return {run = function() wait(); return "old" end}`)
		set, err := f.open(script.Config{Globals: map[string]any{"wait": func() { entered <- true; <-proceed }}}, 0)
		f.ok(err)
		go func() { result <- emitted(f.Context(), set, "run") }()
		<-entered
		ctx, cancel := context.WithTimeout(f.Context(), 10*time.Millisecond)
		defer cancel()
		if waiting := plugins.Emit[any](ctx, set, "run"); !errors.Is(waiting[0].Err, context.DeadlineExceeded) {
			f.Errorf("got %v", waiting)
		}
		f.write("a.lua", `return {run = function() return "new" end}`)
		f.ok(set.Reload(f.Context()))
		f.expect(set, "a.lua=new", "run")
		close(proceed)
		if got := <-result; got != "a.lua=old" {
			f.Errorf("got %q", got)
		}
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			t.Fatal("it never came about that", what)
		}
	}
}

func TestWatch(t *testing.T) {
	eachHosting(t, func(f folder) {
		set, err := f.open(script.Config{}, 0)
		f.ok(err)
		var reports atomic.Int64
		var watching sync.WaitGroup
		watching.Go(func() { set.Watch(f.Context(), 5*time.Millisecond, func(error) { reports.Add(1) }) })
		for _, value := range []string{"1", "2"} {
			f.write("a.js", "exports.get = () => "+value)
			eventually(f.T, "the edit was loaded", func() bool { return emitted(f.Context(), set, "get") == "a.js="+value })
		}
		f.write("a.js", "(", "b.lua", "return {}")
		eventually(f.T, "the broken edit was reported", func() bool { return reports.Load() > 0 && len(set.Names()) == 2 })
		f.write("b.lua", "return {get = function() return 3 end}")
		eventually(f.T, "the other edit was loaded",
			func() bool { return emitted(f.Context(), set, "get") == "a.js=2 b.lua=3" })
		f.ok(set.Close())
		if watching.Wait(); reports.Load() != 1 {
			f.Errorf("%d reports", reports.Load())
		}
	})
}

func openDescriptors() int {
	entries, _ := os.ReadDir("/dev/fd")
	return len(entries)
}

func TestNoCallIsLostThroughReloads(t *testing.T) {
	eachHosting(t, func(f folder) {
		edit := func(version int) {
			f.write(
				"a.lua", fmt.Sprintf(`local held = require("sennit.files").lines("doc.go"); return {echo = function(x) return held and x, %d end}`, version),
				"b.js", fmt.Sprintf(`exports.echo = x => x // %d`, version))
		}
		edit(0)
		goroutines, descriptors := runtime.NumGoroutine(), openDescriptors()
		set, err := plugins.Open(f.Context(), os.DirFS(f.path), plugins.Config{
			Engines: f.engines, Script: script.Config{Modules: std.Modules(std.AllFiles())}, PoolSize: 2,
		})
		f.ok(err)
		var callers sync.WaitGroup
		var done atomic.Bool
		for caller := range 16 {
			callers.Go(func() {
				for want := fmt.Sprintf("a.lua=%d b.js=%[1]d", caller); !done.Load() && !f.Failed(); runtime.Gosched() {
					f.expect(set, want, "echo", caller)
				}
			})
		}
		reloads := 300
		if f.engines[0] == workers[0] {
			reloads = 30 // each starts processes
		}
		for version := range reloads {
			edit(version + 1)
			if err := set.Reload(f.Context()); err != nil {
				f.Error(err)
			}
		}
		done.Store(true)
		callers.Wait()
		f.ok(set.Close())
		eventually(f.T, "all was freed", func() bool {
			return runtime.NumGoroutine() <= goroutines &&
				openDescriptors() <= descriptors
		})
	})
}

func TestPoolIsBoundedAndReplacesAPanickedVM(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var started atomic.Int64
		program, err := script.Compile(engine, "main",
			pick(`started(); function run(f) _G[f]() end`, `started(); function run(f) { globalThis[f]() }`))
		if err != nil {
			t.Fatal(err)
		}
		pool, err := script.NewPool(t.Context(), program, script.Config{Globals: map[string]any{
			"started": func() { started.Add(1) }, "nap": func() { time.Sleep(time.Millisecond) },
			"crash": func() { panic("crash") },
		}}, 3)
		if err != nil {
			t.Fatal(err)
		}
		callAll := func(function string, count int) {
			var callers sync.WaitGroup
			for range count {
				callers.Go(func() {
					if _, err := script.Call[struct{}](t.Context(), pool, "run", function); (err != nil) != (function == "crash") {
						t.Errorf("%s: %v", function, err)
					}
				})
			}
			callers.Wait()
		}
		if callAll("nap", 30); started.Load() > 3 {
			t.Errorf("%d VMs", started.Load())
		}
		if callAll("crash", 10); started.Load() < 10 {
			t.Errorf("only %d VMs", started.Load())
		}
		callAll("nap", 1)
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestAsyncCallbackIsAwaited(t *testing.T) {
	var kept func() (int, error)
	vm := start(t, engines[1], script.Config{Globals: map[string]any{"keep": func(f func() (int, error)) { kept = f }}})
	if _, err := vm.Eval(t.Context(), `keep(() => new Promise(done => setTimeout(done, 1, 7)))`); err != nil {
		t.Fatal(err)
	}
	if got, err := kept(); got != 7 {
		t.Errorf("got %v, %v", got, err)
	}
}
