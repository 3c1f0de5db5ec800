package conformance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

// These tests run a callback on another goroutine while a script waits for a Go function.

func TestACallbacksDeadlineFailsNoOtherCall(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var handler func(context.Context) error
		var meanwhile sync.WaitGroup
		expired, checked := make(chan struct{}), make(chan struct{})
		check := func(caller *bindings.Instance) (string, error) {
			meanwhile.Go(func() {
				event, cancel := context.WithTimeout(asTenant(t.Context(), "event"), 200*time.Millisecond)
				defer cancel()
				if err := handler(event); !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("the callback: got %v", err)
				}
			})
			<-expired
			defer close(checked)
			return tenantOf(caller.Context()), errors.Join(caller.Err(), caller.Context().Err())
		}
		vm := start(t, engine, script.Config{
			ModuleGlobals: true,
			Modules: []bindings.Module{
				bindings.NewModule("host", "", bindings.Func1("check", "", check, bindings.Caller, bindings.String)),
			},
			Globals: map[string]any{
				"subscribe": func(f func(context.Context) error) { handler = f },
				"slow":      func(ctx context.Context) error { <-ctx.Done(); close(expired); <-checked; return ctx.Err() },
			},
		})
		got, err := vm.Eval(asTenant(t.Context(), "main"),
			pick(`subscribe(function() slow() end); return host.check()`, `subscribe(() => slow()); host.check()`))
		meanwhile.Wait()
		if got != "main" || err != nil {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestAReaderAnswersToTheCallThatUsesIt(t *testing.T) {
	for _, engine := range engines {
		input, feed := io.Pipe()
		var handler func(context.Context) error
		vm := start(t, engine, script.Config{ModuleGlobals: true, Modules: std.Modules(std.Stdio(input, nil)),
			Globals: map[string]any{
				"subscribe": func(f func(context.Context) error) { handler = f },
				"dispatch": func(running context.Context) bool {
					event, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
					defer cancel()
					return errors.Is(handler(event), context.DeadlineExceeded) && running.Err() == nil
				},
			}})
		go func() { _, _ = io.WriteString(feed, "first\n") }()
		for _, step := range []struct {
			lua, js string
			want    any
		}{
			{`lines = files.lines("-"); subscribe(function() lines() end)`,
				`var lines = files.lines("-"); subscribe(() => { lines.next() })`, nil},
			{`lines()`, `lines.next().value`, "first"},
			{`dispatch()`, `dispatch()`, true},
		} {
			source := both(step.lua, step.js)[engine.Name()]
			if got, err := vm.Eval(t.Context(), source); got != step.want || err != nil {
				t.Errorf("%s: got %v, %v", source, got, err)
			}
		}
		_ = feed.Close()
	}
}

func TestCallbacksShareHandlesWithTheScript(t *testing.T) {
	for _, engine := range engines {
		folder := t.TempDir()
		root, err := os.OpenRoot(folder)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = root.Close() })
		var handler func() error
		var events atomic.Int64
		vm := start(t, engine, script.Config{
			ModuleGlobals: true, Modules: std.Modules(std.ReadFrom(root.FS()), std.WriteTo(root), std.ManageIn(root)),
			Globals: map[string]any{"subscribe": func(f func() error) { handler = f }, "events": events.Load},
		})
		_, err = vm.Eval(t.Context(), both(`files.write("in", ("line\n"):rep(1e5))
			log, stats, input, steps = files.create("log"), floats.stats(), files.lines("in"), 0
			function step()
				log:write(("x"):rep(999) .. "\n"); stats:add{1}; input(); steps = steps + 1
				files.lines("in"):close(); files.create("draft"):abort()
				if steps % 50 == 0 then files.temp() end
			end
			subscribe(step)`, `files.write("in", "line\n".repeat(1e5))
			var log = files.create("log"), stats = floats.stats(), input = files.lines("in"), steps = 0
			var step = () => {
				log.write("x".repeat(999) + "\n"); stats.add([1]); input.next(); steps++
				files.lines("in").close(); files.create("draft").abort()
				if (steps % 50 == 0) files.temp()
			}
			subscribe(step)`)[engine.Name()])
		if err != nil {
			t.Fatal(err)
		}
		var source sync.WaitGroup
		source.Go(func() {
			for range 300 {
				if err := handler(); err != nil {
					t.Error(err)
				}
				events.Add(1)
			}
		})
		_, err = vm.Eval(t.Context(),
			both(`while events() < 300 do step() end`, `while (events() < 300) step()`)[engine.Name()])
		source.Wait()
		counts, closeErr := vm.Eval(t.Context(),
			both(`log:close(); return {steps, stats:count()}`, `log.close(); [steps, stats.count()]`)[engine.Name()])
		written, readErr := os.ReadFile(filepath.Join(folder, "log"))
		lines := strings.Count(string(written), strings.Repeat("x", 999)+"\n")
		if err := errors.Join(err, closeErr, readErr); err != nil || len(written) != 1000*lines ||
			fmt.Sprint(counts) != fmt.Sprint([]int{lines, lines}) {
			t.Errorf("%s: %d whole lines in %d bytes, counts %v, %v", engine.Name(), lines, len(written), counts, err)
		}
	}
}

// The callback finds the VM idle between two calls, and must not then queue behind the second.
func TestACallbackBetweenTwoCallsRunsInsideTheSecond(t *testing.T) {
	var handler func() error
	ran := make(chan struct{}, 1)
	vm := start(t, engines[0], script.Config{Timeout: 10 * time.Second, Globals: map[string]any{
		"subscribe": func(f func() error) { handler = f },
		"await_event": func(ctx context.Context) error {
			select {
			case <-ran:
			case <-ctx.Done():
			}
			return ctx.Err()
		},
	}})
	_, err := vm.Eval(t.Context(), `subscribe(function() end)`)
	for round := 0; round < 50 && err == nil; round++ {
		var others sync.WaitGroup
		others.Go(func() { _, _ = vm.Eval(t.Context(), `for i = 1, 2e5 do end`) })
		others.Go(func() {
			time.Sleep(time.Millisecond)
			if err := handler(); err != nil {
				t.Error(err)
			}
			ran <- struct{}{}
		})
		time.Sleep(500 * time.Microsecond)
		_, err = vm.Eval(t.Context(), `await_event()`)
		others.Wait()
	}
	if err != nil {
		t.Error(err)
	}
}
