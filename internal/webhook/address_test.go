package webhook

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
)

// These tests call functions of an address or a text. None opens a socket or looks a name up.

func TestAddressPolicyRefusesWhatIsNotPublic(t *testing.T) {
	for kind, addrs := range map[string]string{
		"loopback": "127.0.0.1 127.255.255.254 ::1 ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::",
		"private": "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.0 100.127.255.255 fc00::1 fdff::1 " +
			"::ffff:10.0.0.1 64:ff9b::a00:1 2002:c0a8:101::1",
		"link-local": "169.254.0.1 169.254.255.255 fe80::1 fe80::1%eth0 ::ffff:169.254.0.1 64:ff9b::a9fe:1",
		"reserved": "0.0.0.0 0.1.2.3 :: ::ffff:0.0.0.0 ::127.0.0.1 ::ffff:0:a00:1 64:ff9b:1::1 192.0.0.8 192.0.2.1 198.18.0.1 " +
			"224.0.0.1 240.0.0.1 255.255.255.255 ff02::1 fec0::1 2001::1 2001:db8::1 2001:db8::1%eth0",
	} {
		for addr := range strings.FieldsSeq(addrs) {
			err := AddressPolicy{}.Check(netip.MustParseAddr(addr))
			if err == nil || !strings.Contains(err.Error(), kind) || !strings.Contains(err.Error(), "--webhook-allow") {
				t.Errorf("%s: got %v, want it refused as %s", addr, err, kind)
			}
		}
	}
	if (AddressPolicy{}).Check(netip.Addr{}) == nil {
		t.Error("no address at all was let through")
	}
}

func TestAddressPolicyLetsPublicAddressesThrough(t *testing.T) {
	const addrs = "1.0.0.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 " +
		"2600::1 2001:200::1 ::ffff:11.0.0.1 64:ff9b::b00:1"
	for addr := range strings.FieldsSeq(addrs) {
		if err := (AddressPolicy{}).Check(netip.MustParseAddr(addr)); err != nil {
			t.Errorf("%s: %v", addr, err)
		}
	}
}

func TestAddressPolicyAllowsOnlyWhatARangeCovers(t *testing.T) {
	var policy AddressPolicy
	for _, text := range []string{"10.1.2.3/16", " 127.0.0.1", "fd00::/64"} {
		allowed, err := ParseRange(text)
		if err != nil {
			t.Fatal(err)
		}
		policy.Allow = append(policy.Allow, allowed)
	}
	for address, want := range map[string]bool{
		"10.1.0.1:80": true, "[::ffff:10.1.0.1]:80": true, "127.0.0.1:80": true, "[fd00::9]:443": true,
		"10.2.0.1:80": false, "127.0.0.2:80": false, "[::1]:80": false, "[fd00:1::9]:443": false, "name:80": false,
	} {
		if err := policy.control("tcp", address, nil); (err == nil) != want {
			t.Errorf("%s: got %v, want allowed to be %v", address, err, want)
		}
	}
}

func TestParseURL(t *testing.T) {
	for text, want := range map[string]bool{
		"https://shop.example/hooks?a=b": true, "  HTTP://shop.example:8080\n": true, "https://3m.example": true, "http://[2600::1]/": true,
		"": false, "shop.example": false, "ftp://shop.example": false, "http://": false, "http://:80": false, "http:shop.example": false,
		"http://shop.example:0": false, "http://shop.example:65536": false, "http://shop.example/a\r\nb": false,
		"http://127.1": false, "http://2130706433": false, "http://0x7f000001": false, "http://0177.0.0.1": false, "http://127.0.0.1.": false,
		"http://shop.example/" + strings.Repeat("x", 2000): false,
	} {
		if _, err := parseURL(text); (err == nil) != want {
			t.Errorf("%.50q: got %v, want valid to be %v", text, err, want)
		}
	}
}

// net/http never proxies loopback, so no receiver of a test could show this.
func TestClientIgnoresProxyVariables(t *testing.T) {
	transport, ok := AddressPolicy{}.client().Transport.(*http.Transport)
	if !ok || transport.Proxy != nil {
		t.Error("a proxy would be dialled, and checked, in place of the receiver")
	}
}
