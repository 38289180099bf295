package webhook

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/stockade/stockade/wire"
)

// AddressPolicy keeps whoever can register a webhook from reaching the network that Stockade runs in.
type AddressPolicy struct {
	// Allow lists the ranges that may be called although they are not public.
	Allow []netip.Prefix
}

var (
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour  = netip.MustParsePrefix("2002::/16")
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	sharedIPv4 = netip.MustParsePrefix("100.64.0.0/10")
	// reserved is the other ranges that are not routed on the internet.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("192.0.2.0/24"),
		netip.MustParsePrefix("192.88.99.0/24"), netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("198.51.100.0/24"),
		netip.MustParsePrefix("203.0.113.0/24"), netip.MustParsePrefix("224.0.0.0/3"),
		netip.MustParsePrefix("2001::/23"), netip.MustParsePrefix("2001:db8::/32"), netip.MustParsePrefix("3fff::/20"),
	}
)

// ParseRange reads a CIDR range, or one address.
func ParseRange(text string) (netip.Prefix, error) {
	text = strings.TrimSpace(text)
	prefix, err := netip.ParsePrefix(text)
	if addr, notAddr := netip.ParseAddr(text); notAddr == nil {
		prefix, err = addr.Prefix(addr.BitLen())
	}
	if err != nil {
		return prefix, fmt.Errorf("%q is not an address or a CIDR range such as 10.0.0.0/8", text)
	}
	return prefix, nil
}

// Check refuses an address that is neither public nor allowed.
func (p AddressPolicy) Check(addr netip.Addr) error {
	addr = destination(addr)
	kind := kindOf(addr)
	if kind == "" || covers(p.Allow, addr) {
		return nil
	}
	return fmt.Errorf("%s is a %s address, which webhooks may call only if --webhook-allow covers it", addr, kind)
}

// destination returns the IPv4 address that an IPv6 address stands for, if it stands for one.
func destination(addr netip.Addr) netip.Addr {
	addr = addr.WithZone("").Unmap()
	switch bytes := addr.As16(); {
	case nat64.Contains(addr):
		return netip.AddrFrom4([4]byte(bytes[12:]))
	case sixToFour.Contains(addr):
		return netip.AddrFrom4([4]byte(bytes[2:]))
	}
	return addr
}

// kindOf returns "" for a public address.
func kindOf(addr netip.Addr) string {
	switch {
	case addr.IsLoopback():
		return "loopback"
	case addr.IsPrivate(), sharedIPv4.Contains(addr):
		return "private"
	case addr.IsLinkLocalUnicast():
		return "link-local"
	case !addr.Is4() && !globalIPv6.Contains(addr), covers(reserved, addr):
		return "reserved"
	}
	return ""
}

func covers(ranges []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(r netip.Prefix) bool { return r.Contains(addr) })
}

// control checks the very address that a socket is about to connect to, whatever its name meant before.
func (p AddressPolicy) control(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return p.Check(target.Addr())
}

// checkHost tells a user now what every delivery would be told. A name that does not resolve yet may later.
func (p AddressPolicy) checkHost(ctx context.Context, host string) error {
	const lookupWithin = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, lookupWithin)
	defer cancel()
	if strings.HasSuffix("."+strings.TrimSuffix(strings.ToLower(host), "."), ".localhost") {
		host = "localhost"
	}
	addrs, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if len(addrs) == 0 || slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return p.Check(addr) == nil }) {
		return nil
	}
	return wire.Invalidf("url", "is refused: %v", p.Check(addrs[0]))
}
