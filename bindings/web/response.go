package web

import (
	"compress/gzip"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

// maxUnannouncedBytes bounds a body whose length the server has not given, and which may have no end. A trusted script's
// MaxBytes can be more than the machine has.
const maxUnannouncedBytes = 1 << 30

// limits bounds the bytes of one body, and of all that a VM is reading at once.
type limits struct {
	one, all int
	arriving *atomic.Int64
}

func (l limits) tooLarge() error {
	return fault.New(fault.Limit, `the body has more than the %d bytes allowed; ask for less, as with the header "Range"`,
		l.one)
}

// boundedReader fails once its limits are passed.
type boundedReader struct {
	limits
	source io.Reader
	count  int64
}

func (r *boundedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.count += int64(n)
	switch all := r.arriving.Add(int64(n)); {
	case r.count > int64(r.one):
		return 0, r.tooLarge()
	case all > int64(r.all):
		return 0, fault.New(fault.Limit, "the bodies of unfinished requests have more than %d bytes together; start "+
			"fewer at once", r.all)
	}
	return n, err
}

// content returns the body without its compression. The transport undoes only the gzip that it has asked for itself,
// and not what a script has. A part of a compressed body cannot be read alone, and stays as it is.
func content(answer *http.Response) (io.Reader, error) {
	if !strings.EqualFold(answer.Header.Get("Content-Encoding"), "gzip") || answer.StatusCode == http.StatusPartialContent {
		return answer.Body, nil
	}
	plain, err := gzip.NewReader(answer.Body)
	if err == io.EOF {
		return http.NoBody, nil
	}
	answer.Header.Del("Content-Encoding")
	answer.Header.Del("Content-Length")
	answer.ContentLength = -1
	return plain, err
}

func readBody(answer *http.Response, l limits) ([]byte, error) {
	if answer.ContentLength > int64(l.one) && answer.Request.Method != http.MethodHead &&
		answer.StatusCode != http.StatusNotModified {
		return nil, l.tooLarge()
	}
	source, err := content(answer)
	if err != nil {
		return nil, err
	}
	if answer.ContentLength < 0 {
		l.one = min(l.one, maxUnannouncedBytes)
	}
	bounded := &boundedReader{limits: l, source: source}
	defer func() { l.arriving.Add(-bounded.count) }()
	body, err := io.ReadAll(bounded)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fault.New(fault.IO, "the body is cut off after %d bytes", len(body)).Because(err)
	}
	return body, err
}

// decodeBody turns a body into text, by the named encoding or else by the response's charset.
func decodeBody(caller *b.Instance, body []byte, header http.Header, named *utf.Encoding) (string, error) {
	const advice = "; name the body's `encoding`, or \"binary\" for bytes"
	if len(body) == 0 {
		return "", nil
	}
	if coding := header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return "", fault.New(fault.Format, "the body is compressed as %s, which is not read here; leave out the header "+
			"\"Accept-Encoding\", or give the `encoding` \"binary\"", fault.Quote(coding))
	}
	encoding := utf.Auto
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // a malformed type names no charset
	if charset := parameters["charset"]; named != nil {
		encoding = *named
	} else if charset != "" {
		var err error
		if encoding, err = utf.Lookup(charset); err != nil {
			return "", fault.New(fault.Encoding, "the charset %s is unknown"+advice, fault.Quote(charset))
		}
	}
	text, err := chunked.Recode(caller, body, encoding, utf.UTF8, utf.Options{})
	if bad, ok := errors.AsType[*fault.Error](err); ok && bad.Code == fault.Encoding {
		advised := *bad
		advised.Message += advice
		err = &advised
	}
	return string(text), err
}

// joinHeaders gives each name one value, as RFC 9110, section 5.3 allows for all but Set-Cookie, whose dates have
// commas.
func joinHeaders(header http.Header) map[string]string {
	joined := make(map[string]string, len(header))
	for name, values := range header {
		name, separator := strings.ToLower(name), ", "
		if name == "set-cookie" {
			separator = "\n"
		}
		value := strings.Join(values, separator)
		if !utf8.ValidString(value) {
			value, _ = charmap.ISO8859_1.NewDecoder().String(value) // HTTP's older charset, in which any byte is text
		}
		joined[name] = value
	}
	return joined
}

// statusError reads only the start of the body, which often says what is wrong.
func statusError(answer *http.Response) error {
	status := strings.TrimSpace(strconv.Itoa(answer.StatusCode) + " " + http.StatusText(answer.StatusCode))
	failed := fault.New(fault.IO, "the server answered %s; with `check` set to false that is no error", status)
	if source, err := content(answer); err == nil {
		start, _ := io.ReadAll(io.LimitReader(source, maxShownBytes+1)) // the status matters more than a failed read
		if said := strings.Join(strings.Fields(shorten(string(start))), " "); said != "" {
			failed.Message += "\nIt said: " + foreignText(said)
		}
	}
	return failed
}
