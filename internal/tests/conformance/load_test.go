package conformance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

const (
	loadedLua = `local files, store = require("sennit.files"), require("sennit.store")
subscribe(function(slow) files.lines("table.csv"):close(); if slow then wait() end; double(1):wait() end)
return {work = function(n)
	local a, b, rows = double(n), double(n), 0
	for _ in files.rows("table.csv") do rows = rows + 1 end
	files.summarize("table.csv")
	store.add("calls", 1)
	return a:wait() + b:wait() + rows
end, calls = function() return store.get("calls") end}`

	loadedJS = `const files = require("sennit/files"), store = require("sennit/store")
subscribe(slow => { files.lines("table.csv").close(); if (slow) wait(); setTimeout(() => {}, 1) })
exports.work = async n => {
	const both = Promise.all([double(n), double(n)]), rows = [...files.rows("table.csv")].length
	setTimeout(async () => { await double(1).catch(() => {}) }, 2)
	await new Promise(resolve => setTimeout(resolve, 1))
	files.summarize("table.csv")
	store.add("calls", 1)
	const [a, b] = await both
	return a + b + rows
}
exports.calls = () => store.get("calls")`
)

// TestCallsCallbacksTasksTimersAndReloadsAtOnce is meant for the race detector, and checks every answer too.
func TestCallsCallbacksTasksTimersAndReloadsAtOnce(t *testing.T) {
	const callers, callsEach = 4, 15
	for _, background := range []bool{false, true} {
		eachHosting(t, func(f folder) {
			data := f.TempDir()
			f.ok(os.WriteFile(filepath.Join(data, "table.csv"), []byte("a,b\n1,2\n3,4\n5,6\n"), 0o644))
			f.write("a.lua", loadedLua, "b.js", loadedJS)
			var mutex sync.Mutex
			var handlers []func(context.Context, bool) error
			set := f.mustOpen(plugins.Config{PoolSize: 2, StoreBytes: 1 << 10, Script: script.Config{
				Background: background, Modules: std.Modules(std.ReadFrom(os.DirFS(data))), OnError: func(error) {},
				Globals: map[string]any{
					"double": script.Async(func(n int) int { return 2 * n }),
					"wait":   func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
					"subscribe": func(handler func(context.Context, bool) error) {
						mutex.Lock()
						defer mutex.Unlock()
						handlers = append(handlers, handler)
					},
				},
			}})
			var finished atomic.Bool
			var calls, others sync.WaitGroup
			for range callers {
				calls.Go(func() {
					for n := range callsEach {
						for _, result := range plugins.Emit[int](f.Context(), set, "work", n) {
							if result.Value != 4*n+3 || result.Err != nil {
								f.Errorf("%s: got %d for %d, %v", result.Plugin, result.Value, n, result.Err)
							}
						}
					}
				})
			}
			for _, slow := range []bool{false, true} {
				others.Go(func() {
					for i := 0; !finished.Load(); i++ {
						mutex.Lock()
						handler := handlers[len(handlers)-1-i%min(len(handlers), 4)]
						mutex.Unlock()
						timeout := time.Minute
						if slow {
							timeout = 5 * time.Millisecond
						}
						event, cancel := context.WithTimeout(f.Context(), timeout)
						// Its VM may have been reloaded, and inside a slow callback it stops at the earlier deadline.
						err := handler(event, slow)
						if err != nil && !errors.Is(err, script.ErrClosed) && !errors.Is(err, context.DeadlineExceeded) {
							f.Errorf("a callback: %v", err)
						}
						cancel()
						time.Sleep(time.Millisecond)
					}
				})
			}
			others.Go(func() {
				for i := 0; !finished.Load(); i++ {
					f.write("a.lua", fmt.Sprint(loadedLua, " --", i), "b.js", fmt.Sprint(loadedJS, " //", i))
					f.ok(set.Reload(f.Context()))
					time.Sleep(time.Duration(10<<min(i, 8)) * time.Millisecond)
				}
			})
			calls.Wait()
			finished.Store(true)
			others.Wait()
			for _, result := range plugins.Emit[int](f.Context(), set, "calls") {
				if result.Value != callers*callsEach || result.Err != nil {
					f.Errorf("%s has counted %d calls, %v", result.Plugin, result.Value, result.Err)
				}
			}
		})
	}
}
