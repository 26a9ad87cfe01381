// Package web searches MediaWiki, SearXNG and folders, fetches pages politely, and extracts their text.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"sync"
	"syscall"
	"time"

	"sbox/domain/source"
)

// Options say how a client behaves. A zero one has its default.
type Options struct {
	// Version goes in the User-Agent, with Contact, which says whom a site's owner can write to.
	Version, Contact string
	// Allow has the hosts that may have private addresses.
	Allow []string
	// Interval is the least between two requests to one public host, and Timeout the most for one request.
	Interval, Timeout time.Duration
	// Now gives the time of a retrieval.
	Now func() time.Time
}

// largest is the most bytes that are read of one page or reply.
const largest = 8 << 20

const (
	mostRedirects, mostTries = 5, 3
	// longestWait is the most that a server can have a client wait.
	longestWait = 30 * time.Second
	// product is the name that robots.txt knows sbox by.
	product = "sbox"
)

// A Client makes one request at a time. It is safe for concurrent use.
type Client struct {
	options Options
	// open connects to any address, and guarded only to public ones.
	open, guarded *http.Client

	mu sync.Mutex
	// next is when each host may be asked again, and robots has each origin's rules.
	next   map[string]time.Time
	robots map[string]rules
}

var errPrivate = errors.New("private address")

// New returns a client.
func New(options Options) *Client {
	options.Interval, options.Timeout = cmp.Or(options.Interval, time.Second), cmp.Or(options.Timeout, 20*time.Second)
	if options.Now == nil {
		options.Now = time.Now
	}
	client := func(transport *http.Transport) *http.Client {
		transport.IdleConnTimeout, transport.MaxResponseHeaderBytes = time.Minute, 1<<18
		return &http.Client{Transport: transport, Timeout: options.Timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	}
	// The address is checked as it is dialled, so a name cannot change its meaning after the check.
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if at, err := netip.ParseAddrPort(address); err != nil || !public(at.Addr()) {
			return errPrivate
		}
		return nil
	}}
	return &Client{
		options: options, next: map[string]time.Time{}, robots: map[string]rules{},
		open: client(&http.Transport{Proxy: http.ProxyFromEnvironment}), guarded: client(&http.Transport{DialContext: dialer.DialContext}),
	}
}

// A reply is a whole response.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func fault(trouble source.Trouble, of any, format string, args ...any) *source.Fault {
	if u, ok := of.(*url.URL); ok {
		of = u.Redacted()
	}
	return &source.Fault{Trouble: trouble, Of: fmt.Sprint(of), Detail: fmt.Sprintf(format, args...)}
}

// failure returns the fault of a status other than 200.
func (r reply) failure(of any) error {
	status := fmt.Sprintf("HTTP %d %s", r.status, http.StatusText(r.status))
	switch {
	case r.status == http.StatusOK:
		return nil
	case r.status == http.StatusNotFound || r.status == http.StatusGone:
		return fault(source.Missing, of, "%s", status)
	case r.status == http.StatusTooManyRequests:
		return fault(source.Throttled, of, "%s; try again later", status)
	case r.status >= http.StatusInternalServerError:
		return fault(source.Outage, of, "%s", status)
	}
	return fault(source.Rejected, of, "%s", status)
}

// get makes a request, follows no redirect, and tries again when a busy server says how long to wait. Named is true of a server that the user has given.
func (c *Client) get(ctx context.Context, u *url.URL, named bool, spacing time.Duration) (r reply, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if named = named || allowed(u, c.options.Allow); !named || !local(u) {
		spacing = max(spacing, c.options.Interval)
	}
	for try := 1; ; try++ {
		if wait := time.Until(c.next[u.Host]); wait > longestWait {
			return r, fault(source.Throttled, u, "the server asks to be left alone for %s", wait.Round(time.Second))
		} else if wait > 0 {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
			}
		}
		if r, err = c.once(ctx, u, named); ctx.Err() != nil {
			return r, ctx.Err()
		}
		// MediaWiki says that it lags in an HTTP 200.
		wait, told := retryAfter(r.header.Get("Retry-After"))
		busy := r.status == http.StatusTooManyRequests || r.status == http.StatusServiceUnavailable || r.header.Get("MediaWiki-API-Error") == "maxlag" || r.status == http.StatusOK && lags(r.body)
		if c.next[u.Host] = time.Now().Add(spacing); busy && wait > spacing {
			c.next[u.Host] = time.Now().Add(wait)
		}
		if !busy || !told || try == mostTries {
			return r, err
		}
	}
}

// local reports whether a URL is on this machine, which needs no sparing.
func local(u *url.URL) bool {
	address, _ := netip.ParseAddr(u.Hostname())
	return address.IsLoopback() || u.Hostname() == "localhost"
}

func retryAfter(header string) (time.Duration, bool) {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	at, err := http.ParseTime(header)
	return max(0, time.Until(at)), err == nil
}

func (c *Client) once(ctx context.Context, u *url.URL, named bool) (r reply, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return r, fault(source.Unreadable, u, "only http and https URLs are fetched")
	}
	request.Header.Set("User-Agent", fmt.Sprintf("%s/%s (a study tool for small language models; %s)", product, cmp.Or(c.options.Version, "devel"), cmp.Or(c.options.Contact, "run by its user")))
	request.Header.Set("Accept", "text/html, application/json, text/*;q=0.8")
	client, err := c.clientFor(request, named)
	var response *http.Response
	if err == nil {
		response, err = client.Do(request)
	}
	if err == nil {
		defer response.Body.Close()
		r.status, r.header = response.StatusCode, response.Header
		r.body, err = io.ReadAll(io.LimitReader(response.Body, largest+1))
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	switch slow, _ := errors.AsType[net.Error](err); {
	case errors.Is(err, errPrivate):
		return r, fault(source.Private, u, "its address is not a public one; allow the host %s to fetch it", u.Host)
	case slow != nil && slow.Timeout():
		return r, fault(source.Outage, u, "no whole reply came within %s", c.options.Timeout)
	case err != nil:
		return r, fault(source.Outage, u, "%v", err)
	case len(r.body) > largest:
		return r, fault(source.OverLimit, u, "it is larger than %d MB", largest>>20)
	}
	return r, nil
}

// clientFor checks a host before a proxy is asked for it, since what that dials cannot be seen.
func (c *Client) clientFor(request *http.Request, named bool) (*http.Client, error) {
	if proxy, err := http.ProxyFromEnvironment(request); named || err != nil {
		return c.open, err
	} else if proxy == nil {
		return c.guarded, nil
	}
	addresses, err := net.DefaultResolver.LookupNetIP(request.Context(), "ip", request.URL.Hostname())
	for _, address := range addresses {
		if !public(address) {
			err = errPrivate
		}
	}
	return c.open, err
}
