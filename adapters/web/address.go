package web

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// reserved are the ranges, beside the private, loopback and link-local ones, that lead to no public host, or that wrap an address which may not.
var reserved = func() (all []netip.Prefix) {
	for _, prefix := range strings.Fields(`0.0.0.0/8 100.64.0.0/10 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4
		::/96 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 fec0::/10`) {
		all = append(all, netip.MustParsePrefix(prefix))
	}
	return all
}()

var translated = netip.MustParsePrefix("64:ff9b::/96")

// public reports whether an address may be fetched from without the user's leave.
func public(address netip.Addr) bool {
	if address = address.WithZone("").Unmap(); translated.Contains(address) {
		bytes := address.As16()
		address = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() && !slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(address) })
}

// allowed reports whether the user has named a URL's host, with or without its port.
func allowed(u *url.URL, hosts []string) bool {
	return slices.ContainsFunc(hosts, func(host string) bool {
		return strings.EqualFold(host, u.Host) || strings.EqualFold(strings.Trim(host, "[]"), u.Hostname())
	})
}

// siteOf returns the domain that one publisher has. A server with no such name is told from another by its port too.
func siteOf(u *url.URL) string {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	address, err := netip.ParseAddr(host)
	if err == nil && public(address) {
		return host
	} else if domain, noDomain := publicsuffix.EffectiveTLDPlusOne(host); err != nil && noDomain == nil {
		return domain
	}
	return strings.ToLower(u.Host)
}
