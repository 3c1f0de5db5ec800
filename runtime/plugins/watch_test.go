package plugins_test

import (
	"io/fs"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

const (
	interval  = 10 * time.Millisecond
	halfSaved = "return {other = function() end}" // it loads, but lacks the hook
)

func answering(answer string) string { return `return {get = function() return "` + answer + `" end}` }

// edited is a folder with one plugin, whose text can change from one read to the next.
type edited struct {
	sync.Mutex
	texts []string // the last one stays
	delay time.Duration
	// reports counts the failures that Watch has reported.
	reports atomic.Int64
}

func (e *edited) save(texts ...string) {
	e.Lock()
	defer e.Unlock()
	e.texts = texts
}

func (e *edited) current() fstest.MapFS {
	e.Lock()
	defer e.Unlock()
	return fstest.MapFS{"a.lua": {Data: []byte(e.texts[0])}}
}

func (e *edited) Open(name string) (fs.File, error) { return e.current().Open(name) }

func (e *edited) ReadFile(name string) ([]byte, error) {
	data, err := e.current().ReadFile(name)
	e.Lock()
	if len(e.texts) > 1 {
		e.texts = e.texts[1:]
	}
	delay := e.delay
	e.delay = 0
	e.Unlock()
	time.Sleep(delay)
	return data, err
}

// watched runs a test on a fake clock. after waits, and gives the plugin's answer.
func watched(t *testing.T, test func(t *testing.T, folder *edited, after func(time.Duration) string)) {
	synctest.Test(t, func(t *testing.T) {
		folder := &edited{texts: []string{answering("old")}}
		set, err := plugins.Open(t.Context(), folder, plugins.Config{
			Engines: []script.Engine{luavm.Engine()}, Script: script.Config{Timeout: -1},
		})
		if err != nil {
			t.Fatal(err)
		}
		defer func() {
			if err := set.Close(); err != nil {
				t.Error(err)
			}
		}()
		go set.Watch(t.Context(), interval, func(error) { folder.reports.Add(1) })
		test(t, folder, func(wait time.Duration) string {
			time.Sleep(wait)
			synctest.Wait()
			for _, result := range plugins.Emit[string](t.Context(), set, "get") {
				return result.Value
			}
			return "no hook"
		})
	})
}

func TestWatchNeverLoadsWhatItSawOnlyOnce(t *testing.T) {
	for reads := range 8 {
		watched(t, func(t *testing.T, folder *edited, after func(time.Duration) string) {
			var texts []string
			for range reads {
				texts = append(texts, answering("new"))
			}
			folder.save(append(texts, halfSaved, "a broken edit")...)
			if after(time.Minute) == "no hook" {
				t.Errorf("the half-saved file was loaded after %d reads", reads)
			}
		})
	}
}

func TestWatchWaitsAWholeIntervalAfterASlowScan(t *testing.T) {
	watched(t, func(t *testing.T, folder *edited, after func(time.Duration) string) {
		folder.Lock()
		folder.delay = 3 * interval
		folder.Unlock()
		folder.save(halfSaved)
		if got := after(4*interval + interval/2); got != "old" {
			t.Errorf("got %q", got)
		}
	})
}

func TestWatchWaitsLongerForAnEmptiedFileAndReportsLostHooks(t *testing.T) {
	watched(t, func(t *testing.T, folder *edited, after func(time.Duration) string) {
		for _, step := range []struct {
			text    string
			wait    time.Duration
			want    string
			reports int64
		}{
			{"", 50 * interval, "old", 0},
			{answering("new"), 3 * interval, "new", 0},
			{"", 2 * time.Second, "new", 1},
			{"", time.Minute, "new", 1},
			{"local unfinished", 3 * interval, "new", 2},
			{answering("mended"), 3 * interval, "mended", 2},
		} {
			folder.save(step.text)
			if got := after(step.wait); got != step.want {
				t.Errorf("%q after %v: got %q, want %q", step.text, step.wait, got, step.want)
			}
			if got := folder.reports.Load(); got != step.reports {
				t.Errorf("%q after %v: %d reports, want %d", step.text, step.wait, got, step.reports)
			}
		}
	})
}
