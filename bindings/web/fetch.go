package web

import (
	"context"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/charmap"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// fetchCalls declares what JavaScript's fetch needs beyond the module http: a request and a response whose bodies come
// in pieces. No script can reach these calls directly.
func (g *guard) fetchCalls() []*bridge.Function {
	open := b.Func2("open", "", func(caller *b.Instance, all *exchanges) (*exchange, error) {
		return newExchange(caller.Context(), g, all, bridge.Of(caller).MaxHeld()), nil
	}, b.Caller, exchangesOfVM, exchangeType)
	return append(bridge.ModuleRef(b.NewModule("fetch", "", open)).Module().Functions, exchangeCalls...)
}

// fetchRequest is a request as fetch describes it.
type fetchRequest struct {
	message
	redirect string
	streamed bool
}

// head is a response without its body.
type head struct {
	Status          int
	StatusText, URL string
	Headers         map[string][]string
	Redirected      bool
}

// piece is a part of a response's body.
type piece struct {
	Data []byte
	Last bool
}

var (
	exchangesOfVM = b.State[exchanges]()
	exchangeType  = b.Handle[*exchange]("Exchange", "", nil)

	fetchRequestType = b.Options("FetchRequest",
		b.NewField("method", "", b.Derive(b.String, parseMethod, nil), func(r *fetchRequest) *string { return &r.method }),
		b.NewField("headers", "", b.Derive(b.Map(b.String), parseFetchHeaders, nil),
			func(r *fetchRequest) *http.Header { return &r.header }),
		b.NewField("body", "", b.Optional(b.Bytes), func(r *fetchRequest) **[]byte { return &r.body }),
		b.NewField("streamed", "", b.Bool, func(r *fetchRequest) *bool { return &r.streamed }),
		b.NewField("redirect", "", b.Word("follow", "manual", "error"), func(r *fetchRequest) *string { return &r.redirect }))

	headType = b.Record("Head",
		b.NewField("status", "", b.Int, func(h *head) *int { return &h.Status }),
		b.NewField("status_text", "", b.String, func(h *head) *string { return &h.StatusText }),
		b.NewField("url", "", b.String, func(h *head) *string { return &h.URL }),
		b.NewField("headers", "", b.Map(b.Strings), func(h *head) *map[string][]string { return &h.Headers }),
		b.NewField("redirected", "", b.Bool, func(h *head) *bool { return &h.Redirected }))

	pieceType = b.Record("Piece",
		b.NewField("data", "", b.Bytes, func(p *piece) *[]byte { return &p.Data }),
		b.NewField("last", "", b.Bool, func(p *piece) *bool { return &p.Last }))

	exchangeCalls = declareExchangeCalls()
)

func declareExchangeCalls() []*bridge.Function {
	self := exchangeType.Arg("exchange")
	module := bridge.ModuleRef(b.NewModule("fetch", "",
		b.Async(b.Func4("send", "", (*exchange).send, self, b.Caller, urlType.Arg("url"), fetchRequestType.Arg("options"),
			headType)),
		b.Async(b.Func3("write", "", (*exchange).write, self, b.Caller, b.Optional(b.Bytes).Arg("data"), b.Bool)),
		b.Async(b.Func2("read", "", (*exchange).read, self, b.Caller, pieceType)),
		b.Func1("code", "", b.Pure1(func(x *exchange) string { return nodeCode(context.Cause(x.ctx)) }), self, b.String),
	)).Module()
	bridge.MarkWaits(module, "send", "write", "read")
	return module.Functions
}

// parseFetchHeaders takes each character of a value for one byte: https://fetch.spec.whatwg.org/#headers-class.
func parseFetchHeaders(given map[string]string) (http.Header, error) {
	lists := make(map[string][]string, len(given))
	for name, value := range given {
		raw, err := charmap.ISO8859_1.NewEncoder().String(value)
		if err != nil {
			return nil, fault.New(fault.Argument, "the header %s has a character above U+00FF; encode it", fault.Quote(name))
		}
		lists[name] = []string{raw}
	}
	return parseHeaders(lists)
}

func headOf(answer *http.Response) head {
	_, reason, _ := strings.Cut(answer.Status, " ")
	h := head{
		Status: answer.StatusCode, StatusText: validText(reason), URL: withoutUser(answer.Request.URL).String(),
		Redirected: answer.Request.Response != nil, Headers: make(map[string][]string, len(answer.Header)),
	}
	for name, values := range answer.Header {
		for _, value := range values {
			h.Headers[name] = append(h.Headers[name], latin1(value))
		}
	}
	if len(answer.TransferEncoding) > 0 { // the transport has taken it out of the header
		h.Headers["Transfer-Encoding"] = answer.TransferEncoding
	}
	return h
}

// streamBody makes a request read its body from a stream, whose length is unknown unless a header gives it.
func streamBody(request *http.Request, stream io.ReadCloser) error {
	request.Body, request.ContentLength = stream, -1
	if length := request.Header.Get("Content-Length"); length != "" {
		size, err := strconv.ParseUint(length, 10, 63)
		if err != nil {
			return fault.New(fault.Argument, `the header "Content-Length" is %s; give a count of bytes`, fault.Quote(length))
		}
		request.ContentLength = int64(size)
	}
	return nil
}

// errnoCodes has Winsock's numbers too, which differ from those that package syscall gives these names on Windows.
var errnoCodes = map[syscall.Errno]string{
	syscall.ECONNREFUSED: "ECONNREFUSED", 10061: "ECONNREFUSED", syscall.ECONNRESET: "ECONNRESET", 10054: "ECONNRESET",
	syscall.EHOSTUNREACH: "EHOSTUNREACH", 10065: "EHOSTUNREACH", syscall.ENETUNREACH: "ENETUNREACH", 10051: "ENETUNREACH",
	syscall.ETIMEDOUT: "ETIMEDOUT", syscall.EPIPE: "EPIPE", syscall.EMFILE: "EMFILE",
}

// nodeCode gives the code that Node has for a failure, or "". It is found here, since the types of errors do not cross
// to a worker.
func nodeCode(err error) string {
	if known, ok := errors.AsType[*fault.Error](err); ok && known.Code == fault.Denied {
		return "EACCES"
	} else if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return "ENOTFOUND"
	} else if ok {
		return "EAI_AGAIN"
	} else if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errnoCodes[errno]
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "UND_ERR_SOCKET"
	} else if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "ERR_TLS_CERT_ALTNAME_INVALID"
	} else if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "UNABLE_TO_VERIFY_LEAF_SIGNATURE"
	} else if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "CERT_HAS_EXPIRED"
	}
	return ""
}

// sendFetch is send with fetch's modes of redirection.
func (g *guard) sendFetch(ctx context.Context, target *url.URL, r fetchRequest) (*http.Response, error) {
	request, err := r.newRequest(ctx, target)
	if err != nil {
		return nil, err
	}
	client := *g.client()
	follow := client.CheckRedirect
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		// A stream cannot be sent twice, and only a 303 is sure to want no body.
		if r.redirect != "follow" || r.streamed && len(via) == 1 && next.Response.StatusCode != http.StatusSeeOther {
			return http.ErrUseLastResponse
		}
		return follow(next, via)
	}
	answer, err := client.Do(request)
	switch {
	case err != nil || !isRedirect(answer.StatusCode) || r.redirect == "manual":
		return answer, err
	case r.redirect == "error":
		err = fault.New(fault.IO, "unexpected redirect")
	case r.streamed && answer.Header.Get("Location") != "":
		err = fault.New(fault.IO, "the server redirects, and a stream cannot be sent again; use the final URL, or "+
			"give the body as bytes")
	default:
		return answer, nil
	}
	_ = answer.Body.Close() // it is not wanted
	return nil, err
}
