package web

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/temoto/robotstxt"

	"sbox/domain/source"
)

// Fetch returns a page, if robots.txt allows that. Each redirect is checked as the first URL is.
func (c *Client) Fetch(ctx context.Context, address string) (source.Page, error) {
	u, err := url.Parse(address)
	if err != nil {
		return source.Page{}, fault(source.Unreadable, address, "it is no URL")
	}
	u, r, err := c.follow(u, func(u *url.URL) (reply, error) {
		rules, err := c.rulesOf(ctx, u)
		if err != nil {
			return reply{}, err
		} else if !rules.Test(u.RequestURI()) {
			return reply{}, fault(source.Disallowed, u, "the site's robots.txt does not let %s read it", product)
		}
		return c.get(ctx, u, false, rules.CrawlDelay)
	})
	if err == nil {
		err = r.failure(u)
	}
	if err != nil {
		return source.Page{}, err
	}
	u.Fragment, u.User = "", nil
	page, err := Extract(u.String(), r.header.Get("Content-Type"), r.body)
	page.Site, page.Retrieved = siteOf(u), c.options.Now().UTC()
	return page, err
}

// follow returns the reply at the end of some redirects, and its URL.
func (c *Client) follow(first *url.URL, get func(*url.URL) (reply, error)) (*url.URL, reply, error) {
	u := first
	for range mostRedirects + 1 {
		r, err := get(u)
		location := r.header.Get("Location")
		if err != nil || r.status/100 != 3 || location == "" {
			return u, r, err
		}
		if u, err = u.Parse(location); err != nil {
			return first, r, fault(source.Unreadable, first, "it redirects to what is no URL")
		}
	}
	return first, reply{}, fault(source.OverLimit, first, "it redirects more than %d times", mostRedirects)
}

// rules are those of one origin's robots.txt for sbox.
type rules struct {
	*robotstxt.Group
	read time.Time
}

// rulesOf follows RFC 9309: a robots.txt that is missing allows all, and one that its server fails to give allows nothing.
func (c *Client) rulesOf(ctx context.Context, u *url.URL) (rules, error) {
	origin := &url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/robots.txt"}
	c.mu.Lock()
	known := c.robots[origin.String()]
	c.mu.Unlock()
	if time.Since(known.read) < 24*time.Hour {
		return known, nil
	}
	_, r, err := c.follow(origin, func(u *url.URL) (reply, error) { return c.get(ctx, u, false, 0) })
	if err == nil && (r.status >= http.StatusInternalServerError || r.status == http.StatusTooManyRequests) {
		err = r.failure(origin)
	}
	if f, ok := err.(*source.Fault); ok && f.Of == origin.String() { //nolint:errorlint // It was made just now.
		if f.Of = u.Redacted(); r.status != 0 {
			f.Detail = "its robots.txt cannot be had: " + f.Detail
		}
	}
	if err != nil {
		return known, err
	} else if r.status != http.StatusOK {
		r.body = nil
	}
	parsed, err := robotstxt.FromBytes(r.body)
	if err != nil {
		return known, fault(source.Disallowed, u, "the site's robots.txt cannot be understood")
	}
	known = rules{parsed.FindGroup(product), time.Now()}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.robots[origin.String()] = known; known.CrawlDelay > 0 {
		c.next[u.Host] = time.Now().Add(known.CrawlDelay)
	}
	return known, nil
}
