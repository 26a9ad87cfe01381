package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/source"
)

// A mediaWiki is one publisher, so by itself it verifies nothing unless it is trusted. The time that it gives is that of an edit, and is no date of publication.
type mediaWiki struct{ service }

type wikiPage struct {
	Missing   any
	Title     string
	Extract   *string
	Revision  int64 `json:"lastrevid"`
	Revisions []struct{ RevID int64 }
}

type wikiReply struct {
	Error    *struct{ Code, Info string }
	Continue map[string]json.RawMessage
	Query    *struct {
		Search []struct{ Title, Snippet string }
		// Pages is a list, or an object in the older format.
		Pages      json.RawMessage
		RightsInfo struct{ URL, Text string }
	}
	Parse *struct{ Text string }
}

func lags(body []byte) bool {
	var reply wikiReply
	return bytes.Contains(body, []byte(`"maxlag"`)) && json.Unmarshal(body, &reply) == nil && reply.Error != nil && reply.Error.Code == "maxlag"
}

func (w mediaWiki) call(ctx context.Context, query url.Values) (body wikiReply, _ error) {
	maps.Copy(query, url.Values{"format": {"json"}, "formatversion": {"2"}, "maxlag": {"5"}})
	r, decoded, err := w.ask(ctx, query, &body)
	switch {
	case err != nil:
		return body, err
	case decoded && body.Error != nil:
		trouble := cmp.Or(map[string]source.Trouble{"maxlag": source.Throttled, "ratelimited": source.Throttled, "search-backend-error": source.Outage, "cirrussearch-backend-error": source.Outage}[body.Error.Code], source.Rejected)
		return body, fault(trouble, w.name, "it says %.60s: %.200s", body.Error.Code, body.Error.Info)
	case !decoded || r.status != http.StatusOK || body.Query == nil && body.Parse == nil:
		return body, w.strange(r)
	}
	return body, nil
}

// address returns the URL of a title, which every wiki serves whatever its shorter ones are.
func (w mediaWiki) address(title string) string {
	return w.endpoint.ResolveReference(&url.URL{Path: "index.php", RawQuery: url.Values{"title": {strings.ReplaceAll(title, " ", "_")}}.Encode()}).String()
}

// Search implements [ports.Engine].
func (w mediaWiki) Search(ctx context.Context, topic source.Topic, limit int) (hits []source.Hit, _ error) {
	query := url.Values{"action": {"query"}, "list": {"search"}, "srsearch": {topic.Name()}, "srlimit": {strconv.Itoa(limit)}, "srwhat": {"text"}}
	for range mostReplies {
		body, err := w.call(ctx, query)
		if err != nil || body.Query == nil {
			return hits, err
		}
		for _, found := range body.Query.Search {
			if address := w.address(found.Title); len(hits) < limit && !slices.ContainsFunc(hits, func(h source.Hit) bool { return h.URL == address }) {
				hits = append(hits, source.Hit{URL: address, Title: found.Title, Snippet: untagged(found.Snippet)})
			}
		}
		if len(hits) == limit || len(body.Continue) == 0 {
			break
		}
		for key, value := range body.Continue {
			query.Set(key, strings.Trim(string(value), `"`))
		}
	}
	return hits, nil
}

var section = regexp.MustCompile(`(?m)^=+ *(.*?) *=+$`)

// Fetch implements [ports.Engine]. A wiki that lacks the TextExtracts extension is asked for HTML.
func (w mediaWiki) Fetch(ctx context.Context, address string) (page source.Page, _ error) {
	u, err := url.Parse(address)
	if err != nil {
		return page, fault(source.Unreadable, address, "it is no URL")
	}
	title := strings.ReplaceAll(u.Query().Get("title"), "_", " ")
	body, err := w.call(ctx, url.Values{
		"action": {"query"}, "titles": {title}, "redirects": {"1"}, "prop": {"extracts|info"}, "explaintext": {"1"}, "meta": {"siteinfo"}, "siprop": {"rightsinfo"},
	})
	if err != nil || body.Query == nil {
		return page, cmp.Or[error](err, fault(source.Unreadable, address, "the wiki gave no page"))
	}
	var pages []wikiPage
	if byID := map[string]wikiPage{}; json.Unmarshal(body.Query.Pages, &pages) != nil && json.Unmarshal(body.Query.Pages, &byID) == nil {
		pages = slices.Collect(maps.Values(byID))
	}
	if len(pages) != 1 || pages[0].Missing != nil && pages[0].Missing != false {
		return page, fault(source.Missing, address, "the wiki has no such page")
	}
	found := pages[0]
	page = source.Page{
		URL: w.address(cmp.Or(found.Title, title)), Site: siteOf(u), Title: cmp.Or(found.Title, title), License: cmp.Or(body.Query.RightsInfo.Text, body.Query.RightsInfo.URL), Retrieved: w.options.Now().UTC(),
	}
	for _, revision := range found.Revisions {
		found.Revision = cmp.Or(found.Revision, revision.RevID)
	}
	if found.Revision != 0 {
		page.Revision = fmt.Sprint(found.Revision)
	}
	if found.Extract != nil {
		page.Text = paragraphs(strings.ReplaceAll(section.ReplaceAllString(*found.Extract, "$1"), "\n", "\n\n"))
	} else if body, err = w.call(ctx, url.Values{"action": {"parse"}, "page": {page.Title}, "prop": {"text"}, "disableeditsection": {"1"}}); body.Parse != nil {
		page.Text = untagged(body.Parse.Text)
	}
	if err == nil && page.Text == "" {
		err = fault(source.Unreadable, address, "it has no text")
	}
	return page, err
}
