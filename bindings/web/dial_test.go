package web

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
	"weak"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/sennit/sennit/core/fault"
)

// fetch gives the body of a response, or the error as a script would get it.
func fetch(t *testing.T, g *guard, text string, header http.Header) (string, *fault.Error) {
	t.Helper()
	target, err := parseURL(text)
	if err != nil {
		return "", err.(*fault.Error)
	}
	answer, err := g.send(t.Context(), target, message{header: header})
	if err != nil {
		return "", failure(shownURL(target), err)
	}
	body, err := io.ReadAll(answer.Body)
	if err := errors.Join(err, answer.Body.Close()); err != nil {
		t.Fatal(err)
	}
	return string(body), nil
}

func through(t *testing.T, transport http.RoundTripper, hosts string) *guard {
	return newGuard(&http.Client{Transport: transport}, listOf(t, hosts))
}

func isDenied(err *fault.Error) bool { return err != nil && err.Code == fault.Denied }

// countingServer answers with the request's protocol. Start it, with or without TLS.
func countingServer(t *testing.T) (server *httptest.Server, port string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, r.Proto)
	}))
	t.Cleanup(server.Close)
	_, port, _ = net.SplitHostPort(server.Listener.Addr().String())
	return server, port, requests
}

// loopbackResolver is a DNS server in memory, for which every name is 127.0.0.1.
var loopbackResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	go func() {
		defer server.Close() //nolint:errcheck // a pipe
		buffer := make([]byte, 1024)
		n, _ := server.Read(buffer)
		var m dnsmessage.Message
		if n < 2 || m.Unpack(buffer[2:n]) != nil {
			return
		}
		m.Response, m.RecursionAvailable = true, true
		if q := m.Questions[0]; q.Type == dnsmessage.TypeA {
			m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class},
				Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}}}}
		}
		packed, _ := m.Pack()
		_, _ = server.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packed))), packed...))
	}()
	return client, nil
}}

func TestAPrivateAddressIsRefusedBeforeItIsConnected(t *testing.T) {
	server, port, _ := countingServer(t)
	server.Start()
	var sockets atomic.Int64
	dialer := net.Dialer{Resolver: loopbackResolver, Control: func(string, string, syscall.RawConn) error {
		sockets.Add(1)
		return nil
	}}
	transport := &http.Transport{DialContext: dialer.DialContext}
	for hosts, host := range map[string]string{
		"a.test": "a.test", "*.test 127.0.0.2": "a.test", "a.test localhost:1": "a.test", "*": "127.0.0.1",
		"*:" + port: "[::ffff:127.0.0.1]",
	} {
		_, err := fetch(t, through(t, transport, hosts), "http://"+host+":"+port, nil)
		if !isDenied(err) || sockets.Load() > 0 {
			t.Errorf("%q: got %v, with %d sockets", hosts, err, sockets.Load())
		}
	}
	for _, hosts := range []string{"a.test localhost", "a.test 127.0.0.1:" + port} {
		if _, err := fetch(t, through(t, transport, hosts), "http://a.test:"+port, nil); err != nil || sockets.Load() == 0 {
			t.Errorf("%q: got %v", hosts, err)
		}
	}
}

func TestAnyDialerIsCheckedByWhereItGoes(t *testing.T) {
	server, _, requests := countingServer(t)
	server.Start()
	dial := func(network, _ string) (net.Conn, error) { return net.Dial(network, server.Listener.Addr().String()) }
	transports := map[string]*http.Transport{
		"http://a.test": {DialContext: dialerOf(nil, dial)}, "http://b.test": {Dial: dial},
		"https://a.test": {DialTLSContext: dialerOf(nil, dial)}, "https://b.test": {DialTLS: dial},
	}
	for target, transport := range transports {
		before := requests.Load()
		if _, err := fetch(t, through(t, transport, "*.test"), target, nil); !isDenied(err) || requests.Load() > before {
			t.Errorf("%s: got %v", target, err)
		}
		if _, err := fetch(t, through(t, transport, "*.test localhost"), target, nil); err != nil {
			t.Errorf("%s: got %v", target, err)
		}
	}

	closedPort := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Addr: server.Listener.Addr(), Err: syscall.ECONNREFUSED}
	}}
	if _, err := fetch(t, through(t, closedPort, "a.test"), "http://a.test", nil); !isDenied(err) {
		t.Errorf("a closed port: got %v", err)
	}
	if _, err := fetch(t, through(t, closedPort, "a.test localhost"), "http://a.test", nil); err == nil ||
		err.Code != fault.IO || !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("a closed port that is granted: got %v", err)
	}

	wrapped := struct{ http.RoundTripper }{transports["http://a.test"]}
	if _, err := fetch(t, through(t, wrapped, "a.test"), "http://a.test", nil); err != nil {
		t.Errorf("a transport that answers for itself: got %v", err)
	}
	if _, err := fetch(t, through(t, wrapped, "a.test"), "http://b.test", nil); !isDenied(err) {
		t.Errorf("its names are still checked: got %v", err)
	}
}

