package conformance

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/web"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

const httpMaxBytes = 1 << 16

// upstream starts a server on loopback, and returns its URL and a Config that grants it alone.
func upstream(t *testing.T) (string, script.Config) {
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(w, "%s %s %q %s", r.Method, r.URL.RawQuery, r.Header["X-Tag"], body)
	})
	mux.HandleFunc("/path/", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) })
	mux.HandleFunc("/type", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get("Content-Type"))
	})
	mux.HandleFunc("/headers", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Tag", strings.Repeat("a", 2<<20))
	})
	// This one answers with the status, the body and the headers that its query names.
	mux.HandleFunc("/say", func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		for name, values := range query {
			if name != "status" && name != "body" {
				w.Header()[name] = values
			}
		}
		if status, err := strconv.Atoi(query.Get("status")); err == nil {
			w.WriteHeader(status)
		}
		_, _ = io.WriteString(w, query.Get("body"))
	})
	mux.HandleFunc("/gzip/{size}", func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.PathValue("size"))
		w.Header().Set("Content-Encoding", cmp.Or(r.URL.RawQuery, "gzip"))
		packed := gzip.NewWriter(w)
		_, _ = packed.Write(bytes.Repeat([]byte("a"), size))
		_ = packed.Close()
	})
	mux.HandleFunc("/loop", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/loop", http.StatusFound) })
	mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/stall", func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	mux.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 4096))
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, script.Config{
		Modules: []bindings.Module{web.Module(nil, server.Listener.Addr().String())}, MaxBytes: httpMaxBytes,
		Globals: map[string]any{"base": server.URL}, ModuleGlobals: true,
	}
}

// fetched is a case for a part of a response. The options are in Lua's syntax, and simple enough to translate.
func fetched(want any, path, options, part string) Case {
	js := strings.NewReplacer(" = ", ": ", `["`, `"`, `"]`, `"`, `{{`, `[`, `}}`, `]`).Replace(options)
	lua := strings.NewReplacer(`{{`, `{`, `}}`, `}`).Replace(options)
	return evaluates(want, fmt.Sprintf("http.request(base .. %q, %s)%s", path, lua, part),
		fmt.Sprintf("http.request(base + %q, %s)%s", path, js, part))
}

