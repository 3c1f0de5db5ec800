package web

import (
	"net"
	"net/netip"
	"strings"
	"testing"
)

func listOf(t *testing.T, hosts string) hostList {
	t.Helper()
	list, err := parseHosts(strings.Fields(hosts))
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestMalformedHostsAreRefused(t *testing.T) {
	for _, host := range []string{
		"", ".", " a.test", "a..test", ".a.test", "http://a.test", "a.test/", "a.test:", ":80", "a.test:0", "a.test:65536",
		"a.test:http", "a.test:+80", "me@a.test", "*a.test", "a.*.test", "*.*.test", "*.", "**", "*.1.2.3.4", "*.3.4",
		"127.1", "0x7f000001", "10.0.0.0/8", "[::1", "a.test,b.test", "a\u202e.test",
	} {
		if _, err := parseHosts([]string{"ok.test", host}); err == nil {
			t.Errorf("%q is accepted", host)
		}
	}
}

func TestWhichURLsAListGrants(t *testing.T) {
	for _, c := range []struct{ hosts, granted, refused string }{
		{"", "", "http://a.test"},
		{"A.test", "http://a.test https://A.TEST.:8443/x http://b.test@a.test", "http://b.a.test http://a.test@b.test"},
		{"a.test:443", "https://a.test http://a.test:443", "http://a.test https://a.test:444"},
		{"*.a.test", "http://b.a.test http://c.b.a.test:1",
			"http://a.test http://.a.test http://ba.test http://b.a.test.c http://[::1%25.a.test]"},
		{"*.a.test:80", "http://b.a.test", "https://b.a.test"},
		{"bücher.test my_db", "http://xn--bcher-kva.test http://BÜCHER.test http://my_db", "http://bucher.test"},
		{"::1 [::2] [::3]:80", "http://[0::1] http://[::2]:5 http://[::3]", "https://[::3] http://localhost"},
		{"localhost", "http://localhost:8080", "http://127.0.0.1"},
		{"*:443", "https://a.test https://192.0.2.1", "http://a.test"},
	} {
		list := listOf(t, c.hosts)
		for want, urls := range map[bool]string{true: c.granted, false: c.refused} {
			for text := range strings.FieldsSeq(urls) {
				target, err := parseURL(text)
				if err != nil {
					t.Fatal(text, err)
				}
				if to, _ := originOf(target); list.hasHost(to.host, to.port) != want {
					t.Errorf("%q grants %s: want %v", c.hosts, text, want)
				}
			}
		}
	}
}

// These addresses are only compared, and never dialled.
func TestWhichAddressesAListGrants(t *testing.T) {
	for _, c := range []struct{ hosts, granted, refused string }{
		{"*", "192.0.2.1 100.128.0.1 172.32.0.1 2001:db8::1 ::ffff:192.0.2.1 64:ff9b::192.0.2.1",
			`127.0.0.1 127.9.9.9 ::1 0.0.0.0 0.1.2.3 :: 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 192.0.0.1
			198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 fc00::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 ::ffff:127.0.0.1
			::ffff:10.0.0.1 ::127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b::127.0.0.1 64:ff9b:1::1 2002:a00:1::
			2001::1 2002:a00:1::%eth0`},
		{"localhost", "127.0.0.1 ::1 ::ffff:127.0.0.2", "10.0.0.1 169.254.0.1 0.0.0.0"},
		{"10.0.0.5 fd00::5", "10.0.0.5 ::ffff:10.0.0.5 fd00::5", "10.0.0.6 127.0.0.1"},
		{"10.0.0.5:80 10.0.0.6:81 localhost:81 *.localhost", "10.0.0.5", "10.0.0.6 127.0.0.1"},
	} {
		list := listOf(t, c.hosts)
		for want, addresses := range map[bool]string{true: c.granted, false: c.refused} {
			for text := range strings.FieldsSeq(addresses) {
				if err := list.checkAddress(netip.AddrPortFrom(netip.MustParseAddr(text), 80)); (err == nil) != want {
					t.Errorf("%q and %s: got %v", c.hosts, text, err)
				}
			}
		}
	}
}

// A pattern grants the host that it spells, and only "*" grants an unrelated one.
func FuzzParseHost(f *testing.F) {
	for _, seed := range []string{"a.test", "*.a.test:80", "[::1]:80", "bücher.test.", "*", "fe80::1%eth0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, ok := parseHost(text)
		if !ok {
			return
		}
		list, host := hostList{p}, p.name
		if p.wildcard {
			host = "a" + host
		}
		if !list.hasHost(host, max(p.port, 1)) {
			t.Errorf("%q does not grant %q", text, host)
		}
		written, _, err := net.SplitHostPort(text)
		if err != nil {
			written = strings.Trim(text, "[]")
		}
		if other := "z" + strings.ReplaceAll(host, ".", "-") + "z"; list.hasHost(other, max(p.port, 1)) != (written == "*") {
			t.Errorf("%q is wrong about %q", text, other)
		}
	})
}
