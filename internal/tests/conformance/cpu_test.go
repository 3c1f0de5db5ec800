package conformance

import (
	"context"
	"errors"
	"runtime"
	"runtime/pprof"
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

// quota is far more than an innocent call here needs, even under the race detector, and nap is a wait that is longer.
const (
	quota = 100 * time.Millisecond
	nap   = 3 * quota / 2
)

func wantOverCPU(t *testing.T, err error) *script.Error {
	t.Helper()
	failure, _ := errors.AsType[*script.Error](err)
	if failure == nil || failure.Code != fault.Limit || !strings.Contains(failure.Message, "MaxCPU") ||
		errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a limit that names MaxCPU", err)
	}
	return failure
}

func meteredConfig() script.Config {
	return script.Config{MaxCPU: quota, Modules: std.Modules(), ModuleGlobals: true, Globals: map[string]any{
		"nap":       func() { time.Sleep(nap) },
		"nap_async": script.Async(func() { time.Sleep(nap) }),
		"nothing":   func() {},
		"here":      func(f func() error) error { return f() },
		"elsewhere": func(f func() error) error {
			done := make(chan error)
			go func() { done <- f() }()
			return <-done
		},
	}}
}

func TestMaxCPUStopsARunaway(t *testing.T) {
	for name, source := range map[string][2]string{
		"loop": {`while true do end`, `for (let i = 0; ; i++);`},
		"caught": {`while true do pcall(function() while true do end end) end`,
			`for (;;) try { for (let i = 0; ; i++); } catch {}`},
		"Go calls": {`while true do nothing() end`, `for (;;) nothing()`},
		"module": {`local s = ("x"):rep(1e6) while true do utf.encode(s, "utf-16le") end`,
			`const s = "x".repeat(1e6); for (;;) utf.encode(s, "utf-16le")`},
		"granted module": {`local s = ("x"):rep(1e6) while true do hash.digest("sha256", s) end`,
			`const s = new Uint8Array(1e6); for (;;) hash.digest("sha256", s)`},
		"after a wait": {`nap() while true do end`, `nap(); for (let i = 0; ; i++);`},
		"callback":     {`pcall(here, function() while true do end end)`, `try { here(() => { for (;;); }) } catch {}`},
		"callback on another goroutine": {`pcall(elsewhere, function() while true do end end)`,
			`try { elsewhere(() => { for (;;); }) } catch {}`},
	} {
		t.Run(name, func(t *testing.T) {
			eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
				vm := start(t, engine, meteredConfig())
				failure := wantOverCPU(t, vm.Run(t.Context(), "spin", "\n"+pick(source[0], source[1])))
				if !strings.HasPrefix(name, "callback") && (failure.File != "spin" || failure.Line != 2) {
					t.Errorf("no position in %v", failure)
				}
				if got, err := vm.Eval(t.Context(), "1 + 1"); got != 2.0 || err != nil {
					t.Errorf("the next call gave %v, %v", got, err)
				}
			})
		})
	}
}

func TestMaxCPULeavesOutWaits(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		t.Parallel()
		c := meteredConfig()
		other := start(t, engine, c)
		c.Globals["spin_other"] = func(ctx context.Context) {
			for range 2 {
				_ = wantOverCPU(t, other.Run(ctx, "other", pick(`while true do end`, `for (;;);`)))
			}
		}
		err := start(t, engine, c).Run(t.Context(), "waits", pick(`nap() nap_async():wait() elsewhere(nap) spin_other()`,
			`nap(); elsewhere(() => nap()); spin_other(); nap_async().then(() => setTimeout(() => {}, 150))`))
		if err != nil {
			t.Error(err)
		}
	})
}

func TestMaxCPUKillsAWorkerThatDoesNotStop(t *testing.T) {
	_, err := start(t, workers[1], meteredConfig()).Eval(t.Context(), `[...{[Symbol.iterator]: () => ({next: Object})}]`)
	if !errors.Is(wantOverCPU(t, err), script.ErrLost) {
		t.Errorf("%v is not ErrLost", err)
	}
}

