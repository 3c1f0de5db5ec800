package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// census knows which VMs are open. A plugin joins it by calling born as it loads.
type census struct {
	mutex     sync.Mutex
	lifetimes []context.Context
	peak      int
}

// watch adds born and the store to a configuration.
func (c *census) watch(config plugins.Config, globals map[string]any) plugins.Config {
	config.StoreBytes, config.Script.ModuleGlobals = 1000, true
	config.Script.Globals = map[string]any{"born": func(ctx context.Context) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.lifetimes = append(c.lifetimes, script.Lifetime(ctx))
		c.peak = max(c.peak, len(c.prune()))
	}}
	maps.Copy(config.Script.Globals, globals)
	return config
}

func (c *census) prune() []context.Context {
	c.lifetimes = slices.DeleteFunc(c.lifetimes, func(lifetime context.Context) bool { return lifetime.Err() != nil })
	return c.lifetimes
}

// String names the plugins of the open VMs, in the order in which those started.
func (c *census) String() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var names []string
	for _, lifetime := range c.prune() {
		info, _ := plugins.From(lifetime)
		names = append(names, info.Name)
	}
	return strings.Join(names, " ")
}

func (c *census) awaits(f folder, want string) {
	f.Helper()
	eventually(f.T, "the open VMs were "+want, func() bool { return c.String() == want })
}

func (c *census) peaked(f folder, most int) {
	f.Helper()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.peak > most {
		f.Errorf("%d VMs were open at once, want at most %d", c.peak, most)
	}
}

func TestAnIdleVMIsClosedAndStartsAgain(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var vms census
		var events changes
		var broken atomic.Bool
		s := open(vms.watch(plugins.Config{IdleAfter: 20 * time.Millisecond, OnChange: events.add}, map[string]any{
			"check": func() error { return map[bool]error{true: errStorageDown}[broken.Load()] },
		}))
		s.ok(s.putGetter("a", `born(); store.add("starts", 1); check()`, `store.get("starts")`))
		vms.awaits(s.folder, "")
		broken.Store(true)
		s.expect(s.Set, "a!host", "get")
		broken.Store(false)
		s.expect(s.Set, "", "other")
		s.expect(s.Set, "a=2", "get")
		vms.awaits(s.folder, "")
		s.shows("a", `store.get("starts")`, "3")
		s.ok(s.Close())
		events.expect(s.folder, "loaded a")
	})
}

func TestAVMWithWorkOrCallbacksIsNotIdle(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var vms census
		var kept atomic.Pointer[func() (int, error)]
		finish := make(chan struct{})
		s := open(vms.watch(plugins.Config{IdleAfter: 5 * time.Millisecond, Script: script.Config{Background: true}},
			map[string]any{
				"keep": func(f func() (int, error)) { kept.Store(&f) },
				"task": script.Async(func() { <-finish }),
			}))
		s.ok(s.putGetter("callback", s.pick("born(); keep(function() return 7 end)", "born(); keep(() => 7)"), "1"))
		s.ok(s.putGetter("task", "born(); task()", "1"))
		timer := s.pick("", " timer")
		if timer != "" {
			s.ok(s.putGetter("timer", "born(); const t = setTimeout(() => {}, 1e6)", "clearTimeout(t)"))
		}
		s.ok(s.putGetter("plain", "born()", "1"))
		vms.awaits(s.folder, "callback task"+timer)
		time.Sleep(20 * time.Millisecond)
		vms.awaits(s.folder, "callback task"+timer)
		if got, err := (*kept.Load())(); got != 7 || err != nil {
			s.Errorf("got %v, %v", got, err)
		}
		kept.Store(nil)
		close(finish)
		if timer != "" {
			s.gets("timer", nil)
		}
		vms.awaits(s.folder, "")
	})
}

