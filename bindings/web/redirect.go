package web

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

const maxRedirects = 10

func isRedirect(status int) bool {
	return slices.Contains([]int{http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect}, status)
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

// keepMethod follows RFC 9110, section 15.4, by which a 301 or 302 may turn only a POST into a GET. The client does so
// for every method, so a PUT or a DELETE would seem to succeed and change nothing.
func keepMethod(previous, next *http.Request) {
	status := next.Response.StatusCode
	if status == http.StatusSeeOther || previous.Method == http.MethodPost && next.Method != http.MethodPost {
		return
	}
	next.Method = previous.Method
	if previous.GetBody != nil {
		next.Body, _ = previous.GetBody() // it is in memory
		next.GetBody, next.ContentLength = previous.GetBody, previous.ContentLength
	}
	for name, values := range previous.Header {
		if strings.HasPrefix(name, "Content-") {
			next.Header[name] = values
		}
	}
}

// redirectPolicy adds our rules to the host's own, which may be nil.
func redirectPolicy(own func(*http.Request, []*http.Request) error) func(*http.Request, []*http.Request) error {
	return func(next *http.Request, via []*http.Request) error {
		previous := via[len(via)-1]
		location, _ := parseReference(next.Response.Header.Get("Location")) // the client has parsed it
		next.URL = previous.URL.ResolveReference(location)
		keepMethod(previous, next)
		if hasLeftServer(next) {
			maps.DeleteFunc(next.Header, func(name string, _ []string) bool { return !slices.Contains(harmlessHeaders, name) })
		}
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
