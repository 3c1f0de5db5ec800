package web

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"

	"github.com/sennit/sennit/core/fault"
)

// guard sends requests to the hosts on a list, and to no others.
type guard struct {
	hosts hostList
	// client is made at the first request, since a host may have a module for each of thousands of tenants.
	client func() *http.Client
}

func newGuard(given *http.Client, hosts hostList) *guard {
	g, client := &guard{hosts: hosts}, *given
	g.client = sync.OnceValue(func() *http.Client {
		if client.Transport == nil {
			client.Transport = http.DefaultTransport
		}
		if transport, ok := client.Transport.(*http.Transport); ok {
			client.Transport = sharedTransport(transport, hosts)
		}
		client.Transport = checkedTransport{client.Transport, hosts}
		client.CheckRedirect = redirectPolicy(client.CheckRedirect)
		return &client
	})
	return g
}

// send returns the response, whose body the caller must close. Pass an error to failure before showing it.
func (g *guard) send(ctx context.Context, target *url.URL, m message) (*http.Response, error) {
	request, err := m.newRequest(ctx, target)
	if err != nil {
		return nil, err
	}
	return g.client().Do(request)
}

// checkedTransport is the one way out, for a request and for each of its redirects.
type checkedTransport struct {
	next  http.RoundTripper
	hosts hostList
}

func (t checkedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.check(request); err != nil {
		if request.Body != nil {
			_ = request.Body.Close() // it is in memory, or a pipe
		}
		return nil, err
	}
	answer, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if answer.Body == nil {
		answer.Body = http.NoBody
	}
	answer.Request = request // a host's own transport may have left it out
	if err := checkResponse(answer); err != nil {
		_ = answer.Body.Close() // it is not wanted
		return nil, err
	}
	return answer, nil
}

func (t checkedTransport) check(request *http.Request) error {
	redirected := request.Response != nil
	to, err := originOf(request.URL)
	if err != nil && redirected {
		return fault.New(fault.Denied, "the server redirects to where no request can go: %v", err)
	} else if err != nil || t.hosts.hasHost(to.host, to.port) {
		return err
	}
	host := fault.Quote(net.JoinHostPort(to.host, strconv.Itoa(int(to.port))))
	if redirected {
		return denied("the server redirects to %s, which is not granted", host)
	}
	return denied("%s is not granted", host)
}

func checkResponse(answer *http.Response) error {
	switch {
	case answer.StatusCode == http.StatusSwitchingProtocols:
		// Its body is the bare connection, which no deadline would end.
		return fault.New(fault.IO, "the server switched to another protocol, and only HTTP is spoken here")
	case isRedirect(answer.StatusCode):
		// The client's own error would quote the header, with any password in it.
		if _, err := url.Parse(answer.Header.Get("Location")); err != nil {
			return fault.New(fault.IO, "the server redirects to something that is not a URL")
		}
	}
	return nil
}

// origin is the server that a URL names (RFC 6454).
type origin struct {
	scheme, host string
	port         uint16
}

var defaultPorts = map[string]uint16{"http": 80, "https": 443}

// originOf quotes nothing in its errors, since in a malformed URL a password can stand in for any part.
func originOf(target *url.URL) (o origin, err error) {
	o = origin{scheme: target.Scheme, port: defaultPorts[target.Scheme]}
	if o.port == 0 || target.Hostname() == "" {
		return o, fault.New(fault.Argument, "the URL must begin with http:// or https:// and a host")
	}
	if target.Port() != "" {
		var ok bool
		if o.port, ok = parsePort(target.Port()); !ok {
			return o, fault.New(fault.Argument, "the URL's port must be from 1 to 65535")
		}
	}
	if o.host, err = asciiHost(target.Hostname()); err != nil {
		return o, fault.New(fault.Argument, "the URL's host is not a valid domain name")
	}
	o.host = canonicalHost(o.host)
	return o, nil
}