func TestHTTPRequests(t *testing.T) {
	base, c := upstream(t)
	const latin = "/say?body=caf%E9&Content-Type=text/plain%3Bcharset%3DISO-8859-1"
	scripttest.Run(t, everyEngine, c,
		fetched(200, "/echo", `{}`, ".status"),
		fetched(`GET q=a%20%C3%A9 [] `, "/echo?q=a é", `{}`, ".body"),
		fetched("/path/a%2Fb/%C3%A9%20%7C", "/path/a%2Fb/é |", `{}`, ".body"),
		fetched("/path/a%2Fb/%C3%A9?%20a", "/say?status=302&Location=/path/a%252Fb/é?+a", `{}`, ".body"),
		fetched(`POST  [] é`, "/echo", `{body = "é"}`, ".body"),
		fetched(`PUT  ["a" "b"] `, "/echo", `{method = "put", headers = {["x-tag"] = {{"a", "b"}} } }`, ".body"),
		fetched(`POST  [] ab`, "/echo", `{body = "ab", headers = {["content-length"] = "2"} }`, ".body"),
		fetched("", "/say?Content-Length=99999999", `{method = "HEAD"}`, ".body"),
		fetched("", "/gzip/3", `{method = "HEAD"}`, ".body"),

		fetched("a, b", "/say?X-Tag=a&X-Tag=b", `{}`, `.headers["x-tag"]`),
		fetched("a=1\nb=2", "/say?Set-Cookie=a%3D1&Set-Cookie=b%3D2", `{}`, `.headers["set-cookie"]`),
		fetched("é", "/say?X-Tag=%E9", `{}`, `.headers["x-tag"]`),
		fetched("gone", "/say?status=404&body=gone", `{check = false}`, ".body"),
		fetched(304, "/say?status=304", `{}`, ".status"),

		fetched("café", latin, `{}`, ".body"),
		fetched("cafй", latin, `{encoding = "windows-1251"}`, ".body"),
		fetched("caf\xe9", latin, `{encoding = "binary"}`, ".body"),
		fetched("{}", "/say?body=%EF%BB%BF{}", `{}`, ".body"),
		fetched("é", "/say?body=%EF%BB%BFé&Content-Type=text/plain%3Bcharset%3DISO-8859-1", `{}`, ".body"),
		fetched("a", "/say?body=%FF%FEa%00&Content-Type=text/plain%3Bcharset%3Dutf-8", `{}`, ".body"),
		fetched("aaa", "/gzip/3?x-gzip", `{}`, ".body"),
		fetched(strings.Repeat("a", httpMaxBytes), "/gzip/65536", `{}`, ".body"),
		fetched("aaa", "/gzip/3", `{headers = {["Accept-Encoding"] = "gzip"} }`, ".body"),

		fetched(base+"/echo", "/say?status=302&Location=/echo", `{}`, ".url"),
		fetched(`GET  ["a"] `, "/say?status=303&Location=/echo", `{body = "x", headers = {["X-Tag"] = "a"} }`, ".body"),
		fetched(`GET  [] `, "/say?status=302&Location=/echo", `{body = "x"}`, ".body"),
		fetched(`GET  [] `, "/say?status=303&Location=/echo", `{method = "PUT", body = "x"}`, ".body"),
		fetched(`DELETE  [] `, "/say?status=302&Location=/echo", `{method = "DELETE"}`, ".body"),
		fetched(`PUT  [] x`, "/say?status=301&Location=/say?status=307%26Location=/echo", `{method = "PUT", body = "x"}`,
			".body"),
		fetched("a/b", "/say?status=301&Location=/type", `{method = "PUT", body = "x", headers = {["Content-Type"] = "a/b"} }`,
			".body"),
		fetched(`POST  [] x`, "/say?status=307&Location=/echo", `{body = "x"}`, ".body"),
		evaluates(base+"/echo", `http.request((base:gsub("//", "//me:secret@")) .. "/echo").url`,
			`http.request(base.replace("//", "//me:secret@") + "/echo").url`),

		evaluates("ab", `local a, b = http.start(base .. "/say?body=a"), http.start(base .. "/say?body=b")
			return a:wait().body .. b:wait().body`,
			`Promise.all(["a", "b"].map(x => http.start(base + "/say?body=" + x))).then(([a, b]) => a.body + b.body)`),
		raises(fault.IO, "500 Internal", `http.start(base .. "/say?status=500"):wait()`,
			`http.start(base + "/say?status=500")`),
	)
}

