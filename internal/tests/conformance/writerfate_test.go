package conformance

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

func folderHolds(t *testing.T, want string) {
	t.Helper()
	entries, _ := os.ReadDir(".")
	var got []string
	for _, entry := range entries {
		data, _ := os.ReadFile(entry.Name())
		got = append(got, entry.Name()+"="+string(data))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("want the files %q, got %q", want, got)
	}
}

func TestAFailureDropsOnlyTheWritersThatItTouched(t *testing.T) {
	test := func(t *testing.T, engine script.Engine, source string) {
		t.Chdir(t.TempDir())
		var cancel context.CancelFunc
		pool := newPool(t, engine, script.Config{
			Modules: std.Modules(std.AllFiles()), ModuleGlobals: true, Globals: map[string]any{"cancel": func() { cancel() }},
		}, source)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if _, err := script.Call[struct{}](ctx, pool, "open"); err != nil {
			t.Fatal(err)
		}
		_, err := script.Call[struct{}](ctx, pool, "fail")
		if !errors.Is(err, script.ErrLost) || !slices.Equal(script.AsError(err).Dropped, []string{"used", "new"}) ||
			!strings.Contains(err.Error(), `"used", "new" were not written`) {
			t.Errorf("got %v", err)
		}
		folderHolds(t, "whole=1")
	}
	const js = `let whole, used
		exports.open = () => { whole = files.create("whole"); used = files.create("used"); whole.write("1") }
		exports.fail = () => { used.write("2"); files.create("new"); files.create("/dev/null"); cancel(); `
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		test(t, engine, pick(`local whole, used
			return {open = function() whole, used = files.create("whole"), files.create("used"); whole:write("1") end,
				fail = function() used:write("2"); files.create("new"); cancel(); while true do end end}`, js+`for (;;); }`))
	})
	t.Run("killed", func(t *testing.T) {
		killed := strings.Replace(js, "cancel(); ", "", 1) + `Iterator.from({next: Object}).some(Boolean) }`
		test(t, worker.Engine(engines[1], worker.Limits{Time: time.Second}), killed)
	})
}

func TestADroppedWriterCannotBeClosedAsIfWhole(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		t.Chdir(t.TempDir())
		vm := start(t, engine, script.Config{Modules: std.Modules(std.AllFiles()), ModuleGlobals: true})
		for _, source := range []string{
			pick(`w = files.create("f"); error("no")`, `globalThis.w = files.create("f"); throw new Error("no")`),
			pick(`w:close()`, `w.close()`),
		} {
			if _, err := vm.Eval(t.Context(), source); err == nil || !strings.Contains(err.Error(), `"f" was not written`) {
				t.Errorf("%s: got %v", source, err)
			}
		}
		folderHolds(t, "")
	})
}

func TestAnExitSettlesEveryWriter(t *testing.T) {
	for status, want := range map[int]string{0: "early= late=", 1: ""} {
		eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
			t.Chdir(t.TempDir())
			vm := start(t, engine, script.Config{Modules: std.Modules(std.AllFiles()), ModuleGlobals: true, Exit: true})
			_, err := vm.Eval(t.Context(), pick(`files.create("early"); function quit(n) files.create("late"); os.exit(n) end`,
				`files.create("early"); function quit(n) { files.create("late"); process.exit(n) }; 0`))
			if err != nil {
				t.Fatal(err)
			}
			_, err = script.Call[struct{}](t.Context(), vm, "quit", status)
			if exit := script.AsError(err); exit.Code != script.Exit || exit.Status != status || len(exit.Dropped) != 2*status {
				t.Errorf("got %v", err)
			}
			folderHolds(t, want)
		})
	}
}

func TestExitCodeKeepsAPartialFileBackWithoutTheGrant(t *testing.T) {
	t.Chdir(t.TempDir())
	vm := start(t, engines[1], script.Config{Modules: std.Modules(std.AllFiles()), ModuleGlobals: true})
	if err := vm.Run(t.Context(), "harmless", `process.exitCode = 1`); err != nil {
		t.Error(err)
	}
	if err := vm.Run(t.Context(), "partial", `files.create("f").write("x"); process.exitCode = 1`); err == nil {
		t.Error("no failure")
	}
	folderHolds(t, "")
}

func TestLeavingLoopsEarlyForcesNoCollection(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("f", []byte("a\nb\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	vm := start(t, engines[0], script.Config{Modules: std.Modules(std.AllFiles()), ModuleGlobals: true})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := vm.Run(t.Context(), "script", `for _ = 1, 1300 do for _ in files.lines("f") do break end end`)
	runtime.ReadMemStats(&after)
	if forced := after.NumForcedGC - before.NumForcedGC; err != nil || forced > 0 {
		t.Errorf("got %v, after %d forced collections", err, forced)
	}
}

func TestAWorkerCountsEveryOpenReader(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("f", []byte("a\nb\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	vm := start(t, workers[0], script.Config{Modules: std.Modules(std.AllFiles()), ModuleGlobals: true})
	_, err := vm.Eval(t.Context(), `held = {}; for i = 1, 1000 do held[i] = files.lines("f") end`)
	if count, _ := vm.Eval(t.Context(), `#held`); err == nil || !strings.Contains(err.Error(), "at most 256 files") ||
		count != 256.0 {
		t.Errorf("got %v, after %v files", err, count)
	}
}