func TestMaxCPUBoundsLoadsAndLeftovers(t *testing.T) {
	eachJS(t, func(t *testing.T, engine script.Engine) {
		program, err := script.Compile(engine, "load.js", `for (;;);`)
		if err != nil {
			t.Fatal(err)
		}
		_, err = script.NewPool(t.Context(), program, script.Config{MaxCPU: quota, Timeout: -1, MaxMemory: -1}, 1)
		_ = wantOverCPU(t, err)
		for _, background := range []bool{false, true} {
			reported := make(chan error, 2)
			pool := newPool(t, engine, script.Config{MaxCPU: quota, Background: background,
				OnError: func(err error) { reported <- err }},
				`exports.leave = () => { setInterval(() => { for (;;); }, 20) }
				exports.wait = () => new Promise(resolve => setTimeout(resolve, 40))`)
			if _, err := script.Call[any](t.Context(), pool, "leave"); err != nil {
				t.Fatal(err)
			}
			if background {
				_ = wantOverCPU(t, <-reported)
			}
			if _, err := script.Call[any](t.Context(), pool, "wait"); err != nil {
				t.Errorf("an earlier call's timer failed this one: %v", err)
			}
			if !background {
				_ = wantOverCPU(t, <-reported)
			}
		}
	})
}

func TestMaxCPURefusesNoInnocentUnderLoad(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("a thread's clock is read only on Linux")
	}
	const little = 20 * time.Millisecond
	// Each print is a wait for a processor, in the middle of the script's own time.
	for i, source := range []string{`return {work = function() print() print() end}`,
		`exports.work = () => { console.log(); console.log() }`} {
		pool := newPool(t, engines[i], script.Config{MaxCPU: little, Stdout: yielding{}}, source)
		var stop atomic.Bool
		var busy sync.WaitGroup
		for range 8 * runtime.GOMAXPROCS(0) {
			busy.Go(func() {
				for !stop.Load() {
				}
			})
		}
		for range 3 {
			if _, err := script.Call[any](t.Context(), pool, "work"); err != nil {
				t.Error(err)
			}
		}
		stop.Store(true)
		busy.Wait()
	}
}

// yielding is a writer that goes to the back of the scheduler's queue.
type yielding struct{}

func (yielding) Write(data []byte) (int, error) { runtime.Gosched(); return len(data), nil }

func TestMeteredCallsThatWaitHoldNoThreads(t *testing.T) {
	const calls = 1200
	var arrived, ended sync.WaitGroup
	arrived.Add(calls)
	c := script.Config{MaxCPU: time.Second, Globals: map[string]any{"meet": func() { arrived.Done(); arrived.Wait() }}}
	before := pprof.Lookup("threadcreate").Count()
	for range calls {
		vm := start(t, engines[0], c)
		ended.Go(func() {
			if _, err := vm.Eval(t.Context(), "meet()"); err != nil {
				t.Error(err)
			}
		})
	}
	ended.Wait()
	if made := pprof.Lookup("threadcreate").Count() - before; made > calls/2 {
		t.Errorf("%d calls took %d threads", calls, made)
	}
}

func TestOnCall(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a.lua", `return {on_wait = function(x) nap() return x end, fail = function() error("no") end,
				spin = function() while true do end end, work = function() for i = 1, 2e5 do end end}`,
			"b.js", `module.exports = {onWait(x) { nap(); return x }, fail() { throw 1 },
				spin() { for (;;); }, work() { for (let i = 0; i < 1e4; i++); }}`)
		for _, limit := range []time.Duration{0, quota} {
			var set *plugins.Set
			var heard []plugins.CallInfo
			c := meteredConfig()
			c.MaxCPU = limit
			set = f.mustOpen(plugins.Config{Script: c, OnCall: func(info plugins.CallInfo) {
				heard = append(heard, info)
				if info.Hook == "fail" { // the plugin's one VM must be free
					_, err := plugins.Call[any](f.Context(), set, info.Plugin, "work")
					f.ok(err)
				}
			}})
			expect := func(want string, good func(plugins.CallInfo) bool) {
				f.Helper()
				var got []string
				for _, info := range heard {
					if got = append(got, info.Plugin+":"+info.Hook); !good(info) || info.CPU > info.Wall {
						f.Errorf("got %+v", info)
					}
				}
				if heard = nil; strings.Join(got, " ") != want {
					f.Errorf("heard %q, want %q", got, want)
				}
			}
			_, _, err := plugins.Chain(f.Context(), set, "on_wait", 1)
			f.ok(err)
			expect("a.lua:on_wait b.js:on_wait", func(i plugins.CallInfo) bool {
				return i.Err == nil && i.Wall >= nap && i.CPU > 0 && i.CPU < nap/3
			})
			for range plugins.Each[any](f.Context(), set, "fail") {
			}
			expect("a.lua:fail a.lua:work b.js:fail b.js:work", func(i plugins.CallInfo) bool {
				return i.Hook == "fail" && i.Err != nil || i.Err == nil && i.CPU > 100*time.Microsecond
			})
			if limit > 0 {
				f.expect(set, "a.lua!limit b.js!limit", "spin")
				expect("a.lua:spin b.js:spin", func(i plugins.CallInfo) bool { return i.Err != nil && i.CPU >= limit })
			}
		}
	})
}
