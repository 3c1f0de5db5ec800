package conformance

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

type tenantKey struct{}

func asTenant(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, tenantKey{}, name)
}

func tenantOf(ctx context.Context) string {
	name, _ := ctx.Value(tenantKey{}).(string)
	return name
}

func newPool(t *testing.T, engine script.Engine, c script.Config, source string) *script.Pool {
	t.Helper()
	program, err := script.Compile(engine, "program", source)
	if err != nil {
		t.Fatal(err)
	}
	pool, err := script.NewPool(t.Context(), program, c, 1)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pool.Close() })
	return pool
}

// failures collects what Config.OnError is given.
type failures struct {
	mutex sync.Mutex
	texts []string
}

func (f *failures) add(err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.texts = append(f.texts, err.Error())
}

func (f *failures) String() string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return strings.Join(f.texts, "\n")
}

func TestACallbackRunsUnderItsOwnContext(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var own func(context.Context, bool) (string, error)
		var shared func() (string, error)
		var meanwhile func(context.Context)
		pool := newPool(t, engine, script.Config{Globals: map[string]any{
			"keep":   func(a func(context.Context, bool) (string, error), b func() (string, error)) { own, shared = a, b },
			"tenant": tenantOf,
			"wait": func(ctx context.Context) {
				var other sync.WaitGroup
				other.Go(func() { meanwhile(ctx) })
				other.Wait()
			},
		}}, pick(
			`keep(function(loop) while loop do pcall(tenant) end; return tenant() end, function() return tenant() end)
			local calls = 0
			return {run = function() calls = calls + 1; wait(); return tenant() .. calls end}`,
			`keep(loop => { while (loop) try { tenant() } catch {}; return tenant() }, () => tenant())
			let calls = 0
			exports.run = async () => { calls++; await 0; wait(); await 0; return tenant() + calls }`))
		meanwhile = func(running context.Context) {
			for want, ctx := range map[string]context.Context{"b": asTenant(t.Context(), "b"), "": context.Background(),
				"a": running} {
				if got, err := own(ctx, false); got != want || err != nil {
					t.Errorf("want %q, got %q, %v", want, got, err)
				}
			}
			if got, err := shared(); got != "a" || err != nil {
				t.Errorf("with no context: got %q, %v", got, err)
			}
			for _, parent := range []context.Context{t.Context(), running} {
				ctx, cancel := context.WithTimeout(parent, 20*time.Millisecond)
				if _, err := own(ctx, true); !errors.Is(err, context.DeadlineExceeded) || running.Err() != nil {
					t.Errorf("a loop: got %v, and the running call has %v", err, running.Err())
				}
				cancel()
			}
		}
		for _, want := range []string{"a1", "a2"} {
			if got, err := script.Call[string](asTenant(t.Context(), "a"), pool, "run"); got != want || err != nil {
				t.Errorf("want %q, got %q, %v", want, got, err)
			}
		}

		meanwhile = func(context.Context) {
			if _, err := own(t.Context(), true); !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled) {
				t.Errorf("the earlier deadline: got %v", err)
			}
			// A worker hears of the deadline a little later, and until then the outer call could still succeed.
			time.Sleep(50 * time.Millisecond)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		if _, err := script.Call[string](ctx, pool, "run"); !errors.Is(err, context.DeadlineExceeded) ||
			!errors.Is(err, script.ErrLost) {
			t.Errorf("got %v", err)
		}
	})
}

func TestLeftoverWorkBelongsToNoCaller(t *testing.T) {
	for name, leave := range map[string]string{
		"timer":     `setTimeout(fail, 1)`,
		"tick":      `setTimeout(() => process.nextTick(fail), 1)`,
		"microtask": `setTimeout(() => queueMicrotask(fail), 1)`,
		"await":     `(async () => { await sleep(1); fail() })()`,
		"then":      `sleep(1).then(fail).then(() => 1)`,
		"job":       `new Promise(resolve => { wake = resolve }).then(fail)`,
	} {
		t.Run(name, func(t *testing.T) {
			for _, engine := range []script.Engine{engines[1], workers[1]} {
				var pool *script.Pool
				var reported failures
				pool = newPool(t, engine, script.Config{Globals: map[string]any{"tenant": tenantOf}, OnError: func(err error) {
					_, again := script.Call[string](t.Context(), pool, "ping")
					reported.add(errors.Join(err, again))
				}}, `let wake = () => {}
					const sleep = ms => new Promise(resolve => setTimeout(resolve, ms))
					const fail = () => { throw new Error("saw <" + tenant() + ">") }
					exports.ping = () => ""
					exports.crash = () => { throw new Error("own") }
					exports.leave = () => { `+leave+` }
					exports.wait = async () => { wake(); await sleep(20); return tenant() }`)
				if _, err := script.Call[struct{}](asTenant(t.Context(), "a"), pool, "leave"); err != nil {
					t.Fatal(err)
				}
				if _, err := script.Call[struct{}](t.Context(), pool, "crash"); err == nil {
					t.Fatal("no failure")
				}
				got, err := script.Call[string](asTenant(t.Context(), "b"), pool, "wait")
				if got != "b" || err != nil || !strings.HasSuffix(reported.String(), "Error: saw <>") {
					t.Errorf("got %q, %v; reported %q", got, err, &reported)
				}
			}
		})
	}
}

