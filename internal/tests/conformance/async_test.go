package conformance

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

// meeting lets nobody go on until a number of calls are in progress at once.
type meeting struct {
	size          int64
	arrived, most atomic.Int64
	full          chan struct{}
	once          sync.Once
}

func newMeeting(size int64) *meeting { return &meeting{size: size, full: make(chan struct{})} }

func (m *meeting) join(ctx context.Context, n int) (int, error) {
	present := m.arrived.Add(1)
	defer m.arrived.Add(-1)
	for most := m.most.Load(); present > most && !m.most.CompareAndSwap(most, present); {
		most = m.most.Load()
	}
	if present == m.size {
		m.once.Do(func() { close(m.full) })
	}
	select {
	case <-m.full:
		time.Sleep(time.Millisecond)
		return n, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func TestAsyncCallsOverlapUpToTheLimit(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		for started, together := range map[int]int64{8: 8, 200: 64} {
			for _, function := range []string{"lookup", "service.lookup"} {
				m := newMeeting(together)
				join := func(in *bindings.Instance, n int) (int, error) { return m.join(in.Context(), n) }
				declared := bindings.Async(bindings.Func2("lookup", "", join, bindings.Caller, bindings.Int.Arg("n"), bindings.Int))
				vm := start(t, engine, script.Config{
					Globals: map[string]any{"lookup": script.Async(m.join), "count": started}, ModuleGlobals: true,
					Modules: []bindings.Module{bindings.NewModule("service", "", declared)},
				})
				sum, err := vm.Eval(t.Context(), pick(
					`local tasks, sum = {}, 0
					for i = 1, count do tasks[i] = `+function+`(i) end
					for _, task in ipairs(tasks) do sum = sum + task:wait() end
					return sum`,
					`Promise.all(Array.from({length: count}, (_, i) => `+function+
						`(i + 1))).then(all => all.reduce((a, b) => a + b))`))
				if sum != float64(started*(started+1)/2) || err != nil || m.most.Load() != together {
					t.Errorf("%s: got %v, %v, with %d of %d at once", function, sum, err, m.most.Load(), started)
				}
			}
		}
	})
}

func TestAsyncResultsAndFailures(t *testing.T) {
	runGlobals(t, map[string]any{
		"double":  script.Async(func(n int) int { return 2 * n }),
		"nothing": script.Async(func() {}),
		"fail":    script.Async(func() error { return errOverdrawn }),
		"crash":   script.Async(func() { panic("crash") }),
		"each":    script.Async(func(ctx context.Context, f hostStep) (int, error) { return f(ctx, 1) }),
		"api":     map[string]any{"double": script.Async(func(n int) int { return 2 * n })},
	},
		evaluates(8, `local t = double(2); return t:wait() + t:wait()`, `double(2).then(double)`),
		evaluates(4, `api.double(2):wait()`, `api.double(2)`),
		evaluates(nil, `nothing():wait()`, `nothing()`),
		evaluates(5, `each(function(n) return double(n + 1):wait() + 1 end):wait()`,
			`each(async n => await double(n + 1) + 1)`),
		evaluates(4, `coroutine.wrap(function() return double(2):wait() end)()`,
			`(async () => { await new Promise(r => setTimeout(r, 1)); return double(2) })()`),
		evaluates("host", `local t = fail(); return select(2, pcall(t.wait, t)).code`, `fail().catch(e => e.code)`),
		evaluates(25000, `local n = 0; for i = 1, 25000 do n = n + double(1):wait() / 2 end; return n`, ``),
		raises(fault.Host, errOverdrawn.Error(), `fail():wait()`, `fail()`),
		raises(fault.Panic, "crash", `crash():wait()`, `crash()`),
		raises(fault.Argument, "`double`: argument 1", `double("x")`, `double("x")`),
		raises(fault.Limit, "10000 async calls", `for i = 1, 1e6 do double(i) end`,
			`for (let i = 0; i < 1e6; i++) double(i)`),
	)
}

func TestALuaTaskTellsWhetherItIsDone(t *testing.T) {
	gate := make(chan int)
	runGlobals(t, map[string]any{
		"held":    script.Async(func() int { return <-gate }),
		"release": func(n int) { gate <- n },
		"fail":    script.Async(func() error { return errOverdrawn }),
		"each":    script.Async(func(ctx context.Context, f hostStep) (int, error) { return f(ctx, 1) }),
	},
		evaluates(list(false, 7, true), `local t = held(); local before = t:done(); release(7)
			repeat until t:done(); return {before, t:wait(), t:done()}`, ``),
		evaluates("host", `local t = fail(); repeat until t:done(); return select(2, pcall(t.wait, t)).code`, ``),
		evaluates(2, `local t = each(function(n) return n + 1 end); repeat until t:done(); return t:wait()`, ``),
		raises(fault.Argument, "is a method", `local t = each(math.abs); t:wait(); t.done()`, ``),
	)
}

