package web

import (
	"context"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"

	"github.com/sennit/sennit/core/fault"
)

const maxRedirects = 10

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
			client.Transport = hosts.guardTransport(transport)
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
			_ = request.Body.Close() // it is in memory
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
	switch answer.StatusCode {
	case http.StatusSwitchingProtocols:
		// Its body is the bare connection, which no deadline would end.
		return fault.New(fault.IO, "the server switched to another protocol, and only HTTP is spoken here")
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect,
		http.StatusPermanentRedirect:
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

// mayFollow reports whether what was meant for o may go to next, which is so for the same server, and for its HTTPS.
func (o origin) mayFollow(next origin) bool {
	return next == o || o == origin{"http", o.host, 80} && next == origin{"https", o.host, 443}
}

// harmlessHeaders follow a redirect to another server. The client would pass on all but Authorization and cookies, and
// even those to a subdomain or another port, but any header can hold a key, as X-Api-Key does.
var harmlessHeaders = []string{
	"Accept", "Accept-Encoding", "Accept-Language", "Content-Encoding", "Content-Language", "Content-Type", "Range",
	"User-Agent",
}

// hasLeftServer reports whether any of the redirects that led to a request went to another server. The client copies
// the first request's headers anew for each.
func hasLeftServer(request *http.Request) bool {
	for ; request.Response != nil; request = request.Response.Request {
		from, _ := originOf(request.Response.Request.URL) // it has been checked
		if to, err := originOf(request.URL); err != nil || !from.mayFollow(to) {
			return true
		}
	}
	return false
}

// redirectPolicy adds our rules to the host's own, which may be nil.
func redirectPolicy(own func(*http.Request, []*http.Request) error) func(*http.Request, []*http.Request) error {
	return func(next *http.Request, via []*http.Request) error {
		if hasLeftServer(next) {
			maps.DeleteFunc(next.Header, func(name string, _ []string) bool { return !slices.Contains(harmlessHeaders, name) })
		}
		next.URL.RawQuery = escapeQuery(next.URL.RawQuery)
		if own != nil {
			if err := own(next, via); err != nil {
				return err
			}
		}
		if len(via) > maxRedirects {
			return fault.New(fault.Limit, "the server redirects more than %d times", maxRedirects)
		}
		return nil
	}
}