func TestALeftoverTimerCannotTimeOutACall(t *testing.T) {
	for _, engine := range []script.Engine{engines[1], workers[1]} {
		var stderr strings.Builder
		vm := start(t, engine, script.Config{Timeout: 2 * time.Second, Stderr: &stderr})
		if _, err := vm.Eval(t.Context(),
			`setInterval(() => { for (;;); }, 1); setInterval(() => {}, 1); setTimeout(() => {}, 1e6); 0`); err != nil {
			t.Fatal(err)
		}
		if err := vm.Run(t.Context(), "next", `setTimeout(() => {}, 10)`); err != nil ||
			!strings.Contains(stderr.String(), "time limit") {
			t.Errorf("got %v, and %q", err, &stderr)
		}
	}
}

func TestStateIsLostOnlyWithErrLost(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var cancel context.CancelFunc
		pool := newPool(t, engine, script.Config{Globals: map[string]any{
			"lookup": func(ctx context.Context) error { cancel(); <-ctx.Done(); return ctx.Err() },
			"cancel": func() { cancel() },
			"apply":  func(ctx context.Context, f func() error) error { _ = f(); return ctx.Err() },
			"crash":  func() { panic("crash") },
		}}, pick(
			`local n = 0
			return {count = function() n = n + 1; return n end,
				unwind = function() lookup() end,
				tidy = function() local _, err = pcall(lookup); n = n + 1; error(err) end,
				swallow = function() pcall(lookup) end,
				persist = function() while true do pcall(lookup) end end,
				loop = function() cancel(); while true do end end,
				inner = function() apply(function() cancel(); while true do end end) end,
				crash = function() crash() end}`,
			`let n = 0
			module.exports = {count: () => ++n,
				unwind() { lookup() },
				async tidy() { await 0; try { lookup() } finally { n++ } },
				swallow() { try { lookup() } catch {} },
				persist() { for (;;) try { lookup() } catch {} },
				loop() { cancel(); for (;;); },
				inner() { apply(() => { cancel(); for (;;); }) },
				crash() { crash() }}`))
		for _, step := range []struct {
			function string
			count    int
		}{{"unwind", 1}, {"unwind", 2}, {"tidy", 4}, {"swallow", 5}, {"persist", 1}, {"loop", 1}, {"inner", 1},
			{"crash", 1}} {
			var ctx context.Context
			ctx, cancel = context.WithCancel(t.Context())
			_, err := script.Call[struct{}](ctx, pool, step.function)
			cancel()
			count, _ := script.Call[int](t.Context(), pool, "count")
			wantLost := step.count == 1 && step.function != "unwind"
			if count != step.count || errors.Is(err, script.ErrLost) != wantLost ||
				errors.Is(err, context.Canceled) == (step.function == "crash") {
				t.Errorf("%s: got %v (lost: %t), and then the count %d", step.function, err, errors.Is(err, script.ErrLost), count)
			}
		}
	})
}

func TestCloseFromInsideAHostFunction(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var closer interface{ Close() error }
		c := script.Config{Globals: map[string]any{"shut": func() error { return closer.Close() }}}
		source := pick(`return {run = function() shut(); return 1 end}`, `exports.run = () => { shut(); return 1 }`)
		vm, pool := start(t, engine, c), newPool(t, engine, c, source)
		if err := vm.Run(t.Context(), "program", source); err != nil {
			t.Fatal(err)
		}
		set, err := plugins.Open(t.Context(), fstest.MapFS{"p" + engine.Extensions()[0]: {Data: []byte(source)}},
			plugins.Config{Engines: []script.Engine{engine}, Script: c})
		closer = set
		if got := plugins.Emit[int](t.Context(), set, "run"); err != nil || got[0].Value != 1 || set.Close() != nil {
			t.Errorf("got %v, %v", got, err)
		}
		for _, caller := range []script.Caller{vm, pool} {
			closer = caller.(interface{ Close() error })
			if got, err := script.Call[int](t.Context(), caller, "run"); got != 1 || err != nil {
				t.Errorf("got %d, %v", got, err)
			}
			if _, err := script.Call[int](t.Context(), caller, "run"); !errors.Is(err, script.ErrClosed) {
				t.Errorf("afterwards: got %v", err)
			}
		}
	})
}
