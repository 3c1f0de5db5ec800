//go:build !race

package memguard_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// These tests fill a process's memory, so each runs in a child with a limit on its address space. The race
// detector's own memory would not fit in that.

const usualRoom = 700 << 20

var engines = []script.Engine{luavm.Engine(), jsvm.Engine()}

// inLimitedChild reports whether this is the child. In the parent it runs the test again as one.
func inLimitedChild(t *testing.T, room uint64) bool {
	const marker = "SENNIT_LIMITED_CHILD"
	if os.Getenv(marker) == "" {
		child := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
		// glibc would reserve address space for each new thread.
		child.Env = append(os.Environ(), marker+"=1", "MALLOC_ARENA_MAX=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%.2000s", err, output)
		}
		return false
	}
	var pages uint64
	text, err := os.ReadFile("/proc/self/statm")
	if err == nil {
		_, err = fmt.Sscan(string(text), &pages)
	}
	limit := pages*uint64(os.Getpagesize()) + room
	if err := errors.Join(err, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})); err != nil {
		t.Fatal(err)
	}
	return true
}

// open loads a plugin with the hooks run and one.
func open(t *testing.T, name, body string, globals map[string]any) *plugins.Set {
	source := "return {one = function() return 1 end, run = function() " + body + " end}"
	if strings.HasSuffix(name, ".js") {
		source = "exports.one = () => 1; exports.run = async () => { " + body + " }"
	}
	set, err := plugins.Open(t.Context(), fstest.MapFS{name: {Data: []byte(source)}},
		plugins.Config{Engines: engines, Script: script.Config{Timeout: 5 * time.Minute, Globals: globals}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = set.Close() })
	return set
}

func wasStopped(err error) bool {
	return errors.Is(err, script.ErrLost) && script.AsError(err).Code == fault.Limit &&
		strings.Contains(err.Error(), "memory")
}

func TestAHostOutlivesAGrowingPlugin(t *testing.T) {
	for name, body := range map[string]string{
		"list.lua":    `local t, i = {}, 1; while i < 10 do t[#t + 1] = i end`,
		"insert.lua":  `local t = {}; while true do pcall(table.insert, t, 1) end`,
		"records.lua": `kept = {}; keep(function() end); while true do pcall(function() kept[#kept + 1] = {id = 1} end) end`,
		"strings.lua": `local t = {}; while true do t[#t + 1] = ("x"):rep(5e7) end`,
		"list.js":     `const list = []; for (let i = 0; i < 10;) list.push(i)`,
		"map.js":      `globalThis.kept = new Map; keep(() => {}); await 0; for (let i = 0; ; i++) kept.set(i, {i})`,
		"buffers.js":  `const list = []; for (;;) try { list.push(new Uint8Array(1e6)) } catch {}`,
	} {
		t.Run(name, func(t *testing.T) {
			if !inLimitedChild(t, usualRoom) {
				return
			}
			var callbacks []func()
			set := open(t, name, body, map[string]any{"keep": func(f func()) { callbacks = append(callbacks, f) }})
			for range 2 {
				if _, err := plugins.Call[struct{}](t.Context(), set, name, "run"); !wasStopped(err) {
					t.Fatalf("got %v", err)
				}
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				if got, err := plugins.Call[int](t.Context(), set, name, "one"); got != 1 || err != nil ||
					memory.HeapAlloc > 32<<20 {
					t.Fatalf("got %d, %v, with %d bytes in use", got, err, memory.HeapAlloc)
				}
			}
			runtime.KeepAlive(callbacks)
		})
	}
}

func TestAHostOutlivesSeveralGrowingCallsAtOnce(t *testing.T) {
	if !inLimitedChild(t, usualRoom) {
		return
	}
	var calls sync.WaitGroup
	for range 3 {
		for name, body := range map[string]string{
			"a.lua": `local t = {}; while true do t[#t + 1] = {id = #t} end`,
			"a.js":  `const list = []; for (;;) list.push({id: list.length})`,
		} {
			set := open(t, name, body, nil)
			calls.Go(func() {
				if _, err := plugins.Call[struct{}](t.Context(), set, name, "run"); !wasStopped(err) {
					t.Errorf("%s: got %v", name, err)
				}
			})
		}
	}
	calls.Wait()
}

