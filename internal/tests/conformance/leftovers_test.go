package conformance

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

func eachJS(t *testing.T, test func(t *testing.T, engine script.Engine)) {
	t.Run("in-process", func(t *testing.T) { test(t, engines[1]) })
	t.Run("worker", func(t *testing.T) { test(t, workers[1]) })
}

func TestLeftoverTimersFireBeforeASynchronousCall(t *testing.T) {
	eachJS(t, func(t *testing.T, engine script.Engine) {
		var fired func() (int, error)
		pool := newPool(t, engine,
			script.Config{Globals: map[string]any{"keep": func(f func() (int, error)) { fired = f }}},
			`let fired = 0
			keep(() => fired)
			exports.leave = () => { for (let i = 0; i < 100; i++) setTimeout(() => fired++, 0); return fired }`)
		for _, want := range []int{0, 100, 200} {
			if got, err := script.Call[int](t.Context(), pool, "leave"); got != want || err != nil {
				t.Fatalf("want %d, got %d, %v", want, got, err)
			}
			time.Sleep(10 * time.Millisecond)
		}
		if got, err := fired(); got != 300 || err != nil {
			t.Errorf("a callback: got %d, %v", got, err)
		}
	})
}

func TestLeftoverWorkNeverUsesUpACall(t *testing.T) {
	for name, leave := range map[string]string{
		"timer":             `setTimeout(spin, 1)`,
		"many timers":       `for (let i = 0; i < 30; i++) setTimeout(spin, 1)`,
		"later timers":      `for (let i = 0; i < 30; i++) setTimeout(spin, 60)`,
		"job after a timer": `sleep(1).then(spin)`,
		"job after a task":  `task().finally(spin).catch(() => {})`,
		"woken job":         `woken.then(spin)`,
		"many woken jobs":   `for (let i = 0; i < 30; i++) woken.then(spin)`,
		"chain of jobs":     `(async () => { await woken; for (;;) await null })()`,
		"microtask":         `woken.then(() => queueMicrotask(spin))`,
		"tick":              `setTimeout(() => process.nextTick(spin), 60)`,
		"chain of ticks":    `setTimeout(function again() { process.nextTick(again) }, 60)`,
		"recursion":         `woken.then(function again() { again() })`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachJS(t, func(t *testing.T, engine script.Engine) {
				var reported failures
				pool := newPool(t, engine, script.Config{Timeout: 2 * time.Second, OnError: reported.add,
					Globals: map[string]any{"task": script.Async(func(ctx context.Context) { <-ctx.Done() })}},
					`let wake, calls = 0
					const woken = new Promise(resolve => { wake = resolve }), spin = () => { for (;;); }
					const sleep = ms => new Promise(resolve => setTimeout(resolve, ms))
					exports.leave = () => { calls++; `+leave+` }
					exports.work = async () => { wake(); await null; for (let i = 0; i < 10; i++) await sleep(10); return ++calls }`)
				if _, err := script.Call[struct{}](t.Context(), pool, "leave"); err != nil {
					t.Fatal(err)
				}
				time.Sleep(10 * time.Millisecond)
				got, err := script.Call[int](t.Context(), pool, "work")
				if text := reported.String(); got != 2 || err != nil ||
					!strings.Contains(text, "time limit") && !strings.Contains(text, "stack overflow") {
					t.Errorf("got %d, %v; reported %q", got, err, text)
				}
			})
		})
	}
}

func TestTheTaskOfALeftoverTimerEndsWithTheNextCall(t *testing.T) {
	eachJS(t, func(t *testing.T, engine script.Engine) {
		// The call waits for hang to start, since a task that is canceled before that never runs.
		started, proceed, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
		pool := newPool(t, engine, script.Config{Globals: map[string]any{
			"proceed": func() { <-started; close(proceed) },
			"hang":    script.Async(func(ctx context.Context) { close(started); <-ctx.Done(); close(ended) }),
			"save":    script.Async(func(ctx context.Context) error { <-proceed; return ctx.Err() }),
		}}, `let saved
			exports.leave = () => { setTimeout(() => { saved = save(); hang() }) }
			exports.work = async () => { proceed(); await saved }`)
		_, err := script.Call[struct{}](t.Context(), pool, "leave")
		time.Sleep(10 * time.Millisecond)
		_, nextErr := script.Call[struct{}](t.Context(), pool, "work")
		if err := errors.Join(err, nextErr); err != nil {
			t.Fatal(err)
		}
		select {
		case <-ended:
		case <-time.After(10 * time.Second):
			t.Error("a task has outlasted the call")
		}
	})
}

func TestATimerThatIsPutOffStillFires(t *testing.T) {
	eachJS(t, func(t *testing.T, engine script.Engine) {
		pool := newPool(t, engine, script.Config{Timeout: 400 * time.Millisecond, OnError: func(error) {}},
			`let fired = 0, cleared
			exports.leave = () => { setTimeout(() => { for (;;); }); setTimeout(() => fired++); cleared = setTimeout(() => fired--) }
			exports.fired = () => { clearTimeout(cleared); return fired }`)
		_, err := script.Call[struct{}](t.Context(), pool, "leave")
		time.Sleep(10 * time.Millisecond)
		first, firstErr := script.Call[int](t.Context(), pool, "fired")
		second, secondErr := script.Call[int](t.Context(), pool, "fired")
		if err := errors.Join(err, firstErr, secondErr); first != 0 || second != 1 || err != nil {
			t.Errorf("got %d and %d, %v", first, second, err)
		}
	})
}

func TestALeftoverThatExitsFailsNoCallOfAPool(t *testing.T) {
	eachJS(t, func(t *testing.T, engine script.Engine) {
		var reported failures
		pool := newPool(t, engine, script.Config{Exit: true, OnError: reported.add},
			`exports.leave = () => { setTimeout(() => process.exit(3)) }; exports.one = () => 1`)
		_, err := script.Call[struct{}](t.Context(), pool, "leave")
		time.Sleep(10 * time.Millisecond)
		got, nextErr := script.Call[int](t.Context(), pool, "one")
		if err := errors.Join(err, nextErr); got != 1 || err != nil || !strings.Contains(reported.String(), "status 3") {
			t.Errorf("got %d, %v; reported %q", got, err, &reported)
		}
	})
}
