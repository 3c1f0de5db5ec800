package node_test

import (
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/web"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

// site is a server for fetch, which counts its requests and the bytes of /bytes that it has written.
type site struct {
	*httptest.Server
	requests, written atomic.Int64
	// left gets a value when a client gives up on /stall.
	left chan struct{}
}

func newSite(t *testing.T) *site {
	s := &site{left: make(chan struct{}, 1000)}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *site) host() string { return s.Listener.Addr().String() }

//nolint:errcheck // the client's output shows what has failed
func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	query := r.URL.Query()
	number := func(name string) int { n, _ := strconv.Atoi(query.Get(name)); return n }
	switch r.URL.Path {
	case "/echo":
		body, err := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %d %q %v", r.Method, r.RequestURI, r.ContentLength, body, err)
		for _, name := range []string{"Accept", "Authorization", "Cache-Control", "Content-Type", "X-Key"} {
			fmt.Fprintf(w, " %q", r.Header.Get(name))
		}
	case "/form":
		if file, header, err := r.FormFile("f"); err == nil {
			fmt.Fprint(w, r.FormValue("a"), header.Filename)
			io.Copy(w, file)
		}
	case "/headers":
		w.Header()["Set-Cookie"], w.Header()["X-List"] = []string{"a=1", "b=2, c"}, []string{"1", "2"}
		w.Header().Set("X-Latin", "\xe9")
	case "/redirect":
		io.Copy(io.Discard, r.Body)
		w.Header().Set("Location", query.Get("to"))
		w.WriteHeader(number("status"))
	case "/packed":
		w.Header().Set("Content-Encoding", query.Get("as"))
		packer := map[bool]io.WriteCloser{true: zlib.NewWriter(w), false: gzip.NewWriter(w)}[query.Get("as") == "deflate"]
		packer.Write(append([]byte("unpacked"), make([]byte, number("zeros"))...))
		if !query.Has("cut") {
			packer.Close()
		}
	case "/bytes":
		block := make([]byte, 1<<16)
		for rest, err := number("count"), error(nil); rest > 0 && err == nil; rest -= len(block) {
			_, err = w.Write(block[:min(rest, len(block))])
			s.written.Add(int64(len(block)))
		}
	case "/cut":
		if query.Has("length") {
			w.Header().Set("Content-Length", query.Get("length"))
		}
		if query.Has("after") {
			io.WriteString(w, "start")
			w.(http.Flusher).Flush()
		}
		panic(http.ErrAbortHandler)
	case "/early":
		w.Header().Set("Connection", "close")
		http.NewResponseController(w).EnableFullDuplex()
		io.WriteString(w, "enough")
	case "/stall":
		io.Copy(io.Discard, r.Body)
		if !query.Has("silent") {
			io.WriteString(w, "start")
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
		s.left <- struct{}{}
	default:
		http.NotFound(w, r)
	}
}

func (s *site) awaitLeaving(t *testing.T) {
	t.Helper()
	select {
	case <-s.left:
	case <-time.After(time.Minute):
		t.Fatal("the connection is still open")
	}
}

func fetchEngines() []script.Engine {
	return []script.Engine{engine, worker.Engine(engine, worker.Limits{Sandbox: true})}
}

func fetchVM(t *testing.T, e script.Engine, config script.Config, hosts ...string) *script.VM {
	if hosts != nil {
		config.Modules = []bindings.Module{web.Module(nil, hosts...)}
	}
	vm, err := script.New(e, config)
	succeed(t, err)
	t.Cleanup(func() { _ = vm.Close() })
	return vm
}

func TestFetchAgreesWithNode(t *testing.T) {
	needNode(t)
	first, second, closed := newSite(t), newSite(t), newSite(t)
	closed.Close()
	args := []string{"testdata/fetch/agree.js", first.URL, second.URL, closed.URL}
	reference := exec.Command("node", args...)
	reference.Stderr = t.Output()
	want, err := reference.Output()
	source, unread := os.ReadFile(args[0])
	succeed(t, err, unread)
	for _, e := range fetchEngines() {
		var printed strings.Builder
		vm := fetchVM(t, e, script.Config{Args: args, Stdout: &printed}, first.host(), second.host(), closed.host())
		succeed(t, vm.Run(t.Context(), "agree.js", string(source)))
		compare(t, printed.String(), string(want))
	}
}

const tryOtherHost = `
const assert = require("assert");
const refused = (promise, code, words) => assert.rejects(promise, error => {
  assert.match(String(error.cause?.message), words);
  return error.message === "fetch failed" && error.cause.code === code;
});
async function check(granted, other) {
  assert.equal((await fetch(granted + "/echo")).status, 200);
  await refused(fetch(other + "/echo"), "EACCES", /is not granted; the host can grant it with web.Module/);
  const upload = { method: "PUT", body: new Blob(["a"]).stream(), duplex: "half" };
  await refused(fetch(other, upload), "EACCES", /not granted/);
  await refused(fetch(granted + "/redirect?status=307&to=" + other), "EACCES", /redirects to .* not granted/);
  await refused(fetch(granted + "/redirect?status=302&to=data:,a"), "EACCES", /no request can go/);
  for (const name of ["Host", "Transfer-Encoding", "Upgrade"]) {
    await refused(fetch(granted, { headers: { [name]: new URL(other).host } }), "argument", /cannot set the header/);
  }
  for (const name of ["dispatcher", "integrity", "referrer"]) {
    await assert.rejects(fetch(granted, { [name]: granted }), new RegExp("the option " + name));
  }
  assert.deepEqual(Object.keys(require("sennit/http")).sort(), ["request", "start"]);
}
`

func TestFetchReachesOnlyGrantedHosts(t *testing.T) {
	granted, other := newSite(t), newSite(t)
	for _, e := range fetchEngines() {
		vm := fetchVM(t, e, script.Config{}, granted.host())
		succeed(t, vm.Run(t.Context(), "try.js", tryOtherHost+fmt.Sprintf("check(%q, %q)", granted.URL, other.URL)))

		plugin := tryOtherHost + fmt.Sprintf("exports.run = () => check(%q, %q)", granted.URL, other.URL)
		set, err := plugins.Open(t.Context(), fstest.MapFS{"p.js": {Data: []byte(plugin)}}, plugins.Config{
			Engines: []script.Engine{e}, Script: script.Config{Modules: []bindings.Module{web.Module(nil, granted.host())}},
		})
		succeed(t, err)
		_, err = plugins.Call[any](t.Context(), set, "p.js", "run")
		succeed(t, err, set.Close())

		err = fetchVM(t, e, script.Config{}).Run(t.Context(), "try.js", fmt.Sprintf("fetch(%q)", other.URL))
		if err == nil || !strings.Contains(err.Error(), `fetch needs the module "sennit/http"; the host can grant it`) {
			t.Errorf("without the module, fetch gave %v", err)
		}
	}
	if count := other.requests.Load(); count != 0 {
		t.Errorf("the other server got %d requests", count)
	}
}

const readPastLimits = `
const assert = require("assert"), get = path => fetch(process.argv[2] + path);
(async () => {
  for (const path of ["/bytes?count=2000000000", "/packed?as=gzip&zeros=3000000"]) {
    await assert.rejects((await get(path)).text(), { code: "limit" });
  }
  const response = await get("/bytes?count=3000000"), copy = response.clone();
  await assert.rejects(response.bytes(), { code: "limit" });
  let size = 0;
  for await (const chunk of copy.body) size += chunk.length;
  assert.equal(size, 3000000);
  for (const [query, words] of [["as=gzip&cut", /cut off/], ["as=deflate&cut", /cut off/], ["as=br", /"br"/]]) {
    await assert.rejects((await get("/packed?" + query)).text(), error => words.test(error.cause.message));
  }
  assert.throws(() => copy.body.getReader({ mode: "byob" }), /byob/);
})()`

func TestOnlyAWholeBodyKeepsToMaxBytes(t *testing.T) {
	for _, e := range fetchEngines() {
		s := newSite(t)
		vm := fetchVM(t, e, script.Config{MaxBytes: 1 << 20, Args: []string{"try.js", s.URL}}, s.host())
		succeed(t, vm.Run(t.Context(), "try.js", readPastLimits))
	}
}

func TestAnUnreadBodyEndsWithItsVM(t *testing.T) {
	for _, e := range fetchEngines() {
		s := newSite(t)
		vm := fetchVM(t, e, script.Config{Args: []string{"try.js", s.URL}}, s.host())
		succeed(t, vm.Run(t.Context(), "try.js", `Promise.all(["/stall", "/bytes?count=2000000000"].map(path =>
			fetch(process.argv[2] + path))).then(all => setTimeout(() => { globalThis.kept = all }, 100))`))
		if written := s.written.Load(); written > 50<<20 {
			t.Errorf("the server could write %d bytes that nobody read", written)
		}
		succeed(t, vm.Close())
		s.awaitLeaving(t)
	}
}

func TestHundredsOfBodiesCanWaitToBeRead(t *testing.T) {
	if bridge.MaxOpenFiles() < 300 {
		t.Skip("the limit on descriptors is too low")
	}
	for _, e := range fetchEngines() {
		s := newSite(t)
		vm := fetchVM(t, e, script.Config{Args: []string{"try.js", s.URL}}, s.host())
		succeed(t, vm.Run(t.Context(), "try.js", `
			Promise.all(Array.from({ length: 300 }, () => fetch(process.argv[2] + "/stall")))
				.then(all => Promise.all(all.map(response => response.body.getReader().read())))`))
	}
}

func TestARequestCountsUntilItsResponseHasCome(t *testing.T) {
	s := newSite(t)
	vm := fetchVM(t, engine, script.Config{MaxBytes: 64 << 20, Args: []string{"try.js", s.URL}}, s.host())
	succeed(t, vm.Run(t.Context(), "try.js", `
		const body = new Uint8Array(33 << 20), put = signal => fetch(process.argv[2] + "/stall", { method: "PUT", body, signal });
		(async () => {
			const first = await put();
			await require("assert").rejects(put(AbortSignal.timeout(1000)), { name: "TimeoutError" });
			await first.body.cancel();
			await put();
		})()`))
}

func TestTheEndOfAResponseCancelsAnUnfinishedUpload(t *testing.T) {
	s := newSite(t)
	vm := fetchVM(t, engine, script.Config{Args: []string{"try.js", s.URL}}, s.host())
	succeed(t, vm.Run(t.Context(), "try.js", `
		let canceled = false;
		const body = new ReadableStream({ start: out => out.enqueue(new Uint8Array(1)), cancel() { canceled = true } });
		fetch(process.argv[2] + "/early", { method: "PUT", body, duplex: "half" })
			.then(response => response.text()).then(() => require("assert")(canceled))`))
}

func TestFetchEndsAtTheDeadline(t *testing.T) {
	for _, e := range fetchEngines() {
		for _, path := range []string{"/stall", "/stall?silent"} {
			s := newSite(t)
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				for s.requests.Load() == 0 && ctx.Err() == nil {
					time.Sleep(time.Millisecond)
				}
				cancel()
			}()
			vm := fetchVM(t, e, script.Config{}, s.host())
			err := vm.Run(ctx, "try.js", fmt.Sprintf("fetch(%q).then(r => r.text())", s.URL+path))
			if !errors.Is(err, context.Canceled) {
				t.Errorf("%s: got %v", path, err)
			}
			succeed(t, vm.Close())
			s.awaitLeaving(t)
		}
	}
}
