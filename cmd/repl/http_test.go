package main

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func serveText(t *testing.T, text string) (address string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, text)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestWhichHostsAScriptReaches(t *testing.T) {
	t.Chdir(t.TempDir())
	one, two := serveText(t, "one"), serveText(t, "two")
	get := func(address string) string { return `http.request("http://` + address + `").body` }
	for _, language := range []string{"--js=false", "--js"} {
		sandboxed := func(args ...string) []string { return append(words(language, "--sandbox", "."), args...) }
		check(t,
			invocation{args: words(language, "-p", get(one)), stdout: "one\n"},
			invocation{args: words(language, "--timeout", "1m", "-p", get(one)), stdout: "one\n"},
			invocation{args: sandboxed("--allow-host", one, "--allow-host", two, "-p", get(one)), stdout: "one\n"},
			invocation{args: sandboxed("--allow-host", one, "-p", get(two)), stderr: "grant it with --allow-host", status: 1},
			invocation{args: sandboxed("--allow-host", "*", "-p", get(one)), stderr: "is not public", status: 1},
			invocation{args: sandboxed("-p", get(one)), stderr: "grant it with --allow-host", status: 1},
		)
	}
}

func TestATrustedScriptKeepsTheConnectionsOfABatch(t *testing.T) {
	var clients sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		clients.Store(r.RemoteAddr, true)
		time.Sleep(10 * time.Millisecond) // so that the requests overlap
	}))
	t.Cleanup(server.Close)
	check(t, invocation{args: words("-e", `for _ = 1, 5 do local tasks = {}
		for i = 1, 8 do tasks[i] = http.start("`+server.URL+`") end
		for i = 1, 8 do tasks[i]:wait() end end`)})
	if opened := len(maps.Collect(clients.Range)); opened > 16 {
		t.Errorf("opened %d connections", opened)
	}
}

func TestATrustedScriptUsesTheUsersProxy(t *testing.T) {
	for name, value := range map[string]string{"HTTP_PROXY": serveText(t, "proxied"), "NO_PROXY": "", "no_proxy": ""} {
		t.Setenv(name, value)
	}
	// No resolver sends a name in .onion to a server (RFC 7686), so a failure here stays on this machine.
	check(t, invocation{args: words("-p", `http.request("http://a.onion/").body`), stdout: "proxied\n"})
}

func TestAllowHostIsRefusedWhereItDoesNothing(t *testing.T) {
	for message, args := range map[string][]string{
		"--allow-host needs --sandbox":          {"-e", ""},
		"--allow-host needs a script":           {"--sandbox", ".", "--version"},
		"not for the command stats":             {"--sandbox", ".", "stats", "a.csv"},
		`--allow-host: "a.test,b.test" is not`:  {"--sandbox", ".", "--allow-host", "a.test,b.test", "-e", ""},
		`--allow-host: "...@a.test" is not a h`: {"--sandbox", ".", "--allow-host", "me:secret@a.test", "-e", ""},
	} {
		check(t, invocation{args: append(words("--allow-host", "a.test"), args...), stderr: message, status: 2})
	}
}

func TestHelpAndStubsHaveHTTP(t *testing.T) {
	if page, err := command(t, "help", "http.request").Output(); !strings.Contains(string(page), "timeout") {
		t.Errorf("got %s, %v", page, err)
	}
	folder := t.TempDir()
	check(t, invocation{args: words("types", folder)})
	stub, err := os.ReadFile(filepath.Join(folder, "sennit", "http.lua"))
	if !strings.Contains(string(stub), "@field done") {
		t.Errorf("got %s, %v", stub, err)
	}
}
