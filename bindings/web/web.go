// Package web declares the script module http, which reaches only the hosts that it is granted. It is apart from
// package std so that a program which grants no HTTP links no net/http.
//
// web.go has the declaration. It rests on a guard, which knows nothing of scripts: hosts.go has the list of hosts and
// the addresses that are not public, dial.go checks each connection, and guard.go each request. redirect.go says what a
// redirect carries, request.go builds a request from a script's values, response.go reads the answer, and errors.go
// words a failure.
//
// JavaScript's fetch uses the same guard. fetch.go declares its calls, exchange.go streams the bodies of one request,
// and exchanges.go bounds what all of a VM's hold.
package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/bridge"
)

// Module returns the module http, which sends requests through client, or through http.DefaultClient if that is nil.
//
// Scripts reach only the given hosts, also after a redirect. Each is a name or an IP address, "*.name" for the names
// below one, or "*" for any, and may end in ":port". With a host in any other form, script.New fails.
//
// A loopback, private, link-local or otherwise special address is refused when it is dialled, unless hosts has that
// address, or has "localhost" and it is a loopback address. For that the module uses a copy of the client's transport,
// with no proxy. Modules that grant the same addresses share the copy and its connections. A transport that is no
// *http.Transport is used as it is, and answers for its own dialling.
func Module(client *http.Client, hosts ...string) b.Module {
	list, err := parseHosts(hosts)
	g := newGuard(cmp.Or(client, http.DefaultClient), list)
	declare := func(name, doc string) b.Member {
		return b.Func4(name, doc, g.request, b.Caller, arrivingBytes, urlType.Arg("url"), requestOptions, responseType).
			Example(`"https://example.com/hello", {"timeout": 5}`)
	}
	module := b.NewModule("http", "Requests to the web servers that the host grants.",
		declare("request", "Sends a request, follows its redirects, and reads the whole response. A status of 400 or "+
			"more is an error."),
		b.Async(declare("start", "Is `request` while the script goes on, so that several requests can run at once.")),
	)
	declared := bridge.ModuleRef(module).Module()
	declared.Err, declared.SystemCalls = err, g.fetchCalls
	return module
}

type options struct {
	message
	timeout  time.Duration
	check    *bool
	encoding bodyEncoding
}

// bodyEncoding is the option encoding. Its zero value leaves the choice to the response.
type bodyEncoding struct {
	named  *utf.Encoding
	binary bool
}

// response has exported fields, since only those are counted in full towards the bound on the results of tasks.
type response struct {
	Status  int
	Headers map[string]string
	Text    string
	Bytes   []byte
	URL     string
}

var (
	// arrivingBytes counts the bodies that one VM's requests are reading.
	arrivingBytes = b.State[atomic.Int64]()

	urlType = b.Derive(b.String, parseURL, nil)

	requestOptions = b.Options("RequestOptions",
		b.NewField("method", `"GET" by default, or "POST" if there is a body.`, b.Derive(b.String, parseMethod, nil),
			func(o *options) *string { return &o.method }),
		b.NewField("headers", "The headers to send, by name. A list repeats one.",
			b.Derive(b.Map(b.Derive(b.OneOf(b.String, b.Strings), asList, nil)), parseHeaders, nil),
			func(o *options) *http.Header { return &o.header }),
		b.NewField("body", "What to send; nothing by default.", b.Optional(b.Bytes),
			func(o *options) **[]byte { return &o.body }),
		b.NewField("timeout", `Give up after this many seconds in all, or after a time such as "500ms".`,
			b.Derive(b.OneOf(b.Float, b.String), bridge.ParseTimeout, nil),
			func(o *options) *time.Duration { return &o.timeout }),
		b.NewField("check", "With false, a status of 400 or more is returned and not raised.", b.Optional(b.Bool),
			func(o *options) **bool { return &o.check }),
		b.NewField("encoding", `That of the response's body; by default its charset, else UTF-8. "binary" gives bytes.`,
			b.Derive(b.String, parseEncoding, nil), func(o *options) *bodyEncoding { return &o.encoding }),
	).Arg("options")

	responseType = b.OneOf(
		responseRecord("HttpResponse", b.String, func(r *response) *string { return &r.Text }),
		responseRecord("BinaryHttpResponse", b.Bytes, func(r *response) *[]byte { return &r.Bytes }),
	).SecondWhen("encoding", "binary")
)

func responseRecord[T any](name string, body b.Type[T], in func(*response) *T) b.Type[response] {
	return b.Record(name,
		b.NewField("status", "The status code, such as 200.", b.Int, func(r *response) *int { return &r.Status }),
		b.NewField("headers", `By name in lower case. Repeated ones are joined with ", ", or for set-cookie a line break.`,
			b.Map(b.String), func(r *response) *map[string]string { return &r.Headers }),
		b.NewField("body", "The content, decompressed.", body, in),
		b.NewField("url", "Where it came from, after any redirects.", b.String, func(r *response) *string { return &r.URL }))
}

func asList(values b.Either[string, []string]) ([]string, error) {
	if values.IsSecond {
		return values.Second, nil
	}
	return []string{values.First}, nil
}

func parseEncoding(name string) (bodyEncoding, error) {
	if strings.EqualFold(name, "binary") {
		return bodyEncoding{binary: true}, nil
	}
	named, err := utf.Lookup(name)
	return bodyEncoding{named: &named}, err
}

func (g *guard) request(caller *b.Instance, arriving *atomic.Int64, target *url.URL,
	o options) (b.Either[response, response], error) {
	ctx := caller.Context()
	if o.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, o.timeout)
		defer cancel()
	}
	var result response
	answer, err := g.send(ctx, target, o.message)
	if err == nil {
		target = answer.Request.URL
		result, err = o.read(caller, arriving, answer)
	}
	switch {
	case err == nil:
	case caller.Err() != nil:
		err = caller.Err()
	case ctx.Err() != nil:
		err = failure(shownURL(target), timedOut("the server did not finish within the `timeout` of %v", o.timeout))
	default:
		err = failure(shownURL(target), err)
	}
	if o.encoding.binary {
		return b.Either[response, response]{Second: result, IsSecond: true}, err
	}
	return b.Either[response, response]{First: result}, err
}

func (o *options) read(caller *b.Instance, arriving *atomic.Int64, answer *http.Response) (r response, err error) {
	defer answer.Body.Close() //nolint:errcheck // a failure to read is reported by the read
	if answer.StatusCode >= http.StatusBadRequest && (o.check == nil || *o.check) {
		return r, statusError(answer)
	}
	vm := bridge.Of(caller)
	bounds := limits{vm.MaxBytes, vm.MaxHeld(), arriving}
	if vm.Remote {
		bounds.one = min(bounds.one, bridge.MaxMessage)
	}
	body, err := readBody(answer, bounds)
	if err != nil {
		return r, err
	}
	r.Status, r.Headers, r.URL = answer.StatusCode, joinHeaders(answer.Header), withoutUser(answer.Request.URL).String()
	if o.encoding.binary {
		r.Bytes = body
	} else {
		r.Text, err = decodeBody(caller, body, answer.Header, o.encoding.named)
	}
	return r, err
}
