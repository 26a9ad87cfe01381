package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/source"
)

type searXNG struct{ service }

// Search implements [ports.Engine]. It asks for further pages while they bring something new.
func (s searXNG) Search(ctx context.Context, topic source.Topic, limit int) (hits []source.Hit, _ error) {
	for page, before := 1, -1; page <= mostReplies && len(hits) < limit && len(hits) > before; page++ {
		var body struct {
			Results *[]struct {
				URL, Title, Content string
				PublishedDate       string
			}
			Unresponsive [][]any `json:"unresponsive_engines"`
			Error        any
		}
		r, decoded, err := s.ask(ctx, url.Values{"q": {topic.Query()}, "format": {"json"}, "pageno": {strconv.Itoa(page)}}, &body)
		switch {
		case err != nil:
			return hits, err
		case r.status == http.StatusForbidden:
			return hits, fault(source.Rejected, s.name, "HTTP 403; SearXNG gives JSON only once json is among search.formats in its settings.yml")
		case decoded && body.Error != nil:
			return hits, fault(map[bool]source.Trouble{true: source.Outage, false: source.Rejected}[r.status >= http.StatusInternalServerError], s.name, "it says: %.200s", fmt.Sprint(body.Error))
		case !decoded || body.Results == nil || r.status != http.StatusOK:
			return hits, s.strange(r)
		}
		before = len(hits)
		for _, result := range *body.Results {
			if result.URL != "" && len(hits) < limit && !slices.ContainsFunc(hits, func(h source.Hit) bool { return h.URL == result.URL }) {
				hits = append(hits, source.Hit{URL: result.URL, Title: result.Title, Snippet: result.Content, Published: date(result.PublishedDate)})
			}
		}
		if len(hits) == 0 && len(body.Unresponsive) > 0 {
			return nil, fault(source.Outage, s.name, "it has no results, and these of its engines did not answer: %.300s", strings.Trim(fmt.Sprint(body.Unresponsive), "[]"))
		}
	}
	return hits, nil
}
