package conformance

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// logged is a slog handler's output, a record to each write.
type logged struct {
	sync.Mutex
	records []string
}

func (l *logged) Write(record []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	_, afterTime, _ := strings.Cut(strings.TrimSpace(string(record)), " ")
	l.records = append(l.records, afterTime)
	return len(record), nil
}

func (l *logged) take() []string {
	l.Lock()
	defer l.Unlock()
	records := l.records
	l.records = nil
	return records
}

func (l *logged) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(l, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

func TestPluginLog(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write(
			"a.lua", `local line = ("x"):rep(2^18 - 1)
				local function log(n) for i = 1, n do print(line) end return n end
				return {say = function() print("one") end, log = log, hide = function() pcall(log, 5) end}`,
			"b.js", `const log = n => { for (let i = 0; i < n; i++) console.log("x".repeat(2**18 - 1)); return n }
				module.exports = {log, hide() { try { log(5) } catch {} },
				say() { for (const level of ["debug", "log", "warn", "error"]) console[level]("a\nb") }}`,
		)
		var log logged
		set := f.mustOpen(plugins.Config{Logger: log.logger()})
		emitted(f.Context(), set, "say")
		want := []string{"level=INFO msg=one plugin=a.lua"}
		for _, level := range []string{"DEBUG", "INFO", "WARN", "ERROR"} {
			want = append(want, "level="+level+` msg="a\nb" plugin=b.js`)
		}
		if got := log.take(); !slices.Equal(got, want) {
			f.Errorf("got %q", got)
		}
		f.expect(set, "a.lua!limit b.js!limit", "log", 1e9)
		f.expect(set, "a.lua!limit b.js!limit", "hide")
		f.expect(set, "a.lua=4 b.js=4", "log", 4)
		if count := len(log.take()); count != 3*2*4 {
			f.Errorf("%d records", count)
		}
		f.write("c.js", `for (;;) console.log("x".repeat(1000))`)
		f.refused(set.Reload(f.Context()), fault.Limit, "c.js", "1 MiB")
	})
}

func TestPluginLogJoinsPiecesAndTakesStrayFailures(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write(
			"a.lua", `io.write("a", "b"); io.write("c\n"); io.write("last")`,
			"b/index.js", `setTimeout(() => { throw new Error("late") }, 1)`,
		)
		var log logged
		set := f.mustOpen(plugins.Config{Folders: true, Logger: log.logger(),
			Script: script.Config{Trusted: true, Background: true}})
		var got []string
		eventually(f.T, "the timer's failure was logged",
			func() bool { got = append(got, log.take()...); return len(got) >= 2 })
		f.ok(set.Close())
		slices.Sort(got) // the two load in parallel
		got = append(got, log.take()...)
		if len(got) != 3 || got[1] != "level=INFO msg=abc plugin=a.lua" || got[2] != "level=INFO msg=last plugin=a.lua" ||
			!strings.HasPrefix(got[0], `level=ERROR msg="b/index.js:1`) || !strings.Contains(got[0], "plugin=b") {
			f.Errorf("got %q", got)
		}
	})
}

const (
	luaStorer = `local store = require("sennit.store")
		return {get = store.get, set = store.set, delete = store.delete, add = store.add,
			absent = function() return store.get("none") == nil end, spin = function() while true do end end,
			fill = function() for i = 1, 1e9 do store.set("k" .. i, {}) end end}`
	jsStorer = `const store = require("sennit/store")
		module.exports = {get: store.get, set: store.set, delete: store.delete, add: store.add,
			absent: () => store.get("none") === null, spin() { for (;;); },
			fill() { for (let i = 1; ; i++) store.set("k" + i, []) }}`
)

func TestPluginStore(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a.lua", luaStorer, "b/index.js", jsStorer)
		set := f.mustOpen(plugins.Config{Folders: true, StoreBytes: 2000})
		const done = "a.lua=<nil> b=<nil>"
		f.expect(set, "a.lua=true b=true", "absent")
		f.expect(set, done, "set", "data", map[string]any{"a_b": []any{1, "x", false}})
		f.expect(set, "a.lua=2 b=2", "add", "n", 2)
		f.expect(set, "a.lua!argument b!argument", "add", "data", 1)
		f.expect(set, "a.lua!argument b!argument", "set", "f", func() {})
		f.expect(set, "a.lua!limit b!limit", "set", "data", strings.Repeat("x", 2000))

		_, err := plugins.Call[any](f.Context(), set, "a.lua", "fill")
		f.refused(err, fault.Limit, "StoreBytes")
		f.expect(set, "a.lua!limit b=1", "add", "another key", 1)
		f.expect(set, done, "delete", "k1")
		f.expect(set, done, "delete", "k2")
		f.expect(set, "a.lua=1 b=2", "add", "another key", 1)

		for _, name := range set.Names() {
			ctx, cancel := context.WithTimeout(f.Context(), 30*time.Millisecond)
			_, err = plugins.Call[any](ctx, set, name, "spin")
			cancel()
			f.refused(err, fault.Limit, name)
		}
		f.write("a.lua", luaStorer+" ", "b/index.js", jsStorer+" ")
		f.ok(set.Reload(f.Context()))
		f.expect(set, "a.lua=map[a_b:[1 x false]] b=map[a_b:[1 x false]]", "get", "data")

		f.ok(os.Remove(filepath.Join(f.path, "a.lua")))
		f.ok(set.Reload(f.Context()))
		f.write("a.lua", luaStorer)
		f.ok(set.Reload(f.Context()))
		f.expect(set, "a.lua=<nil> b=2", "get", "n")

		_, err = f.openWith(plugins.Config{})
		f.refused(err, script.Runtime, "sennit.store")
	})
}

func TestPluginStoreCountsEveryCallThroughReloads(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a/init.lua", luaStorer, "b/index.js", jsStorer)
		set := f.mustOpen(plugins.Config{Folders: true, StoreBytes: 100, PoolSize: 3})
		var callers sync.WaitGroup
		reloading, stop := context.WithCancel(f.Context())
		calls := make([]int, 4)
		for caller := range calls {
			callers.Go(func() {
				for ; reloading.Err() == nil; calls[caller]++ {
					for result := range plugins.Each[int](f.Context(), set, "add", "n", 1) {
						if result.Err != nil {
							f.Error(result.Err)
						}
					}
				}
			})
		}
		for version := range 5 {
			padding := strings.Repeat(" ", version+1)
			f.write("a/init.lua", luaStorer+padding, "b/index.js", jsStorer+padding)
			if err := set.Reload(f.Context()); err != nil {
				f.Error(err)
			}
		}
		stop()
		callers.Wait()
		f.expect(set, fmt.Sprintf("a=%v b=%[1]v", float64(calls[0]+calls[1]+calls[2]+calls[3])), "get", "n")
	})
}

func TestPluginThatLoopsInTheBackgroundRestartsOnce(t *testing.T) {
	eachHosting(t, func(f folder) {
		f.write("a/index.js", `let n = 0; exports.count = () => ++n; exports.arm = () => { setTimeout(() => { for (;;); }, 1) }`)
		var events changes
		failures := make(chan error, 10)
		set := f.mustOpen(plugins.Config{Folders: true, OnChange: events.add, Script: script.Config{
			Background: true, Timeout: 300 * time.Millisecond, OnError: func(err error) { failures <- err },
		}})
		f.expect(set, "a=1", "count")
		f.expect(set, "a=<nil>", "arm")
		f.refused(<-failures, fault.Limit, "a/index.js")
		f.expect(set, "a=1", "count")
		f.ok(set.Close())
		events.expect(f, "loaded a, restarted a")
	})
}
