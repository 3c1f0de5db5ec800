package conformance

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// gateway is a set of tenants, each with its own variant of a script of 3 KB, and with one key in its store.
type gateway struct {
	*plugins.Set
	tb            testing.TB
	entry, source string
}

func openGateway(tb testing.TB, engine script.Engine, c plugins.Config) gateway {
	entry := both("init.lua", "index.js")[engine.Name()]
	source, err := os.ReadFile("testdata/tenant/" + entry)
	if err != nil {
		tb.Fatal(err)
	}
	c.Engines, c.StoreBytes, c.Script.Modules = []script.Engine{engine}, 1<<16, std.Modules()
	c.Logger = slog.New(slog.NewTextHandler(io.Discard, nil))
	c.Configure = func(info plugins.Info, c *script.Config) error { c.Globals["tenant"] = info.Name; return nil }
	set, err := plugins.Open(tb.Context(), nil, c)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = set.Close() })
	return gateway{set, tb, entry, string(source)}
}

// add uploads the tenants in a range of numbers, and calls each once.
func (g gateway) add(from, to int) {
	for i := from; i < to; i++ {
		name := fmt.Sprint("tenant", i)
		if err := g.Put(g.tb.Context(), name, filesOf(g.entry, strings.ReplaceAll(g.source, "acme", name))); err != nil {
			g.tb.Fatal(err)
		}
		g.call(name)
	}
}

func (g gateway) call(name string) {
	type request struct{ Method, Path, Token string }
	status, err := plugins.Call[int](g.tb.Context(), g.Set, name, "on_request", request{"GET", "/orders/17", "reader"})
	if status != 200 || err != nil {
		g.tb.Fatalf("got %d, %v", status, err)
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	for range 3 { // a cleanup frees more for the next collection
		runtime.GC()
	}
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc + stats.StackInuse)
}

// idleBytes gives what the host holds for each tenant whose VM is closed.
func idleBytes(tb testing.TB, engine script.Engine, count, live int) int {
	g := openGateway(tb, engine, plugins.Config{MaxLive: live})
	g.add(0, live)
	before := liveHeap()
	g.add(live, count)
	defer func() { _ = g.Close() }()
	return (liveHeap() - before) / (count - live)
}

func TestAnIdleTenantTakesUnder20KB(t *testing.T) {
	for _, engine := range engines {
		if size := idleBytes(t, engine, 200, 2); size > 20_000 {
			t.Errorf("%s: an idle tenant takes %d bytes", engine.Name(), size)
		}
	}
}

func eachHostedEngine(b *testing.B, measure func(b *testing.B, engine script.Engine, inWorker bool)) {
	for _, hosting := range []string{"in-process", "worker"} {
		for _, engine := range hostings[hosting] {
			b.Run(hosting+"/"+engine.Name(), func(b *testing.B) { measure(b, engine, hosting == "worker") })
		}
	}
}

func BenchmarkIdleTenant(b *testing.B) {
	eachHostedEngine(b, func(b *testing.B, engine script.Engine, inWorker bool) {
		count, live := 10_000, 100
		if inWorker { // each upload starts a process
			count, live = 1000, 10
		}
		for b.Loop() {
			b.ReportMetric(float64(idleBytes(b, engine, count, live)), "B/tenant")
		}
	})
}

// Each call closes the other tenant's VM, and compiles and starts its own.
func BenchmarkFirstCallAfterIdling(b *testing.B) {
	eachHostedEngine(b, func(b *testing.B, engine script.Engine, _ bool) {
		g := openGateway(b, engine, plugins.Config{MaxLive: 1})
		g.add(0, 2)
		names := g.Names()
		for i := 0; b.Loop(); i++ {
			g.call(names[i%2])
		}
	})
}

// The time of a Put, and of a call, must not grow with the set.
func BenchmarkAmongTenants(b *testing.B) {
	files := filesOf("init.lua", `return {get = function() end}`)
	for _, c := range []struct{ count, maxLive int }{{100, 0}, {100, 100}, {10_000, 100}} {
		set, err := plugins.Open(b.Context(), nil, plugins.Config{Engines: engines, MaxLive: c.maxLive})
		for i := range c.count {
			err = errors.Join(err, set.Put(b.Context(), fmt.Sprint(i), files))
		}
		title := fmt.Sprintf("%d/MaxLive=%d/", c.count, c.maxLive)
		b.Run(title+"Put", func(b *testing.B) {
			for i := 0; b.Loop() && err == nil; i++ {
				err = set.Put(b.Context(), fmt.Sprint(i%c.count), files)
			}
		})
		b.Run(title+"Call", func(b *testing.B) {
			for b.Loop() && err == nil {
				_, err = plugins.Call[struct{}](b.Context(), set, "7", "get")
			}
		})
		if err := errors.Join(err, set.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
