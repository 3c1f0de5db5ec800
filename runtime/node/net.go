package node

import (
	"net/netip"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/net/idna"
)

// maxLabel bounds a label for Punycode, whose time grows with the square of the length. DNS allows 63 bytes.
const maxLabel = 4096

func init() {
	natives["net"] = func(l *library) goja.Value {
		return l.object(map[string]any{"ipVersion": ipVersion, "punycode": punycode})
	}
}

// zoneCharacters are those that Node allows after the % of an IPv6 address. Go allows any.
const zoneCharacters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-.:"

func ipVersion(text string) int {
	switch address, err := netip.ParseAddr(text); {
	case err != nil || strings.Trim(address.Zone(), zoneCharacters) != "":
		return 0
	case address.Is4():
		return 4
	}
	return 6
}

func punycode(label string, toASCII bool) any {
	convert := idna.Punycode.ToUnicode
	if toASCII {
		convert = idna.Punycode.ToASCII
	}
	if len(label) > maxLabel {
		return nil
	}
	converted, err := convert(label)
	if err != nil {
		return nil
	}
	return converted
}