func TestHTTPFailures(t *testing.T) {
	base, c := upstream(t)
	fails := func(code fault.Code, message, url string, options Fields) Case {
		if strings.HasPrefix(url, "/") {
			url = base + url
		}
		return Case{Call: "http.request", Args: list(url, options), Code: code, Message: message}
	}
	header := func(name string, value any) Fields { return Fields{"headers": map[string]any{name: value}} }
	none, brief := Fields{}, Fields{"timeout": "20ms"}
	scripttest.Run(t, everyEngine, c,
		fails(fault.IO, base+"/say: the server answered 404 Not Found", "/say?status=404", none),
		fails(fault.IO, `It said: no \x1b[2J such`, "/say?status=400&body=no+%1B[2J%0Asuch", none),
		fails(fault.IO, "cut off after 2 bytes", "/say?Content-Length=9&body=ab", none),
		fails(fault.IO, "another protocol", "/say?status=101&Connection=upgrade&Upgrade=x", none),
		fails(fault.Limit, "timeout", "/hang", brief),
		fails(fault.Limit, "timeout", "/stall", brief),
		fails(fault.Limit, "65536 bytes", "/endless", none),
		fails(fault.Limit, "65536 bytes", "/say?Content-Length=65537", none),
		fails(fault.Limit, "65536 bytes", "/gzip/65537", none),
		fails(fault.Limit, "65536 bytes", "/gzip/65537", header("Accept-Encoding", "gzip")),
		fails(fault.Limit, "more than 10 times", "/loop", none),
		fails(fault.Encoding, "is not UTF-8; name the body's", "/say?body=caf%FF", none),
		fails(fault.Encoding, "is not ascii; name the body's", "/say?body=é&Content-Type=a/b%3Bcharset%3Dascii", none),
		fails(fault.IO, "headers exceeded", "/headers", none),
		fails(fault.Encoding, `charset "klingon"`, "/say?body=a&Content-Type=text/plain%3Bcharset%3Dklingon", none),
		fails(fault.Format, `compressed as "br"`, "/say?body=a&Content-Encoding=br", none),

		fails(fault.Denied, "grant it with web.Module", strings.Replace(base, "127.0.0.1", "localhost", 1), none),
		fails(fault.Denied, `redirects to "localhost:`,
			"/say?status=302&Location="+strings.Replace(base, "127.0.0.1", "localhost", 1), none),
		fails(fault.Denied, "redirects to where", "/say?status=302&Location=ftp://127.0.0.1/", none),

		fails(fault.Argument, "must begin with http", "example.test/a", none),
		fails(fault.Argument, "control character", "/echo\r\nX-Tag: a", none),
		fails(fault.Argument, `"X-Tag" has a line break`, "/echo", header("X-Tag", "a\r\nX-Other: b")),
		fails(fault.Argument, "not the name of a header", "/echo", header("X\nY", "a")),
		fails(fault.Argument, `cannot set the header "host"`, "/echo", header("host", "other.test")),
		fails(fault.Argument, "cannot be repeated", "/echo", header("User-Agent", list("a", "b"))),
		fails(fault.Argument, "the body has 0 bytes", "/echo", header("Content-Length", "3")),
		fails(fault.Argument, "not a method", "/echo", Fields{"method": "GET /"}),
		fails(fault.Argument, "tunnel", "/echo", Fields{"method": "connect"}),
		fails(fault.Argument, "positive number", "/echo", Fields{"timeout": 0}),
		fails(fault.Argument, `unknown option "header"`, "/echo", Fields{"header": "a"}),
	)
}

func TestARequestsTimeoutDiffersFromTheCallsDeadline(t *testing.T) {
	_, c := upstream(t)
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, c)
		_, err := vm.Eval(t.Context(), pick(`http.request(base .. "/hang", {timeout = 0.01})`,
			`http.request(base + "/hang", {timeout: 0.01})`))
		if !errors.Is(err, syscall.ETIMEDOUT) || errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("its own: got %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err = vm.Eval(ctx, pick(`http.request(base .. "/hang")`, `http.request(base + "/hang")`))
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the call's: got %v", err)
		}
	})
}

func TestARequestThatEndsWithItsCallIsNoFailure(t *testing.T) {
	for _, engine := range []script.Engine{engines[0], workers[0]} {
		arrived, ended := make(chan bool), make(chan bool)
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			close(arrived)
			<-r.Context().Done()
			close(ended)
		}))
		t.Cleanup(server.Close)
		vm := start(t, engine, script.Config{Modules: []bindings.Module{web.Module(nil, "127.0.0.1")}, ModuleGlobals: true,
			Globals: map[string]any{"base": server.URL, "await": func() { <-arrived }},
			OnError: func(err error) { t.Errorf("reported: %v", err) }})
		if _, err := vm.Eval(t.Context(), `task = http.start(base); await()`); err != nil {
			t.Fatal(err)
		}
		<-ended
		if _, err := vm.Eval(t.Context(), `task:wait()`); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAWorkersBodyIsRefusedBeforeItIsRead(t *testing.T) {
	_, c := upstream(t)
	c.MaxBytes = 0
	const call = `http.request(base %s "/say?Content-Length=70000000")`
	scripttest.Run(t, workers, c, raises(fault.Limit, "67108864 bytes", fmt.Sprintf(call, ".."), fmt.Sprintf(call, "+")))
}

func TestABadHostStartsNoVM(t *testing.T) {
	for _, engine := range everyEngine {
		_, err := script.New(engine, script.Config{Modules: []bindings.Module{web.Module(nil, "https://a.test/")}})
		if err == nil || !strings.Contains(err.Error(), `"https://a.test/" is not a host`) {
			t.Errorf("%s: got %v", engine.Name(), err)
		}
	}
}
