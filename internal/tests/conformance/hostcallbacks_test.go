package conformance

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

type hostStep = func(context.Context, int) (int, error)

// callbackGlobals stores in kept the function that a script gives to keep.
func callbackGlobals(kept *hostStep) map[string]any {
	return map[string]any{
		"keep":  func(f hostStep) { *kept = f },
		"apply": func(ctx context.Context, f hostStep, n int) (int, error) { return f(ctx, n) },
		"plain": func(f func(int) int) int { return f(1) },
		"fail":  func() error { return errOverdrawn },
		"fan": func(ctx context.Context, f hostStep) error {
			return fromManyGoroutines(func() error { _, err := f(ctx, 1); return err })
		},
	}
}

// fromManyGoroutines makes 200 calls.
func fromManyGoroutines(call func() error) error {
	var group sync.WaitGroup
	failures := make([]error, 8)
	for i := range failures {
		group.Go(func() {
			for range 25 {
				failures[i] = errors.Join(failures[i], call())
			}
		})
	}
	group.Wait()
	return errors.Join(failures...)
}

func TestCallbacksDuringAHostFunction(t *testing.T) {
	runGlobals(t, callbackGlobals(new(hostStep)),
		evaluates(4, `apply(function(n) return n * 2 end, 2)`, `apply(n => n * 2, 2)`),
		evaluates(3, `plain(function(a) return plain(function(b) return a + b + 1 end) end)`,
			`plain(a => plain(b => a + b + 1))`),
		evaluates(200, `local sum = 0; fan(function(n) sum = sum + n; return plain(math.abs) end); return sum`,
			`{ let sum = 0; fan(n => { sum += n; return plain(Math.abs) }); sum }`),
		evaluates(200, `coroutine.wrap(function() local sum = 0; fan(function(n) sum = sum + n; return n end); coroutine.yield(sum) end)()`, ``),
		evaluates(true, `local e = {}; return select(2, pcall(plain, function() error(e) end)) == e`,
			`{ const e = {}; try { plain(() => { throw e }) } catch (got) { got === e } }`),
		raises(fault.Argument, "the callback's result", `plain(function() return "x" end)`, `plain(() => "x")`),
		raises(fault.Argument, "expected a function", `plain()`, `plain()`),
		raises(fault.Limit, "", `local function f() return plain(f) end; f()`, `{ const f = () => plain(f); f() }`),
		raises(script.Runtime, "yield", `coroutine.wrap(function() plain(function() coroutine.yield() end) end)()`, ``),
		evaluates(1, `plain(math.abs)`, `plain(Math.abs)`),
	)
}

func TestAHostsErrorIsFoundThroughTheScript(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{Globals: callbackGlobals(new(hostStep))})
		for _, source := range []string{
			`fail()`,
			pick(`error(select(2, pcall(fail)))`, `try { fail() } catch (e) { throw e }`),
			pick(`apply(function() fail() end, 1)`, `apply(() => fail(), 1)`),
			pick(`plain(function() fail() end)`, `plain(() => fail())`),
			pick(`fan(function() fail() end)`, `fan(() => fail())`),
			pick(`coroutine.wrap(function() fail() end)()`, `(async () => fail())()`),
		} {
			if _, err := vm.Eval(t.Context(), source); !errors.Is(err, errOverdrawn) {
				t.Errorf("%s: got %v", source, err)
			}
		}
	})
}

func TestKeptCallbacks(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var kept hostStep
		vm := start(t, engine, script.Config{Globals: callbackGlobals(&kept)})
		err := vm.Run(t.Context(), "counter", pick(
			`sum = 0; coroutine.wrap(function() keep(function(n) if n < 0 then fail() end; sum = sum + n; return sum end) end)()`,
			`globalThis.sum = 0; keep(n => n < 0 ? fail() : sum += n)`))
		if err != nil {
			t.Fatal(err)
		}
		err = fromManyGoroutines(func() error {
			_, called := kept(t.Context(), 1)
			_, busy := vm.Eval(t.Context(), pick(`sum = sum + 1; plain(math.abs)`, `sum += 1; plain(Math.abs)`))
			return errors.Join(called, busy)
		})
		if sum, last := kept(t.Context(), 0); err != nil || last != nil || sum != 400 {
			t.Errorf("got %d, %v, %v", sum, err, last)
		}
		if _, err := kept(t.Context(), -1); !errors.Is(err, errOverdrawn) {
			t.Errorf("got %v", err)
		}
		if err := vm.Close(); err != nil {
			t.Fatal(err)
		}
		if _, err := kept(t.Context(), 1); !errors.Is(err, script.ErrClosed) {
			t.Errorf("after Close: %v", err)
		}
	})
}

func TestAnEndlessCallbackIsStopped(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var kept hostStep
		vm := start(t, engine, script.Config{Globals: callbackGlobals(&kept), Timeout: 400 * time.Millisecond})
		endless := pick(`function(n) while n > 0 do end; return 7 end`, `n => { while (n > 0); return 7 }`)
		if _, err := vm.Eval(t.Context(), "keep("+endless+")"); err != nil {
			t.Fatal(err)
		}
		for _, host := range []string{"plain", "fan"} {
			if _, err := vm.Eval(t.Context(), host+"("+endless+")"); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s: got %v", host, err)
			}
		}
		if _, err := kept(t.Context(), 1); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("while idle: got %v", err)
		}
		if got, err := kept(t.Context(), 0); got != 7 || err != nil {
			t.Errorf("afterwards: got %d, %v", got, err)
		}
	})
}

func TestAKeptCallbackGivesUpWaitingForABusyVM(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var kept hostStep
		globals, writing := callbackGlobals(&kept), make(chan struct{})
		vm := start(t, engine, script.Config{Globals: globals, Stdout: signalOnWrite(writing), Timeout: 5 * time.Second})
		busy, stop := context.WithCancel(t.Context())
		done := make(chan error)
		go func() {
			done <- vm.Run(busy, "busy",
				pick(`keep(math.abs); print(); while true do end`, `keep(Math.abs); console.log(); for (;;);`))
		}()
		<-writing
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		if _, err := kept(ctx, 1); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		stop()
		if err := <-done; !errors.Is(err, context.Canceled) {
			t.Errorf("the callback waited until %v", err)
		}
	})
}

type signalOnWrite chan struct{}

func (s signalOnWrite) Write(p []byte) (int, error) {
	s <- struct{}{}
	return len(p), nil
}
