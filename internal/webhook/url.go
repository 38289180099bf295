package webhook

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/stockade/stockade/internal/shop"
	"github.com/stockade/stockade/wire"
)

// numericHost is an address in a notation that only some resolvers read, such as 127.1 or 0x7f000001.
var numericHost = regexp.MustCompile(`(?i)(^|\.)(\d+|0x[\da-f]*)\.?$`)

// parseURL returns a receiver's URL. It looks nothing up.
func parseURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if err := shop.CheckText("url", text, wire.MaxURLChars); err != nil {
		return nil, err
	}
	target, err := url.Parse(text)
	if err != nil || (target.Scheme != "http" && target.Scheme != "https") || target.Hostname() == "" {
		return nil, wire.Invalidf("url", "must be an http or https URL, such as https://shop.example/hooks")
	}
	if port, err := strconv.ParseUint(cmp.Or(target.Port(), "80"), 10, 16); err != nil || port == 0 {
		return nil, wire.Invalidf("url", "must have a port from 1 to 65535")
	}
	if _, err := netip.ParseAddr(target.Hostname()); err != nil && numericHost.MatchString(target.Hostname()) {
		return nil, wire.Invalidf("url", "must write an IPv4 address as four decimal numbers, and one that is not public needs --webhook-allow")
	}
	return target, nil
}
