package web

import (
	"errors"
	"net"
	"net/url"
	"strings"
	"syscall"

	"github.com/sennit/sennit/core/fault"
)

// failure gives an error of a request its code, and the URL as its path.
func failure(shownURL string, err error) *fault.Error {
	if wrapped, ok := err.(*url.Error); ok {
		err = wrapped.Err // the wrapper quotes a URL, at times with its password
	}
	var located fault.Error
	if known, ok := errors.AsType[*fault.Error](err); ok {
		located = *known
	} else if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		located = *timedOut("the HTTP client stopped waiting: %s", foreignText(err.Error()))
	} else {
		located = *fault.New(fault.IO, "%s", foreignText(err.Error())).Because(err)
	}
	located.Path = shownURL
	return &located
}

// shownURL leaves out the user and the query, which often holds a key.
func shownURL(target *url.URL) string {
	return shorten((&url.URL{Scheme: target.Scheme, Host: target.Host, Path: target.Path}).String())
}

// timedOut has a cause that differs from a context's error, so that a host can tell it from the script's own deadline.
func timedOut(format string, args ...any) *fault.Error {
	return fault.New(fault.Limit, format, args...).Because(syscall.ETIMEDOUT)
}

// maxShownBytes bounds what a message repeats of a URL, or of a server's words.
const maxShownBytes = 500

func shorten(text string) string {
	if len(text) > maxShownBytes {
		return strings.ToValidUTF8(text[:maxShownBytes], "") + "..."
	}
	return text
}

// foreignText fits a server's words into a message, where back quotes would mark the name of an option.
func foreignText(text string) string {
	return fault.Printable(strings.ReplaceAll(shorten(text), "`", "'"))
}
