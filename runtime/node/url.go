package node

import (
	"strings"

	"github.com/dop251/goja"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/realm"
)

// maxURLStart limits what comes before the query, where the parser takes quadratic time and cannot be interrupted.
const maxURLStart = 16 << 10

func init() {
	natives["url"] = urlNatives
	globals["URL"] = exportOf("internal/url", "URL")
	globals["URLSearchParams"] = exportOf("internal/url_search_params", "URLSearchParams")
}

func urlNatives(l *library) goja.Value {
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"parse":  parseURL,
		"update": updateURL,
		"domainToUnicode": func(c nativeCall) any {
			name, _ := idna.ToUnicode(c.text(0)) // a label that does not decode stays as it is
			return name
		},
	})
}

// parseURL takes a URL and an optional base. It returns the URL's parts, or null if either is not valid.
func parseURL(c nativeCall) any {
	parse := whatwg.Parse
	if !goja.IsUndefined(c.Argument(1)) {
		base, err := whatwg.Parse(c.urlText(1))
		if err != nil {
			return goja.Null()
		}
		parse = base.Parse
	}
	parsed, err := parse(c.urlText(0))
	if err != nil {
		return goja.Null()
	}
	return urlParts(c, parsed)
}

// updateURL takes a valid URL, the name of a part and a new value, and returns the new parts. As the URL Standard says,
// a value that is not valid is ignored.
func updateURL(c nativeCall) any {
	u, err := whatwg.Parse(c.text(0))
	if err != nil {
		c.Binding.Throw(err)
	}
	setters := map[string]func(string){
		"protocol": u.SetProtocol, "username": u.SetUsername, "password": u.SetPassword, "host": u.SetHost,
		"hostname": u.SetHostname, "port": u.SetPort, "pathname": u.SetPathname, "search": u.SetSearch, "hash": u.SetHash,
	}
	part, value := c.text(1), c.text(2)
	if part != "search" && part != "hash" {
		c.checkURLStart(value)
	}
	setters[part](value)
	return urlParts(c, u)
}

// urlText returns an argument that is about to be parsed, after checking its length. A data URL has no host or
// segments, so it parses in linear time and needs no limit.
func (c nativeCall) urlText(index int) string {
	text := c.text(index)
	if data, ok := strings.CutPrefix(text, "data:"); ok && data != "" && data[0] > ' ' && data[0] != '/' {
		return text
	}
	start, _, _ := strings.Cut(text, "#")
	start, _, _ = strings.Cut(start, "?")
	c.checkURLStart(start)
	return text
}

func (c nativeCall) checkURLStart(text string) {
	if len(text) > maxURLStart {
		c.Binding.Throw(fault.New(fault.Limit,
			"this URL has more than the %d bytes allowed before the query; put long data after the ?", maxURLStart))
	}
}

func urlParts(c nativeCall, u *whatwg.Url) *goja.Object {
	href := u.Href(false)
	c.reserve(len(href))
	parts := c.VM.CreateObject(nil)
	for _, part := range [][2]string{
		{"href", href}, {"protocol", u.Protocol()}, {"username", u.Username()}, {"password", u.Password()},
		{"host", u.Host()}, {"hostname", u.Hostname()}, {"port", u.Port()}, {"pathname", u.Pathname()},
		{"search", u.Search()}, {"hash", u.Hash()},
	} {
		realm.Must(parts.Set(part[0], part[1]))
	}
	return parts
}
