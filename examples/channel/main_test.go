package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var entries = map[string]string{"acme": "acme/init.lua", "globex": "globex/index.js", "initech": "initech/index.ts"}

// running is a service on a copy of the plugins, with a clock that the test moves.
type running struct {
	*testing.T
	ctx      context.Context
	dir, url string
	minute   atomic.Int64
	mutex    sync.Mutex
	logged   strings.Builder
}

type finder = func(ctx context.Context, tenant, name string) (person, error)

func findAtOnce(_ context.Context, tenant, name string) (person, error) {
	return person{Name: name, Email: name + "@" + tenant}, nil
}

func start(t *testing.T, find finder, tenants map[string]tenant) *running {
	ctx, stop := context.WithTimeout(context.Background(), 2*time.Minute)
	r := &running{T: t, ctx: ctx, dir: t.TempDir()}
	r.must(os.CopyFS(r.dir, os.DirFS("plugins")))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	r.url = "http://" + listener.Addr().String() + "/"
	now := func() time.Time { return time.Unix(60*(1+r.minute.Load()), 0) }
	s := &service{tenants: tenants, find: find, now: now, log: slog.New(slog.NewTextHandler(r, nil))}
	done := make(chan error)
	go func() { done <- s.run(ctx, listener, r.dir) }()
	t.Cleanup(func() {
		http.DefaultClient.CloseIdleConnections()
		stop()
		r.must(<-done)
	})
	r.await("msg=loaded plugin=initech", 1)
	return r
}

func limitedTo(perMinute int) map[string]tenant {
	limited := map[string]tenant{}
	for name, tenant := range tenants {
		tenant.settings.PerMinute = perMinute
		limited[name] = tenant
	}
	return limited
}

func (r *running) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatalf("%v\n%s", err, r.log())
	}
}

func (r *running) Write(line []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.logged.Write(line)
}

func (r *running) log() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.logged.String()
}

func (r *running) await(text string, times int) {
	r.Helper()
	for strings.Count(r.log(), text) < times {
		r.must(r.ctx.Err())
		time.Sleep(5 * time.Millisecond)
	}
}

// post gives the status and the body, or the error.
func (r *running) post(ctx context.Context, path, text string) string {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, r.url+path, strings.NewReader(text))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(response.StatusCode, " ", string(body))
}

func (r *running) expect(path, text, want string) {
	r.Helper()
	if got := r.post(r.ctx, path, text); !strings.HasPrefix(got, want) {
		r.Errorf("%s %q: got %s, want %s", path, text, got, want)
	}
}

// edit saves a tenant's plugin in one step, with a line put before the original, and waits for the event.
func (r *running) edit(tenant, line, event string) {
	r.Helper()
	source, err := os.ReadFile(filepath.Join("plugins", entries[tenant]))
	r.must(err)
	event = "msg=" + event + " plugin=" + tenant
	before, saved := strings.Count(r.log(), event), filepath.Join(r.dir, ".saved")
	r.must(os.WriteFile(saved, append([]byte(line+"\n"), source...), 0o600))
	r.must(os.Rename(saved, filepath.Join(r.dir, entries[tenant])))
	r.await(event, before+1)
}

func TestEachTenantHasItsOwnSettingsAndGrants(t *testing.T) {
	r := start(t, findPerson, tenants)
	for tenant, name := range map[string]string{"acme": "ada", "globex": "edsger", "initech": "alan"} {
		r.expect(tenant+"?to=ada&to=edsger&to=alan", " hello ", fmt.Sprintf(`200 {"tenant":%q,"text":"hello",`+
			`"to":["%s@%[1]s.example"],"labels":["acme-ok","globex-ok","initech-ok"]`, tenant, name))
	}
	r.expect("nobody", "hello", "404")
	r.expect("acme", "\xff", "400")

	r.edit("globex", `require("sennit/files").read("index.js");`, "failed")
	r.edit("acme", `require("sennit.files").read("../globex/index.js")`, "failed")
	r.edit("acme", `require("sennit.files").read("init.lua")`, "reloaded")
	r.expect("globex", "the last good version stays", "200")
}