func TestTheVMIdleLongestMakesRoom(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var vms census
		s := open(vms.watch(plugins.Config{MaxLive: 2}, nil))
		for _, name := range []string{"a", "b", "c"} {
			s.ok(s.putGetter(name, "born()", `store.add("n", 1)`))
		}
		for _, step := range []struct {
			plugin, live string
			count        int
		}{{"b", "b c", 1}, {"a", "b a", 1}, {"b", "b a", 2}, {"c", "b c", 1}, {"a", "c a", 2}} {
			s.gets(step.plugin, step.count)
			vms.awaits(s.folder, step.live)
		}
		vms.peaked(s.folder, 2)
	})
}

func TestMaxLiveHoldsWhileAFolderLoads(t *testing.T) {
	eachHosting(t, func(f folder) {
		for i := range 4 {
			f.write(fmt.Sprint(i, ".lua"), "born(); nap(); return {get = function() return 1 end}",
				fmt.Sprint(i, ".js"), "born(); nap(); exports.get = () => 1")
		}
		var vms census
		set := f.mustOpen(vms.watch(plugins.Config{MaxLive: 2}, map[string]any{
			"nap": func() { time.Sleep(25 * time.Millisecond) },
		}))
		if got := emitted(f.Context(), set, "get"); strings.Count(got, "=1") != 8 {
			f.Errorf("got %s", got)
		}
		vms.peaked(f, 2)
	})
}

func TestACallWaitsForRoom(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var vms census
		gate := make(chan int)
		s := open(vms.watch(plugins.Config{MaxLive: 1, PoolSize: 2}, map[string]any{
			"hold": func() int { <-gate; return <-gate },
			"use":  func(func()) int { return 3 },
			"task": script.Async(func(ctx context.Context) { <-ctx.Done() }),
		}))
		s.ok(errors.Join(s.putGetter("b", "born()", "2"), s.putGetter("a", "born()", "hold()")))
		var calls sync.WaitGroup
		calls.Go(func() { s.gets("a", 1) })
		gate <- 0
		calls.Go(func() { s.gets("b", 2) })
		calls.Go(func() { s.shows("a", "1", "1") })
		ctx, cancel := context.WithTimeout(s.Context(), 30*time.Millisecond)
		defer cancel()
		_, err := plugins.Call[int](ctx, s.Set, "b", "get")
		s.refused(err, fault.Limit, "MaxLive")
		gate <- 1
		calls.Wait()

		// None of these may keep the only seat for good.
		for _, leftover := range []string{
			s.pick("use(function() end)", "use(() => {})"), s.pick("task()", "void task()"),
			s.pick("", `void setTimeout(() => store.add("fired", 1), 30)`),
		} {
			s.ok(s.putGetter("c", "born()", s.pick("1, ", "(")+cmp.Or(leftover, "0")+s.pick("", ", 1)")))
			_, err := plugins.Call[struct{}](s.Context(), s.Set, "c", "get")
			s.ok(err)
			s.gets("b", 2)
		}
		s.shows("c", `store.add("fired", 0)`, s.pick("0", "1"))
		vms.peaked(s.folder, 1)
	})
}

func TestCallsShareTheVMThatTheirPoolHas(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var kept func()
		s := open(plugins.Config{MaxLive: 1, PoolSize: 3, Script: script.Config{Globals: map[string]any{
			"keep": func(f func()) { kept = f },
			"nap":  func() int { time.Sleep(time.Millisecond); return 1 },
		}}})
		s.ok(s.putGetter("a", s.pick("keep(function() end)", "keep(() => {})"), "nap()"))
		var calls sync.WaitGroup
		for range 20 {
			calls.Go(func() { s.gets("a", 1) })
		}
		calls.Wait()
		kept()
	})
}

