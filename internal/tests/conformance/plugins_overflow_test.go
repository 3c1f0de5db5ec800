package conformance

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// pin is a hook's expression that keeps its VM from ever being idle.
type pin struct {
	name, lua, js string
	background    bool
}

var pins = []pin{
	{"callback", "keep(function() end)", "keep(() => {})", false},
	{"task", "task() and nil", "void task()", true},
	{"slow timer", "", "void setInterval(() => {}, 1e6)", false},
	{"timer that is always running", "", "void setInterval(nap, 0)", false},
	{"timer that is always running in the background", "", "void setInterval(nap, 0)", true},
}

// eachPin gives a test a set with a MaxLive of 2, and a way to add a plugin that is never idle.
func eachPin(t *testing.T, test func(s tenants, vms *census, events chan plugins.Event, hog func(string))) {
	for _, p := range pins {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			eachTenancy(t, func(open func(plugins.Config) tenants) {
				var vms census
				var kept sync.Map
				events := make(chan plugins.Event, 100)
				c := plugins.Config{MaxLive: 2, Script: script.Config{Background: p.background}}
				c.OnChange = func(e plugins.Event) {
					if e.Kind != plugins.Loaded {
						events <- e
					}
				}
				s := open(vms.watch(c, map[string]any{
					"keep": func(f func()) { kept.Store(&f, true) },
					"task": script.Async(func(ctx context.Context) { <-ctx.Done() }),
					"nap":  func() { time.Sleep(30 * time.Millisecond) },
				}))
				if s.pick(p.lua, p.js) == "" {
					return
				}
				s.Parallel()
				test(s, &vms, events, func(name string) {
					s.ok(s.putGetter(name, "born()", s.pick(p.lua, p.js)))
					s.gets(name, nil)
				})
			})
		})
	}
}

func TestVMsThatAreNeverIdleKeepNoCallWaiting(t *testing.T) {
	eachPin(t, func(s tenants, vms *census, events chan plugins.Event, hog func(string)) {
		s.ok(s.putGetter("good", "born()", "1"))
		hog("a")
		hog("b")
		vms.peaked(s.folder, 2)
		var calls sync.WaitGroup
		for range 5 {
			calls.Go(func() { s.gets("good", 1) })
		}
		calls.Wait()
		vms.awaits(s.folder, "a b")
		if vms.peaked(s.folder, 3); len(events) > 0 {
			s.Errorf("got %v", <-events)
		}
	})
}

func TestPastTwiceMaxLiveAVMIsStopped(t *testing.T) {
	eachPin(t, func(s tenants, vms *census, events chan plugins.Event, hog func(string)) {
		s.ok(s.putGetter("good", "born()", "1"))
		for i := range 4 {
			hog(fmt.Sprint("hog", i))
		}
		s.gets("good", 1)
		stopped := <-events
		s.refused(stopped.Err, fault.Limit, "MaxLive", stopped.Plugin)
		if stopped.Kind != plugins.Restarted || !errors.Is(stopped.Err, script.ErrLost) ||
			strings.Contains(vms.String(), stopped.Plugin) || !strings.Contains(vms.String(), "hog3") {
			s.Errorf("got %v, with %v open", stopped, vms)
		}
		s.gets(stopped.Plugin, nil)
		vms.peaked(s.folder, 4)
	})
}

func TestCallsFromAPluginKeepToTwiceMaxLive(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var vms census
		var kept []func()
		var s tenants
		s = open(vms.watch(plugins.Config{MaxLive: 2}, map[string]any{
			"keep": func(f func()) { kept = append(kept, f) },
			"ask":  func(ctx context.Context) int { return len(plugins.Emit[struct{}](ctx, s.Set, "hold")) },
		}))
		s.Parallel()
		for i := range 5 {
			s.ok(s.put(fmt.Sprint("hog", i), "born(); return {hold = function() keep(function() end) end}",
				"born(); exports.hold = () => keep(() => {})"))
		}
		s.ok(s.putGetter("asker", "born()", "ask()"))
		s.gets("asker", 5)
		if vms.peaked(s.folder, 4); len(kept) != 5 {
			s.Errorf("%d calls were made", len(kept))
		}
	})
}

func TestOneTenantsOldVersionsCannotTakeEveryVM(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var vms census
		entered, leave := make(chan struct{}), make(chan struct{})
		s := open(vms.watch(plugins.Config{MaxLive: 5}, map[string]any{
			"hang": func() int { entered <- struct{}{}; <-leave; return 1 },
		}))
		var calls sync.WaitGroup
		for range 4 {
			s.ok(s.putGetter("slow", "born()", "hang()"))
			calls.Go(func() { s.gets("slow", 1) })
			<-entered
		}
		ctx, cancel := context.WithTimeout(s.Context(), 200*time.Millisecond)
		defer cancel()
		if err := s.Put(ctx, "slow", s.upload("error()", "throw 1")); !errors.Is(err, context.DeadlineExceeded) {
			s.Errorf("got %v", err)
		}
		s.ok(s.putGetter("good", "born()", "2"))
		close(leave)
		s.ok(s.putGetter("slow", "born()", "3"))
		calls.Wait()
	})
}

func TestAnEarlierCrowdDoesNotShortenAVMsGrace(t *testing.T) {
	const grace = 500 * time.Millisecond
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var vms census
		finish := make(chan struct{})
		s := open(vms.watch(plugins.Config{MaxLive: 1, Script: script.Config{Background: true}}, map[string]any{
			"task": script.Async(func(ctx context.Context) {
				select {
				case <-finish:
				case <-ctx.Done():
				}
			}),
		}))
		s.Parallel()
		s.ok(s.putGetter("good", "born()", "1"))
		for _, name := range []string{"a", "b"} {
			s.ok(s.putGetter(name, "born()", s.pick("task() and nil", "void task()")))
		}
		s.gets("a", nil)
		s.gets("good", 1)
		vms.awaits(s.folder, "a")
		finish <- struct{}{}
		time.Sleep(grace)

		began := time.Now()
		s.gets("a", nil)
		s.gets("b", nil)
		s.gets("good", 1)
		if age := time.Since(began); age < grace {
			s.Errorf("a task was stopped after %v", age)
		}
	})
}

func TestTimersThatCallAPluginDoNotDeadlockAFullOverflow(t *testing.T) {
	for _, background := range []bool{false, true} {
		eachTenancy(t, func(open func(plugins.Config) tenants) {
			var s tenants
			var armed atomic.Bool
			var arrivals atomic.Int32
			both, answers := make(chan struct{}), make(chan error, 2)
			s = open(plugins.Config{MaxLive: 1, Script: script.Config{Background: background, Globals: map[string]any{
				"armed": armed.Load,
				"ask": func(ctx context.Context) {
					if arrivals.Add(1) == 2 {
						close(both)
					}
					<-both
					_, err := plugins.Call[int](ctx, s.Set, "good", "get")
					answers <- err
				},
			}}})
			if s.pick("", "timers") == "" {
				return
			}
			s.Parallel()
			s.ok(s.putGetter("good", "", "1"))
			for _, name := range []string{"a", "b"} {
				s.ok(s.putGetter(name, "let timer", "void (timer = setInterval(() => armed() && (clearInterval(timer), ask()), 1))"))
			}
			s.gets("a", nil)
			s.gets("b", nil)
			armed.Store(true)
			s.gets("good", 1)
			s.ok(errors.Join(<-answers, <-answers))
		})
	}
}
