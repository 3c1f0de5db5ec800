package web

import (
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// hostPattern is one granted host.
type hostPattern struct {
	// name is in canonical form. After a wildcard it is the rest, so ".example.com", or "" for any host.
	name     string
	wildcard bool
	port     uint16 // 0 for any
}

type hostList []hostPattern

func parseHosts(hosts []string) (hostList, error) {
	list := make(hostList, len(hosts))
	for i, host := range hosts {
		var ok bool
		if list[i], ok = parseHost(host); !ok {
			if at := strings.LastIndex(host, "@"); at >= 0 {
				host = "..." + host[at:] // what comes before may be a password
			}
			return nil, fault.New(fault.Argument, "%s is not a host; write name, name:port or *.name, with no scheme "+
				"or path", fault.Quote(host))
		}
	}
	return list, nil
}

// domainName refuses a last label that begins with a digit, since some resolvers read 127.1 or 0x7f000001 as an address.
var domainName = textutil.LazyRegexp(`^([a-z0-9_-]+\.)*[a-z_][a-z0-9_-]*$`)

func parseHost(text string) (p hostPattern, ok bool) {
	host := text
	if name, port, err := net.SplitHostPort(text); err == nil {
		host = name
		if p.port, ok = parsePort(port); !ok {
			return p, false
		}
	} else if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		host = text[1 : len(text)-1]
	}
	if host == "*" {
		p.wildcard = true
		return p, true
	}
	host, p.wildcard = strings.CutPrefix(host, "*.")
	host, err := asciiHost(host)
	p.name = canonicalHost(host)
	if err == nil && isAddress(p.name) {
		return p, !p.wildcard
	}
	ok = err == nil && domainName().MatchString(p.name)
	if p.wildcard {
		p.name = "." + p.name
	}
	return p, ok
}

func parsePort(text string) (_ uint16, ok bool) {
	port, err := strconv.ParseUint(text, 10, 16)
	return uint16(port), err == nil && port > 0
}

// asciiHost writes an international name as DNS has it. Like net/http it leaves others alone, since IDNA would refuse
// an underscore.
func asciiHost(host string) (string, error) {
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		return idna.Lookup.ToASCII(host)
	}
	return host, nil
}

// canonicalHost gives one spelling to the ASCII names and the addresses that mean the same.
func canonicalHost(host string) string {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().String()
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func (p hostPattern) hasPort(port uint16) bool { return p.port == 0 || p.port == port }

// hasHost reports whether a URL may name the host, which is in ASCII.
func (l hostList) hasHost(host string, port uint16) bool {
	host = canonicalHost(host)
	return slices.ContainsFunc(l, func(p hostPattern) bool {
		if !p.wildcard {
			return p.hasPort(port) && host == p.name
		}
		// An IPv6 address can end as a name does, through its zone: "::1%.example.com".
		return p.hasPort(port) && (p.name == "" || strings.HasSuffix(host, p.name) && host != p.name && !isAddress(host))
	})
}

// addresses returns the part of the list that checkAddress looks at.
func (l hostList) addresses() hostList {
	return slices.DeleteFunc(slices.Clone(l), func(p hostPattern) bool { return p.name != "localhost" && !isAddress(p.name) })
}

// checkAddress refuses an address that is neither public nor on the list.
func (l hostList) checkAddress(to netip.AddrPort) error {
	address := to.Addr().Unmap()
	if isPublic(address) || slices.ContainsFunc(l, func(p hostPattern) bool {
		return p.hasPort(to.Port()) && (p.name == address.String() || p.name == "localhost" && address.IsLoopback())
	}) {
		return nil
	}
	return denied("the address %s is not public, and is not granted", netip.AddrPortFrom(address, to.Port()))
}

func denied(format string, args ...any) error {
	return fault.New(fault.Denied, format, args...).Advise(fault.HostGrant, "; the host can grant it with web.Module")
}

var (
	// globalIPv6 is the only block that is given out for the internet. Outside it lie the addresses that are local, and
	// most that stand for an IPv4 address.
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// nat64 holds an IPv4 address in its last four bytes (RFC 6052). On a network without IPv4, DNS gives such an
	// address for a public server too.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")

	// specialBlocks has the blocks which are not public, and which package netip has no method for. Those that are only
	// for documentation lead nowhere, and are left out.
	specialBlocks = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),     // this network, RFC 1122
		netip.MustParsePrefix("100.64.0.0/10"), // carrier-grade NAT, RFC 6598
		netip.MustParsePrefix("192.0.0.0/24"),  // protocol assignments, RFC 6890
		netip.MustParsePrefix("198.18.0.0/15"), // benchmarking, RFC 2544
		netip.MustParsePrefix("240.0.0.0/4"),   // reserved, RFC 1112
		netip.MustParsePrefix("2001::/23"),     // protocol assignments, Teredo among them, RFC 2928
		netip.MustParsePrefix("2002::/16"),     // 6to4, RFC 3056
	}
)

// isPublic takes an address that is not IPv4-mapped. One with a zone is in no prefix, and so is not public.
func isPublic(address netip.Addr) bool {
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() && (address.Is4() || globalIPv6.Contains(address)) &&
		!slices.ContainsFunc(specialBlocks, func(block netip.Prefix) bool { return block.Contains(address) })
}
