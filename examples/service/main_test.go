package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/sennit/sennit/runtime/worker"
)

func TestMain(m *testing.M) {
	worker.Main(workerSetup)
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const tea = `{"customer":"ada","item":"tea","quantity":2}`

// running is the service, with both sample tenants.
type running struct {
	*testing.T
	path, upstream, url string
	stop                func()
}

func start(t *testing.T) *running {
	prices := startPriceList()
	t.Cleanup(prices.Close)
	return startWith(t, prices)
}

func startWith(t *testing.T, upstream *httptest.Server) *running {
	r := &running{T: t, path: filepath.Join(t.TempDir(), "odd ?#%.db"), upstream: upstream.Listener.Addr().String()}
	r.serve()
	for _, path := range []string{"tenants/acme/init.lua", "tenants/globex/index.js"} {
		r.expect("PUT", path, string(must(os.ReadFile(path))), "200")
	}
	return r
}

// serve starts a service that shares only the database's file with the last.
func (r *running) serve() {
	s := &service{upstream: r.upstream, log: slog.New(slog.NewTextHandler(r.Output(), nil))}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r.url = "http://" + listener.Addr().String() + "/"
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() {
		err := s.run(ctx, listener, r.path)
		_ = listener.Close() // After a failure to start, requests would wait for ever.
		done <- err
	}()
	r.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			r.Error(err)
		}
	})
	r.Cleanup(r.stop)
}

// A spare connection that has sent nothing would delay a shutdown by five seconds.
var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// send gives the status and the body, or the error.
func (r *running) send(method, path, body string) string {
	response, err := client.Do(must(http.NewRequest(method, r.url+path, strings.NewReader(body))))
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	return fmt.Sprint(response.StatusCode, " ", string(must(io.ReadAll(response.Body))))
}

func (r *running) expect(method, path, body, status string, patterns ...string) {
	r.Helper()
	got := r.send(method, path, body)
	ok := strings.HasPrefix(got, status+" ")
	for _, pattern := range patterns {
		ok = ok && regexp.MustCompile(pattern).MatchString(got)
	}
	if !ok {
		r.Errorf("%s %s %.80q: got %s, want %s %q", method, path, body, got, status, patterns)
	}
}

func (r *running) expectReceipt(tenant string, number, cents int) {
	r.Helper()
	r.expect("POST", "tenants/"+tenant+"/orders", tea, "200", fmt.Sprintf(`{"number":%d,"cents":%d}`, number, cents))
}

func (r *running) usage() (all map[string]usage) {
	must(0, json.Unmarshal([]byte(strings.TrimPrefix(r.send("GET", "usage", ""), "200 ")), &all))
	return all
}

func TestARestartKeepsScriptsStoresAndUsage(t *testing.T) {
	r := start(t)
	r.expectReceipt("acme", 1, 500)
	r.expectReceipt("globex", 1, 599)
	const more = 20
	var clients sync.WaitGroup
	for range more {
		clients.Go(func() { r.expect("POST", "tenants/acme/orders", tea, "200") })
		clients.Go(func() { r.expect("POST", "tenants/globex/orders", tea, "200") })
	}
	clients.Wait()
	r.expect("PUT", "tenants/acme/init.lua", `require("sennit.store").set("orders", 0) error("broken")`, "422")
	r.expect("PUT", "tenants/globex/index.js", `require("sennit/store").set("orders", 0); throw "broken"`, "422")
	r.expect("PUT", "tenants/initech/init.lua", `return {on_order = function() return {cents = 1} end}`, "200")
	r.expect("PUT", "tenants/initech/index.js", `exports.onOrder = () => ({cents: 2})`, "200")
	before := r.usage()
	for _, tenant := range []string{"acme", "globex"} {
		if used := before[tenant]; used.Calls != 1+more || used.CPUSeconds <= 0 {
			t.Errorf("%s has used %+v", tenant, used)
		}
	}
	r.stop()

	// A saved script that no longer loads fails alone.
	db := must(openDatabase(r.path))
	must(0, errors.Join(db.save(t.Context(), upload{"aged", "init.lua", []byte("error()")}), db.Close()))
	before["aged"] = usage{}
	r.serve()
	if after := r.usage(); !reflect.DeepEqual(after, before) {
		t.Errorf("the usage was %v, and is %v", before, after)
	}
	r.expectReceipt("acme", 2+more, 450)
	r.expectReceipt("globex", 2+more, 500)
	r.expectReceipt("initech", 0, 2)
	r.expect("POST", "tenants/aged/orders", tea, "502")
}

var languages = []struct {
	sample, file, hook, loop, hoard, request string
}{
	{"acme", "init.lua", `return {on_order = function(order) %s end}`, `while true do end`,
		`local t = {} for i = 1, 1e9 do t[i] = ("x"):rep(1e6) .. i end`, `require("sennit.http").request(%q)`},
	{"globex", "index.js", `exports.onOrder = (order) => { %s }`, `for (;;);`,
		`const t = []; for (;;) t.push(new Uint8Array(1e6).fill(1))`, `require("sennit/http").request(%q)`},
}

