package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"reflect"
	"runtime"
	"sync"
	"time"
	"weak"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// transportKey has all that decides which connections a guarded transport may open.
type transportKey struct {
	base      *http.Transport
	addresses string
}

// transports has a weak.Pointer[http.Transport] for each transportKey. A transport lives while it has a module or a
// connection.
var transports sync.Map

// sharedTransport gives one guarded copy of base to all lists that grant the same addresses. Otherwise a host that
// makes a module for each tenant or each request would keep an idle connection for each, and run out of descriptors.
func sharedTransport(base *http.Transport, hosts hostList) *http.Transport {
	addresses := hosts.addresses()
	key := transportKey{base, fmt.Sprint(addresses)}
	made := addresses.guardTransport(base)
	entry := weak.Make(made)
	for {
		found, loaded := transports.LoadOrStore(key, entry)
		if !loaded {
			runtime.AddCleanup(made, func(key transportKey) { transports.CompareAndDelete(key, entry) }, key)
			return made
		} else if shared := found.(weak.Pointer[http.Transport]).Value(); shared != nil {
			return shared
		}
		transports.CompareAndDelete(key, found)
	}
}

// guardTransport returns a copy of base that dials only what the list allows. The copy has a pool of its own, since a
// connection that was opened for another list would not be checked.
func (l hostList) guardTransport(base *http.Transport) *http.Transport {
	t := base.Clone()
	if base.TLSNextProto["h2"] != nil {
		// A copied hook for HTTP/2 would use the pool of base, and a transport with a dialer sets up none unless forced.
		t.TLSNextProto, t.ForceAttemptHTTP2 = nil, true
	}
	// Nobody closes the copy, and a dial outlives its request, so it needs these bounds, which are those of
	// http.DefaultTransport.
	t.IdleConnTimeout = cmp.Or(t.IdleConnTimeout, 90*time.Second)
	t.TLSHandshakeTimeout = cmp.Or(t.TLSHandshakeTimeout, 10*time.Second)
	t.MaxIdleConns = cmp.Or(t.MaxIdleConns, 100)
	// With Go's two, nearly every request of a batch would open a connection.
	t.MaxIdleConnsPerHost = cmp.Or(t.MaxIdleConnsPerHost, bridge.MaxRunningTasks)
	// Go's 10 MiB is more than many a host's MaxBytes.
	t.MaxResponseHeaderBytes = cmp.Or(t.MaxResponseHeaderBytes, http.DefaultMaxHeaderBytes)
	// What an unread response of HTTP/2 has received lies in the host's heap, and Go allows each 4 MiB.
	t.HTTP2 = cmp.Or(t.HTTP2, new(http.HTTP2Config))
	t.HTTP2.MaxReceiveBufferPerStream = cmp.Or(t.HTTP2.MaxReceiveBufferPerStream, 1<<20)
	t.Proxy = refuseProxy(t.Proxy)

	dial := dialerOf(t.DialContext, t.Dial) //nolint:staticcheck // a host may still set it
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	t.DialContext = l.guardDial(dial)
	if dialTLS := dialerOf(t.DialTLSContext, t.DialTLS); dialTLS != nil { //nolint:staticcheck // likewise
		t.DialTLSContext = l.guardDial(dialTLS)
	}
	return t
}

// dialerOf returns the one that a transport would use of a dialer and its deprecated form, or nil.
func dialerOf(current dialFunc, deprecated func(network, address string) (net.Conn, error)) dialFunc {
	if current != nil || deprecated == nil {
		return current
	}
	return func(_ context.Context, network, address string) (net.Conn, error) {
		return deprecated(network, address)
	}
}

// refuseProxy keeps requests from a proxy, which would resolve the name where we cannot check the address. The
// environment's is only a default, and is left out. To go around one that the host has chosen could break its policy,
// so that is an error.
func refuseProxy(proxy func(*http.Request) (*url.URL, error)) func(*http.Request) (*url.URL, error) {
	if proxy == nil || reflect.ValueOf(proxy).Pointer() == reflect.ValueOf(http.ProxyFromEnvironment).Pointer() {
		return nil
	}
	return func(request *http.Request) (*url.URL, error) {
		if through, err := proxy(request); through == nil {
			return nil, err
		}
		return nil, fault.New(fault.Denied, "the transport's Proxy would hide which address is dialled; if the proxy "+
			"keeps scripts from private addresses, the host can wrap the transport in a RoundTripper of its own")
	}
}

// guardDial checks the addresses that dial itself finds, so a name cannot resolve to one for the check and to another
// for the connection.
func (l hostList) guardDial(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if err := l.checkEndpoint(address); err != nil {
			return nil, err
		}
		_, port, _ := net.SplitHostPort(address) // a transport always gives both
		ctx, refuse := context.WithCancelCause(ctx)
		defer refuse(nil)
		// A net.Dialer reports what it has resolved, and then looks at its context before it connects.
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{DNSDone: func(found httptrace.DNSDoneInfo) {
			for _, ip := range found.Addrs {
				if err := l.checkEndpoint(net.JoinHostPort(ip.String(), port)); err != nil {
					refuse(err)
				}
			}
		}})
		conn, err := dial(ctx, network, address)
		refusal := context.Cause(ctx)
		// Any other dialer is checked by where it has gone, before a request is sent. A failure is checked too, since it
		// would tell a script which private ports are closed.
		if failed, ok := errors.AsType[*net.OpError](err); refusal == nil && ok && failed.Addr != nil {
			refusal = l.checkEndpoint(failed.Addr.String())
		} else if refusal == nil && err == nil && conn.RemoteAddr() != nil {
			refusal = l.checkEndpoint(conn.RemoteAddr().String())
		}
		if refusal == nil {
			return conn, err
		} else if err == nil {
			_ = conn.Close() // nothing was written
		}
		return nil, refusal
	}
}

// checkEndpoint passes what is no IP address: a name, which is checked once it is resolved, or a Unix socket that the
// host's dialer has chosen.
func (l hostList) checkEndpoint(endpoint string) error {
	if address, err := netip.ParseAddrPort(endpoint); err == nil {
		return l.checkAddress(address)
	}
	return nil
}
