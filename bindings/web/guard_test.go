package web

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

// relay stands in for every server. It redirects to the query's "to", and else lists the headers that it has got.
type relay struct{}

func (relay) RoundTrip(r *http.Request) (*http.Response, error) {
	if to, ok := strings.CutPrefix(r.URL.RawQuery, "to="); ok {
		return &http.Response{StatusCode: http.StatusFound, Header: http.Header{"Location": {to}}}, nil
	} else if r.URL.Path == "/fail" {
		return nil, io.ErrClosedPipe
	}
	names := strings.Join(slices.Sorted(maps.Keys(r.Header)), " ")
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(names))}, nil
}

func TestARedirectTakesNoKeyToAnotherServer(t *testing.T) {
	const all, harmless = "Accept Authorization Cookie Referer X-Api-Key", "Accept"
	g := through(t, relay{}, "*.test")
	for target, want := range map[string]string{
		"http://a.test?to=/b":                              all,
		"http://a.test?to=https://a.test":                  all,
		"https://a.test?to=http://a.test":                  harmless,
		"http://a.test?to=http://a.test:81":                harmless,
		"http://a.test?to=http://b.a.test":                 harmless,
		"http://me:secret@a.test?to=//b.test":              harmless,
		"http://a.test?to=http://b.test?to=http://a.test":  harmless,
		"http://a.test?to=https://a.test?to=http://a.test": harmless,
	} {
		header := http.Header{"Accept": {"a"}, "Authorization": {"b"}, "Cookie": {"c=d"}, "X-Api-Key": {"e"}}
		if got, err := fetch(t, g, target, header); got != want {
			t.Errorf("%s: got %q, %v", target, got, err)
		}
	}
}

func TestTheHostsRedirectPolicyAppliesAndGrantsNothing(t *testing.T) {
	with := func(policy func(*http.Request, []*http.Request) error) (string, *fault.Error) {
		g := newGuard(&http.Client{Transport: relay{}, CheckRedirect: policy}, listOf(t, "a.test"))
		return fetch(t, g, "http://a.test?to=/b", nil)
	}
	stop := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if got, err := with(stop); got != "" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := with(func(*http.Request, []*http.Request) error { return io.ErrNoProgress }); err == nil ||
		!errors.Is(err, io.ErrNoProgress) {
		t.Errorf("got %v", err)
	}
	if _, err := with(func(r *http.Request, _ []*http.Request) error { r.URL.Host = "b.test"; return nil }); !isDenied(err) {
		t.Errorf("got %v", err)
	}
}

func TestNoErrorShowsAPassword(t *testing.T) {
	g := through(t, relay{}, "a.test")
	for _, target := range []string{
		"http://me:secret@a.test/fail?key=secret", "http://secret@b.test", "ftp://me:secret@a.test", "me:secret@a.test",
		"http://me:secret/x@a.test", "http://me:secret#x@a.test", "http://me:secret@a.test/\n", "http://me:secret@a.test:0",
		"http://a.test?to=http://me:secret@b.test", "http://a.test?to=http://me:secret/x@a.test",
		"http://a.test?to=ftp://me:secret@a.test",
	} {
		_, err := fetch(t, g, target, nil)
		if err == nil || strings.Contains(fmt.Sprint(err, err.Err), "secret") {
			t.Errorf("%q: got %v", target, err)
		}
	}
}