func TestPluginsThatCallEachOtherDoNotDeadlock(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var vms census
		var s tenants
		s = open(vms.watch(plugins.Config{MaxLive: 1}, map[string]any{
			"ask":   func(ctx context.Context, name string) (int, error) { return plugins.Call[int](ctx, s.Set, name, "get") },
			"blind": func(name string) (int, error) { return plugins.Call[int](s.Context(), s.Set, name, "get") },
		}))
		s.Parallel()
		s.ok(errors.Join(s.putGetter("a", "born()", `ask("b") + 1`), s.putGetter("b", "born()", `ask("c") + 1`),
			s.putGetter("c", "born()", "1"), s.putGetter("d", "born()", `blind("c") + 1`)))
		s.gets("a", 3)
		vms.awaits(s.folder, "a")
		s.gets("d", 2)
		vms.awaits(s.folder, "d")

		// A call from outside is now often ahead of a script's, in the pool of a plugin that has no VM.
		var calls sync.WaitGroup
		for range 3 {
			for name, want := range map[string]int{"a": 3, "b": 2, "c": 1} {
				calls.Go(func() { s.gets(name, want) })
			}
		}
		calls.Wait()
		vms.peaked(s.folder, 3)
	})
}

func TestNegativeLimitsOfASetAreRefused(t *testing.T) {
	for name, c := range map[string]plugins.Config{
		"IdleAfter": {IdleAfter: -1}, "MaxLive": {MaxLive: -1}, "StoreBytes": {StoreBytes: -1, Store: newStorage()},
	} {
		c.Engines = engines
		_, err := plugins.Open(t.Context(), nil, c)
		folder{T: t}.refused(err, fault.Argument, name)
	}
}

func TestNoCallOfAGoodTenantIsLost(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		const maxLive, tenantCount = 4, 6
		var vms census
		kept := newStorage()
		s := open(vms.watch(plugins.Config{MaxLive: maxLive, IdleAfter: 5 * time.Millisecond, PoolSize: 2, Store: kept}, nil))
		upload := func(i int) error { return s.putGetter(fmt.Sprint("good", i), "born()", `store.add("calls", 1)`) }
		for i := range tenantCount {
			s.ok(upload(i))
		}
		spin := s.pick("while true do end", "for (;;);")
		s.ok(s.put("runaway", "born(); return {spin = function() "+spin+" end}", "born(); exports.spin = () => { "+spin+" }"))

		var load sync.WaitGroup
		until := time.Now().Add(400 * time.Millisecond)
		repeat := func(step func(round int)) {
			load.Go(func() {
				for round := 0; round < 3 || time.Now().Before(until); round++ {
					step(round)
				}
			})
		}
		briefly := func(work func(context.Context) error) {
			ctx, cancel := context.WithTimeout(s.Context(), 40*time.Millisecond)
			defer cancel()
			if work(ctx) == nil {
				s.Error("a runaway has ended by itself")
			}
		}
		var calls [tenantCount]atomic.Int64
		for caller := range 5 {
			repeat(func(round int) {
				i := (caller + round/3) % tenantCount
				if _, err := plugins.Call[int](s.Context(), s.Set, fmt.Sprint("good", i), "get"); err != nil {
					s.Error(err)
				}
				calls[i].Add(1)
			})
		}
		repeat(func(int) {
			for _, result := range plugins.Emit[int](s.Context(), s.Set, "get") {
				if result.Err != nil {
					s.Error(result.Err)
				}
			}
			for i := range calls {
				calls[i].Add(1)
			}
		})
		repeat(func(round int) {
			if err := errors.Join(upload(round%tenantCount), s.put("guest", "born()", "born()"), s.Remove("guest")); err != nil {
				s.Error(err)
			}
		})
		repeat(func(round int) {
			source := `born(); store.set("calls", -1); ` + spin
			briefly(func(ctx context.Context) error {
				return s.Put(ctx, fmt.Sprint("good", round%tenantCount), s.upload(source, source))
			})
		})
		repeat(func(int) {
			briefly(func(ctx context.Context) error {
				_, err := plugins.Call[int](ctx, s.Set, "runaway", "spin")
				return err
			})
		})
		load.Wait()
		want := map[string]string{}
		for i := range calls {
			want[fmt.Sprint("good", i, "/calls")] = fmt.Sprint(calls[i].Load())
		}
		kept.holds(s, want)
		vms.peaked(s.folder, maxLive)
		vms.awaits(s.folder, "")
	})
}