func TestNoConnectionIsSharedWithAnotherList(t *testing.T) {
	server, port, _ := countingServer(t)
	server.EnableHTTP2 = true
	server.StartTLS()
	roots := server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	target := "https://example.com:" + port // the name in the server's certificate, which resolves to loopback here
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		transport := &http.Transport{DialContext: (&net.Dialer{Resolver: loopbackResolver}).DialContext,
			TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: protocol == "HTTP/2.0"}
		client := &http.Client{Transport: transport}
		if got, err := fetch(t, newGuard(client, listOf(t, "example.com localhost")), target, nil); got != protocol {
			t.Errorf("%s: got %q, %v", protocol, got, err)
		}
		strict := newGuard(client, listOf(t, "example.com"))
		for range 2 {
			if _, err := fetch(t, strict, target, nil); !isDenied(err) {
				t.Errorf("%s: got %v", protocol, err)
			}
			// The host's own use of its client is as it was, and leaves a connection open.
			answer, err := client.Head(target)
			if err != nil || answer.Body.Close() != nil || client.Transport != transport || client.CheckRedirect != nil {
				t.Errorf("%s: the host got %v from %+v", protocol, err, client)
			}
		}
	}
}

func TestModulesThatGrantTheSameAddressesShareConnections(t *testing.T) {
	const batch = 8
	var opened atomic.Int64
	var arrived sync.WaitGroup
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrived.Done()
		arrived.Wait() // so that each request of a batch needs a connection
	}))
	t.Cleanup(server.Close)
	transport := &http.Transport{DialContext: func(_ context.Context, network, _ string) (net.Conn, error) {
		opened.Add(1)
		return net.Dial(network, server.Listener.Addr().String())
	}}
	for _, hosts := range []string{"a.test localhost", "localhost *.test"} {
		arrived.Add(batch)
		var requests sync.WaitGroup
		for range batch {
			requests.Go(func() {
				if _, err := fetch(t, through(t, transport, hosts), "http://a.test", nil); err != nil {
					t.Error(err)
					arrived.Done()
				}
			})
		}
		requests.Wait()
		runtime.GC() // which must not lose a transport that has connections
	}
	if opened.Load() != batch {
		t.Errorf("opened %d connections", opened.Load())
	}
	for _, hosts := range []string{"b.test localhost", "a.test", "a.test localhost:1"} {
		if _, err := fetch(t, through(t, transport, hosts), "http://a.test", nil); !isDenied(err) {
			t.Errorf("%q: got %v", hosts, err)
		}
	}
}

func TestAHostsTransportIsNotKeptAlive(t *testing.T) {
	base := new(http.Transport)
	sharedTransport(base, nil)
	kept := weak.Make(base)
	for deadline := time.Now().Add(10 * time.Second); kept.Value() != nil; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("it is still alive")
		}
	}
}

// A transport with no settings gains HTTP/2 at its first use, which a plain copy would offer and not speak.
func TestTheCopyOfAPlainTransportSpeaksHTTP2(t *testing.T) {
	server, _, _ := countingServer(t)
	server.EnableHTTP2 = true
	server.StartTLS()
	copied := listOf(t, "localhost").guardTransport(new(http.Transport))
	copied.TLSClientConfig.RootCAs = server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	answer, err := (&http.Client{Transport: copied}).Head(server.URL)
	if err != nil || answer.Body.Close() != nil || answer.ProtoMajor != 2 {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestAnUnreadResponseOfHTTP2HoldsLittle(t *testing.T) {
	accepted := make(chan int)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		total := 0
		for block := make([]byte, 64<<10); ; total += len(block) {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Second))
			if _, err := w.Write(block); err != nil {
				break
			}
		}
		accepted <- total
	}))
	t.Cleanup(server.Close)
	server.EnableHTTP2 = true
	server.StartTLS()
	copied := listOf(t, "localhost").guardTransport(server.Client().Transport.(*http.Transport))
	answer, err := (&http.Client{Transport: copied}).Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close() //nolint:errcheck // it is never read
	if total := <-accepted; answer.ProtoMajor != 2 || total > 1<<20 {
		t.Errorf("%s took %d bytes", answer.Proto, total)
	}
}

func TestAProxyHidesNoAddress(t *testing.T) {
	proxy, port, requests := countingServer(t)
	proxy.Start()
	t.Setenv("HTTP_PROXY", proxy.URL)
	proxyURL, _ := url.Parse(proxy.URL)
	dial := (&net.Dialer{Resolver: loopbackResolver}).DialContext
	for want, choose := range map[string]func(*http.Request) (*url.URL, error){
		"is not public": http.ProxyFromEnvironment, "Proxy would hide": http.ProxyURL(proxyURL),
	} {
		g := through(t, &http.Transport{Proxy: choose, DialContext: dial}, "a.test 127.0.0.1:"+port)
		if _, err := fetch(t, g, "http://a.test", nil); !isDenied(err) || !strings.Contains(err.Message, want) ||
			requests.Load() > 0 {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
