package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/sennit/sennit/core/fault"
)

// message is what a request sends. Each part may be left out.
type message struct {
	method string
	header http.Header
	body   *[]byte
	// stream takes the place of body.
	stream io.ReadCloser
}

func parseURL(text string) (*url.URL, error) {
	target, err := parseReference(text)
	if err != nil && strings.Contains(text, "@") { // the reason may quote a part of the password
		return nil, fault.New(fault.Argument, "this is not a URL; check that its user and password are percent-encoded")
	} else if err != nil {
		return nil, fault.New(fault.Argument, "this is not a URL: %s", foreignText(errors.Unwrap(err).Error()))
	}
	_, err = originOf(target)
	return target, err
}

// parseReference is url.Parse for a URL as people write it. Package url would send the query as it is, even with a
// space. And if any byte of the path needs an escape, it would encode the path anew, so that %2F became a slash.
func parseReference(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil {
		return nil, err
	}
	parsed.RawPath, parsed.RawQuery = escape(parsed.RawPath, " \"<>\\^`{|}"), escape(parsed.RawQuery, " ")
	return parsed, nil
}

// escape percent-encodes the given bytes, and those beyond ASCII.
func escape(text, unsafe string) string {
	var escaped []byte
	for _, c := range []byte(text) {
		if c > '~' || strings.IndexByte(unsafe, c) >= 0 {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

func withoutUser(target *url.URL) *url.URL {
	bare := *target
	bare.User = nil
	return &bare
}

func parseMethod(given string) (string, error) {
	method := strings.ToUpper(given)
	if !httpguts.ValidHeaderFieldName(given) { // a method is a token too, by RFC 9110, section 9.1
		return "", fault.New(fault.Argument, `%s is not a method; use one such as "GET" or "POST"`, fault.Quote(given))
	} else if method == http.MethodConnect {
		return "", fault.New(fault.Argument, "CONNECT would open a tunnel to another server, which is not supported")
	}
	return method, nil
}

// transportHeaders are for the transport to set. It would ignore most of them, and Host could name a server that is not
// granted, at the address of one that is.
var transportHeaders = []string{"Host", "Trailer", "Transfer-Encoding", "Upgrade"}

// parseHeaders quotes no value in its errors, since one may be a key.
func parseHeaders(given map[string][]string) (http.Header, error) {
	header := make(http.Header, len(given))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, fault.New(fault.Argument, "%s is not the name of a header; use letters, digits and hyphens",
				fault.Quote(name))
		} else if slices.Contains(transportHeaders, http.CanonicalHeaderKey(name)) {
			return nil, fault.New(fault.Argument, "a script cannot set the header %s; leave it out", fault.Quote(name))
		}
		for _, value := range given[name] {
			if !httpguts.ValidHeaderFieldValue(value) {
				return nil, fault.New(fault.Argument, "the header %s has a line break or another control character; "+
					"remove it", fault.Quote(name))
			}
			header.Add(name, value)
		}
	}
	if len(header["User-Agent"]) > 1 { // the transport would send only the first
		return nil, fault.New(fault.Argument, `the header "User-Agent" cannot be repeated; give one value`)
	}
	return header, nil
}

func (m message) newRequest(ctx context.Context, target *url.URL) (*http.Request, error) {
	method, body := http.MethodGet, io.Reader(nil)
	if m.body != nil {
		// A transport may read on after the request has returned, when the script can change its bytes.
		method, body = http.MethodPost, bytes.NewReader(bytes.Clone(*m.body))
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(m.method, method), target.String(), body)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, m.header)
	if m.stream != nil {
		return request, streamBody(request, m.stream)
	}
	for _, length := range m.header["Content-Length"] {
		if length != strconv.FormatInt(request.ContentLength, 10) {
			return nil, fault.New(fault.Argument, `the header "Content-Length" is %s, but the body has %d bytes; leave the `+
				"header out", fault.Quote(length), request.ContentLength)
		}
	}
	return request, nil
}