func TestTheChainStopsAtARefusal(t *testing.T) {
	r := start(t, findAtOnce, tenants)
	r.expect("initech", "win the Lottery", "422")
	r.expect("acme", " ", "422")
	r.expect("globex", "hello", "200")
	for line, want := range map[string]int{
		`level=INFO msg="refused a message from initech" plugin=acme`: 1,
		`level=WARN msg="refused a message from acme" plugin=globex`:  1,
		`msg="saw a message from globex" plugin=initech`:              1,
		`msg="saw a message`: 1,
	} {
		if got := strings.Count(r.log(), line); got != want {
			t.Errorf("%s is logged %d times, want %d:\n%s", line, got, want, r.log())
		}
	}
}

func TestLookupsOverlap(t *testing.T) {
	const count = 8
	for tenant := range entries {
		// No lookup ends until all have started, so a plugin that took them in turn would time out.
		var started atomic.Int64
		all := make(chan struct{})
		r := start(t, func(ctx context.Context, tenant, name string) (person, error) {
			if started.Add(1) == count {
				close(all)
			}
			select {
			case <-all:
				return findAtOnce(ctx, tenant, name)
			case <-ctx.Done():
				return person{}, ctx.Err()
			}
		}, tenants)
		r.expect(tenant+"?"+strings.Repeat("to=a&", count), "hello", "200")
		if started.Load() != count {
			t.Errorf("%s started %d lookups, want %d", tenant, started.Load(), count)
		}
	}
}

func TestTheRateLimitSurvivesReloadsAndHangUps(t *testing.T) {
	hangUps := make(chan context.CancelFunc, 1)
	r := start(t, func(ctx context.Context, _, _ string) (person, error) {
		(<-hangUps)()
		<-ctx.Done()
		return person{}, ctx.Err()
	}, limitedTo(3))
	for tenant := range entries {
		r.expect(tenant, "first", "200")
		r.edit(tenant, "", "reloaded")

		ctx, hangUp := context.WithCancel(r.ctx)
		hangUps <- hangUp
		r.post(ctx, tenant+"?to=slow", "second")
		r.await(`msg="cannot post" tenant=`+tenant, 1)

		r.expect(tenant, "third", "200")
		r.expect(tenant, "fourth", "429")
	}
	r.minute.Add(1)
	for tenant := range entries {
		r.expect(tenant, "in the next minute", "200")
	}
}

func TestNoCallIsLostToReloadsUnderLoad(t *testing.T) {
	const limit = 1 << 30
	r := start(t, findAtOnce, limitedTo(limit))
	var clients sync.WaitGroup
	var finished atomic.Bool
	finish := func() {
		finished.Store(true)
		clients.Wait()
	}
	defer finish()
	sent := map[string]*atomic.Int64{}
	for tenant := range entries {
		count := new(atomic.Int64)
		sent[tenant] = count
		for range 2 {
			clients.Go(func() {
				for !finished.Load() && !t.Failed() {
					text := fmt.Sprint("message ", count.Add(1))
					r.expect(tenant+"?to=a&to=b", text, fmt.Sprintf(`200 {"tenant":%q,"text":%q,`+
						`"to":["a@%[1]s","b@%[1]s"],"labels":["acme-ok","globex-ok","initech-ok"]`, tenant, text))
				}
			})
		}
	}
	for round := range 4 {
		for tenant := range entries {
			r.edit(tenant, strings.Repeat(" ", round), "reloaded")
		}
	}
	finish()

	// Each store has counted every request once, whichever version of the plugin took it.
	r.edit("acme", `print("counted", require("sennit.store").get("sent"))`, "reloaded")
	r.edit("globex", `console.log("counted\t" + require("sennit/store").get("sent"));`, "reloaded")
	r.edit("initech", `console.log("counted\t" + require("sennit/store").get("sent"));`, "reloaded")
	for tenant, count := range sent {
		if want := fmt.Sprintf(`msg="counted\t%d" plugin=%s`, count.Load(), tenant); !strings.Contains(r.log(), want) {
			t.Errorf("the log lacks %s", want)
		}
	}
}