func TestABadUploadChangesNothing(t *testing.T) {
	r := start(t)
	for _, l := range languages {
		good, own := fmt.Sprintf(l.hook, ""), "tenants/"+l.sample+"/"
		r.expect("PUT", "tenants/..%2F"+l.sample+"/"+l.file, good, "422", "no path")
		r.expect("PUT", "tenants/a%5Cb/"+l.file, good, "422", "no path")
		r.expect("PUT", own+"..%2F"+l.file, good, "422", "the upload has")
		r.expect("PUT", own+"main.py", good, "422", "nothing to run")
		r.expect("PUT", own+l.file, good+strings.Repeat(" ", maxBodyBytes), "413", "256 KiB")
		r.expect("PUT", own+l.file, "\n)", "422", l.file+":2")
		r.expect("PUT", own+l.file, "", "422", "hook")
		r.expect("PUT", own+l.file, l.loop, "422", "processor time")
		r.expect("POST", own+"orders", "{", "400")
		r.expect("POST", own+"orders", `{"item":"gold","quantity":1}`, "502", "we do not sell that")
	}
	r.expect("POST", "tenants/nobody/orders", tea, "404")
	r.expectReceipt("acme", 1, 500)
	r.expectReceipt("globex", 1, 599)
	if all := r.usage(); len(all) != 2 {
		t.Errorf("the tenants are %v", all)
	}
}

func TestARunawayHarmsNoOtherTenant(t *testing.T) {
	r := start(t)
	r.expectReceipt("acme", 1, 500)
	r.expectReceipt("globex", 1, 599)
	var runaways sync.WaitGroup
	for _, l := range languages {
		runaways.Go(func() {
			own := "tenants/bad-" + l.sample + "/"
			// Whether the hoarder first runs out of memory or of processor time depends on the machine.
			for body, want := range map[string]string{l.loop: "processor time", l.hoard: "64 MiB|processor time",
				fmt.Sprintf(l.request, r.url+"usage"): "not granted.*reach only `upstream`"} {
				r.expect("PUT", own+l.file, fmt.Sprintf(l.hook, body), "200")
				r.expect("POST", own+"orders", tea, "502", want)
			}
		})
	}
	ended, end := context.WithCancel(t.Context())
	go func() {
		runaways.Wait()
		end()
	}()
	for number := 2; ended.Err() == nil; number++ {
		r.expectReceipt("acme", number, 450)
		r.expectReceipt("globex", number, 500)
	}
	for _, l := range languages {
		// The loop alone has used up one call's quota.
		if used := r.usage()["bad-"+l.sample]; used.Calls != 3 || used.CPUSeconds < 0.25 {
			t.Errorf("the runaway in %s has used %+v", l.file, used)
		}
	}
}

func TestTenantsWithTimersKeepNoOtherWaiting(t *testing.T) {
	r := start(t)
	for i := range new(service).pluginConfig().MaxLive {
		own := fmt.Sprint("tenants/timer", i, "/")
		r.expect("PUT", own+"index.js", "exports.onOrder = () => (setInterval(() => {}, 1e6), {})", "200")
		r.expect("POST", own+"orders", tea, "200")
	}
	r.expectReceipt("acme", 1, 500)
	r.expectReceipt("globex", 1, 599)
}

func TestATenantGetsNoAdviceForGoHosts(t *testing.T) {
	start(t).expect("PUT", "tenants/acme/init.lua", `require("sennit.files").read("x")`, "422", `^[^;]*not granted[^;]*$`)
}

func TestAShutdownAnswersTheRequestsUnderWay(t *testing.T) {
	asked, answer := make(chan struct{}), make(chan struct{})
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		close(asked)
		<-answer
		must(io.WriteString(w, `{"tea":1}`))
	}))
	defer upstream.Close()
	r := startWith(t, upstream)
	var both sync.WaitGroup
	both.Go(func() { r.expectReceipt("acme", 1, 2) })
	<-asked
	both.Go(r.stop)
	for strings.HasPrefix(r.send("GET", "usage", ""), "200") { // until the listener is closed
	}
	close(answer)
	both.Wait()
}

func TestUpdateIsAtomicAndBounded(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "service.db")
	db, other := must(openDatabase(path)), must(openDatabase(path))
	defer func() { must(0, errors.Join(db.Close(), other.Close())) }()
	increment := func(old []byte) ([]byte, error) {
		n, _ := strconv.Atoi(string(old)) // A missing value counts as 0.
		return []byte(strconv.Itoa(n + 1)), nil
	}
	var writers sync.WaitGroup
	for range 25 {
		writers.Go(func() { must(0, db.Update(ctx, "acme", "n", increment)) })
		writers.Go(func() { must(0, other.Update(ctx, "acme", "n", increment)) })
	}
	writers.Wait()
	if err := db.Update(ctx, "acme", "n", func([]byte) ([]byte, error) { return nil, io.EOF }); err != io.EOF {
		t.Errorf("a change that fails gave %v", err)
	}
	if got := must(db.Get(ctx, "acme", "n")); !bytes.Equal(got, []byte("50")) {
		t.Errorf("50 increments gave %s", got)
	}

	must(db.Exec(`WITH RECURSIVE n(i) AS (SELECT 2 UNION SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO store SELECT 'acme', i, '0' FROM n`, maxKeys))
	if err := db.Update(ctx, "acme", "new", increment); err == nil || must(db.Get(ctx, "acme", "new")) != nil {
		t.Errorf("a key too many gave %v", err)
	}
	must(0, db.Update(ctx, "acme", "n", increment))
	must(0, db.Update(ctx, "globex", "new", increment))
	must(0, db.Update(ctx, "acme", "n", func([]byte) ([]byte, error) { return nil, nil }))
	must(0, db.Update(ctx, "acme", "new", increment))
}
