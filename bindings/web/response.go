package web

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/charmap"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// maxUnannouncedBytes bounds a body whose length the server has not given, and which may have no end. A trusted script's
// MaxBytes can be more than the machine has.
const maxUnannouncedBytes = 1 << 30

const maxBlockBytes = 1 << 20

// limits bounds the bytes of one body, and of all that a VM is reading at once.
type limits struct {
	one, all int
	arriving *atomic.Int64
}

func (l limits) tooLarge() error {
	return fault.New(fault.Limit, `the body has more than the %d bytes allowed; ask for less, as with the header "Range"`,
		l.one)
}

// read takes a body in blocks, and joins them only once it is whole, so one without end costs no more than the limit.
// io.ReadAll would take two and a half times that. A body of the expected size is not copied.
func (l limits) read(source io.Reader, expected int) ([]byte, error) {
	var blocks [][]byte
	total, held := 0, 0
	defer func() { l.arriving.Add(-int64(held)) }()
	for size := expected; ; size = min(total+bytes.MinRead, maxBlockBytes, l.one-total) {
		held += size
		if l.arriving.Add(int64(size)) > int64(l.all) {
			return nil, fault.New(fault.Limit, "the bodies of unfinished requests have more than %d bytes together; start "+
				"fewer at once", l.all)
		}
		// One more byte shows whether the body goes on, and the spare room keeps the buffer from growing.
		block := bytes.NewBuffer(make([]byte, 0, size+1+bytes.MinRead))
		_, err := block.ReadFrom(io.LimitReader(source, int64(size)+1))
		blocks, total = append(blocks, block.Bytes()), total+block.Len()
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, cutOff(int64(total), err)
		case err != nil:
			return nil, err
		case total > l.one:
			return nil, l.tooLarge()
		case total == expected:
			return block.Bytes(), nil
		case block.Len() <= size:
			return bytes.Join(blocks, nil), nil
		}
	}
}

// content returns the body without its compression. The transport undoes only the gzip that it has asked for itself,
// and not what a script has. A part of a compressed body cannot be read alone, and stays as it is.
func content(answer *http.Response) (io.Reader, error) {
	coding := strings.ToLower(answer.Header.Get("Content-Encoding")) // x-gzip is gzip, by RFC 9110, section 8.4.1.3
	if coding != "gzip" && coding != "x-gzip" || answer.StatusCode == http.StatusPartialContent {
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

func cutOff(total int64, cause error) error {
	return fault.New(fault.IO, "the body is cut off after %d bytes", total).Because(cause)
}

// lacksBody reports whether the headers describe a body that is not sent.
func lacksBody(answer *http.Response) bool {
	return answer.Request.Method == http.MethodHead || answer.StatusCode == http.StatusNoContent ||
		answer.StatusCode == http.StatusNotModified
}

func readBody(answer *http.Response, l limits) ([]byte, error) {
	if lacksBody(answer) {
		return nil, nil
	} else if answer.ContentLength > int64(l.one) {
		return nil, l.tooLarge()
	}
	source, err := content(answer)
	if err != nil {
		return nil, err
	}
	if answer.ContentLength <= 0 { // a host's own transport may leave it at 0
		l.one = min(l.one, maxUnannouncedBytes)
	}
	return l.read(source, int(min(max(answer.ContentLength, 0), maxUnannouncedBytes)))
}

// decodeBody turns a body into text, which may share its memory.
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
	// A byte order mark outranks the charset: https://encoding.spec.whatwg.org/#decode.
	_, mark := utf.DetectBOM(body, utf.Auto)
	var err error
	if charset := parameters["charset"]; named != nil {
		encoding = *named
	} else if charset != "" && mark == 0 {
		if encoding, err = utf.Lookup(charset); err != nil {
			return "", fault.New(fault.Encoding, "the charset %s is unknown"+advice, fault.Quote(charset))
		}
	}
	if found, mark := utf.DetectBOM(body, encoding); found == utf.UTF8 {
		body, err = body[mark:], utf.Validate(body, utf.UTF8)
	} else {
		body, err = chunked.Recode(caller, body, encoding, utf.UTF8, utf.Options{})
	}
	if sequence, ok := errors.AsType[textutil.BadSequence](err); ok {
		bad, _ := errors.AsType[*fault.Error](err)
		bad.Message = sequence.Problem + advice
	}
	return unsafe.String(unsafe.SliceData(body), len(body)), err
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
		joined[name] = validText(strings.Join(values, separator))
	}
	return joined
}

func validText(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	return latin1(raw)
}

// latin1 decodes HTTP's older charset, in which any byte is text.
func latin1(raw string) string {
	text, _ := charmap.ISO8859_1.NewDecoder().String(raw)
	return text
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