func TestAVMOnItsOwnStartsAfresh(t *testing.T) {
	if !inLimitedChild(t, usualRoom) {
		return
	}
	var callback func() error
	vm, err := script.New(engines[0], script.Config{Timeout: -1,
		Globals: map[string]any{"keep": func(f func() error) { callback = f }}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = vm.Eval(t.Context(), `keep(function() end); t = {}; while true do t[#t + 1] = ("x"):rep(1e3) end`)
	got, next := vm.Eval(t.Context(), `t == nil and keep ~= nil`)
	if !wasStopped(err) || script.AsError(err).Line != 1 || got != true || next != nil {
		t.Errorf("got %v, and then %v, %v", err, got, next)
	}
	if err := callback(); !errors.Is(err, script.ErrClosed) {
		t.Errorf("the callback: got %v", err)
	}
}

func TestOnlyTheGrowingCallIsStopped(t *testing.T) {
	if !inLimitedChild(t, usualRoom) {
		return
	}
	over, end := context.WithCancel(t.Context())
	globals := map[string]any{
		"wait":  func() { <-over.Done() },
		"pause": func() bool { time.Sleep(time.Millisecond); return over.Err() == nil },
	}
	var others sync.WaitGroup
	for name, body := range map[string]string{
		"waits.lua": `for i = 1, 3e6 do end; wait()`, "polls.lua": `while pause() do end`, "short.js": ``,
		"sleeps.js": `do await new Promise(resolve => setTimeout(resolve, 50)); while (pause())`,
	} {
		set := open(t, name, body, globals)
		others.Go(func() {
			for ; over.Err() == nil; time.Sleep(time.Millisecond) {
				if _, err := plugins.Call[struct{}](t.Context(), set, name, "run"); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			}
		})
	}
	time.Sleep(500 * time.Millisecond)
	set := open(t, "grows.lua", `local t = {}; while true do t[#t + 1] = {} end`, nil)
	if _, err := plugins.Call[struct{}](t.Context(), set, "grows.lua", "run"); !wasStopped(err) {
		t.Errorf("got %v", err)
	}
	end()
	others.Wait()
}

func TestAHostMayHoldMostOfItsMemory(t *testing.T) {
	// What is free must take a script longer to fill with garbage than a busy machine takes to collect that.
	if !inLimitedChild(t, 1400<<20) {
		return
	}
	held := make([]byte, 1100<<20)
	percent, limit := debug.SetGCPercent(100), debug.SetMemoryLimit(-1)
	for name, body := range map[string]string{
		"garbage.lua": `for i = 1, 3e6 do local t = {i, i} end`,
		"table.lua":   `local t = {}; for i = 1, 3e4 do t[i] = {i} end; for i = 1, 5e6 do end`,
		"garbage.js":  `for (let i = 0; i < 1e6; i++) ({i})`,
		"buffers.js":  `for (let i = 0; i < 1000; i++) new Uint8Array(1e6)`,
	} {
		if _, err := plugins.Call[struct{}](t.Context(), open(t, name, body, nil), name, "run"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	_, err := plugins.Call[struct{}](t.Context(), open(t, "a.js", `new Uint8Array(2.6e8)`, nil), "a.js", "run")
	if err == nil || script.AsError(err).Code != fault.Limit || errors.Is(err, script.ErrLost) {
		t.Errorf("one value that does not fit: got %v", err)
	}
	if debug.SetGCPercent(percent) != 100 || debug.SetMemoryLimit(-1) != limit {
		t.Error("the collector's settings have changed")
	}
	runtime.KeepAlive(held)
}
