package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"sbox/domain/source"
	"sbox/ports"
)

// mostReplies bounds the pages of results that one search asks for.
const mostReplies = 5

// Engine returns the one that a name means, as [source.Service] reads it. A name that is none fails with [ports.ErrInvalid].
func (c *Client) Engine(name string) (ports.Engine, error) {
	kind, address, err := source.Service(name)
	if err == nil && kind == "" {
		return openFolder(name, c.options.Now)
	}
	u, parseErr := url.Parse(address)
	if err != nil {
		return nil, ports.Invalid(err)
	} else if parseErr != nil || u.User != nil {
		return nil, ports.Invalid(fmt.Errorf("the address of the %s engine must be a URL with no password", kind))
	}
	s := service{c, name, u}
	if kind == source.MediaWiki {
		if !strings.HasSuffix(u.Path, ".php") {
			s.endpoint = u.JoinPath("api.php")
		}
		return mediaWiki{s}, nil
	}
	if !strings.HasSuffix(strings.TrimSuffix(u.Path, "/"), "/search") {
		s.endpoint = u.JoinPath("search")
	}
	return searXNG{s}, nil
}

// A service is an API that the user has named. It may have a private address, and robots.txt, which is for pages, does not apply to it.
type service struct {
	*Client
	name     string
	endpoint *url.URL
}

// Name implements [ports.Engine].
func (s service) Name() string { return s.name }

// ask follows no redirect, and decodes whatever JSON comes back, under any status. It reports whether there was some.
func (s service) ask(ctx context.Context, query url.Values, into any) (_ reply, decoded bool, _ error) {
	u, all := *s.endpoint, s.endpoint.Query()
	for key := range query {
		all[key] = query[key]
	}
	u.RawQuery = all.Encode()
	r, err := s.get(ctx, &u, true, 0)
	if f, ok := err.(*source.Fault); ok { //nolint:errorlint // It was made just now.
		f.Of = s.name
	} else if err == nil && r.status/100 == 3 {
		err = fault(source.Rejected, s.name, "it redirects to %.200s; if the service has moved, give its new address", r.header.Get("Location"))
	}
	return r, err == nil && json.Unmarshal(r.body, into) == nil, err
}

// strange is the fault of a reply that is not what the API gives.
func (s service) strange(r reply) error {
	if err := r.failure(s.name); err != nil {
		return err
	}
	return fault(source.Unreadable, s.name, "its reply is not that of the API, but begins %.60q; check the address", r.body)
}

func untagged(fragment string) string {
	document, err := html.Parse(strings.NewReader(fragment))
	if err != nil {
		return ""
	}
	return plain(document)
}