func TestATaskEndsWithItsCall(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var reported failures
		var hangUp context.CancelFunc
		started, ended := make(chan struct{}, 1), make(chan string, 1)
		pool := newPool(t, engine, script.Config{Timeout: -1, OnError: reported.add, Globals: map[string]any{
			"watch": script.Async(func(ctx context.Context) error {
				started <- struct{}{}
				<-ctx.Done()
				ended <- tenantOf(ctx)
				return ctx.Err()
			}),
			"started": func() { <-started },
			"hang_up": script.Async(func(ctx context.Context, onceWaiting func()) error {
				onceWaiting() // a callback runs only when the script has begun to wait
				time.AfterFunc(50*time.Millisecond, hangUp)
				<-ctx.Done()
				return ctx.Err()
			}),
			"fail": script.Async(func() error { started <- struct{}{}; return errOverdrawn }),
		}}, pick(
			`local n = 0
			return {forget = function() watch(); started() end, lose = function() fail(); started() end,
				wait = function() n = n + 1; hang_up(function() end):wait() end, count = function() return n end}`,
			`let n = 0
			module.exports = {forget() { watch(); started() }, lose() { setTimeout(() => { fail(); started() }, 1) },
				async wait() { try { await hang_up(() => {}) } finally { n++ } },
				count: () => new Promise(resolve => setTimeout(resolve, 2, n))}`))
		if _, err := script.Call[struct{}](asTenant(t.Context(), "a"), pool, "forget"); err != nil || <-ended != "a" {
			t.Errorf("got %v", err)
		}
		var ctx context.Context
		ctx, hangUp = context.WithCancel(t.Context())
		defer hangUp()
		if _, err := script.Call[struct{}](ctx, pool, "wait"); !errors.Is(err, context.Canceled) ||
			errors.Is(err, script.ErrLost) {
			t.Errorf("a hang-up: got %v", err)
		}
		if _, err := script.Call[struct{}](t.Context(), pool, "lose"); err != nil {
			t.Error(err)
		}
		for reported.String() == "" {
			if n, err := script.Call[int](t.Context(), pool, "count"); n != 1 || err != nil {
				t.Fatalf("got %d, %v", n, err)
			}
		}
		if got := reported.String(); !strings.HasSuffix(got, errOverdrawn.Error()) || strings.Contains(got, "\n") {
			t.Errorf("reported %q", got)
		}
	})
}

func TestBackgroundWorkGoesOnWhileIdle(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		events, release := make(chan string, 10), make(chan struct{})
		var lifetime context.Context
		vm := start(t, engine, script.Config{Background: true, OnError: func(err error) { events <- err.Error() },
			Globals: map[string]any{
				"note":      func(ctx context.Context, what string) { events <- what + tenantOf(ctx) },
				"subscribe": func(ctx context.Context) { lifetime = script.Lifetime(ctx) },
				"slow": script.Async(func(ctx context.Context) error {
					<-release
					events <- "task of " + tenantOf(ctx)
					return errors.Join(ctx.Err(), errOverdrawn)
				}),
			}})
		expect := func(wants ...string) {
			t.Helper()
			for _, want := range wants {
				if got := <-events; !strings.HasSuffix(got, want) {
					t.Errorf("want %q, got %q", want, got)
				}
			}
		}
		err := vm.Run(asTenant(t.Context(), "a"), "plugin",
			pick(`subscribe(); slow()`, `subscribe(); slow().finally(() => {}); setInterval(() => {}, 1e6)
			let n = 0
			const ticker = setInterval(() => { if (++n == 1) throw new Error("once"); note("tick " + n); if (n == 3) clearInterval(ticker) }, 1)`))
		if err != nil {
			t.Fatal(err)
		}
		if engine.Name() == "js" {
			expect("once", "tick 2", "tick 3")
		}
		close(release)
		expect("task of a", errOverdrawn.Error())
		if lifetime.Err() != nil || tenantOf(lifetime) != "" || vm.Close() != nil || lifetime.Err() == nil {
			t.Errorf("the lifetime has %v", lifetime.Err())
		}
	})
}

func TestABackgroundTimerThatLoopsIsStopped(t *testing.T) {
	for _, engine := range []script.Engine{engines[1], workers[1]} {
		failed := make(chan error, 1)
		pool := newPool(t, engine,
			script.Config{Background: true, Timeout: time.Second, OnError: func(err error) { failed <- err }},
			`let n = 0; exports.count = () => ++n; exports.spin = () => { n++; setInterval(() => { for (;;); }, 1) }`)
		if _, err := script.Call[struct{}](t.Context(), pool, "spin"); err != nil {
			t.Fatal(err)
		}
		if err := <-failed; !errors.Is(err, context.DeadlineExceeded) || !errors.Is(err, script.ErrLost) {
			t.Errorf("got %v", err)
		}
		if n, err := script.Call[int](t.Context(), pool, "count"); n != 1 || err != nil {
			t.Errorf("got %d, %v", n, err)
		}
	}
}
