// Package source holds pages from outside, the claims that they make, and the rules by which those are verified.
package source

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Hit is one result of a search.
type Hit struct {
	URL       string    `json:"url"`
	Title     string    `json:"title,omitempty"`
	Snippet   string    `json:"snippet,omitempty"`
	Published time.Time `json:"published,omitzero"`
}

// A Page is what was extracted from one retrieval.
type Page struct {
	URL string `json:"url"`
	// Site is equal for the pages of one publisher.
	Site  string `json:"site"`
	Title string `json:"title"`
	// Text is the snapshot, with an empty line between paragraphs.
	Text      string    `json:"text"`
	Published time.Time `json:"published,omitzero"`
	License   string    `json:"license,omitempty"`
	// Canonical is the page that it says it is a copy of, and Revision a wiki's id.
	Canonical string    `json:"canonical,omitempty"`
	Revision  string    `json:"revision,omitempty"`
	Retrieved time.Time `json:"retrieved,omitzero"`
}

// Digest returns the SHA-256 of the snapshot.
func (p Page) Digest() string { return digest(p.Text) }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// A Snapshot is a page with its hash and its claims.
type Snapshot struct {
	Page
	SHA256 string  `json:"sha256"`
	Claims []Claim `json:"claims"`
	// Ignored has the sentences that gave orders, which are no claims.
	Ignored []string `json:"ignored,omitempty"`
}

// A Record is all that is kept of one URL.
type Record struct {
	Snapshot
	// Engine found it, and Checked is when it was last retrieved, changed or not.
	Engine  string    `json:"engine"`
	Checked time.Time `json:"checked"`
	// Earlier has what it said before, oldest first.
	Earlier []Snapshot `json:"earlier,omitempty"`
}

// Updated returns the record after a retrieval, and whether it had said something else.
func (r Record) Updated(p Page, engine string) (_ Record, changed bool) {
	r.Engine, r.Checked = engine, p.Retrieved
	if r.SHA256 == p.Digest() {
		return r, false
	} else if changed = r.SHA256 != ""; changed {
		r.Earlier = append(slices.Clip(r.Earlier), r.Snapshot)
	}
	r.Snapshot = read(p)
	return r, changed
}

// A Trouble is a kind of fault.
type Trouble string

// The troubles.
const (
	// Outage is a service that cannot be reached, is too slow, or has failed. It says nothing of what exists.
	Outage    Trouble = "outage"
	Throttled Trouble = "throttled"
	// Rejected is an error that the service has reported, under any HTTP status.
	Rejected Trouble = "rejected"
	Missing  Trouble = "missing"
	// Disallowed is so by robots.txt, and Private by its address.
	Disallowed Trouble = "disallowed"
	Private    Trouble = "private"
	OverLimit  Trouble = "over_limit"
	Unreadable Trouble = "unreadable"
)

// A Fault is why a search or a page could not be had.
type Fault struct {
	Trouble Trouble `json:"trouble"`
	// Of is an engine or a URL.
	Of     string `json:"of"`
	Detail string `json:"detail"`
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s: %s: %s", f.Of, strings.ReplaceAll(string(f.Trouble), "_", " "), f.Detail)
}

// Settings say where a learner may look, and what it believes. With no engine the web is off.
type Settings struct {
	// Search has the engines: "mediawiki:URL", "searxng:URL", or a folder.
	Search []string `json:"search"`
	// Trust has the hosts, or the starts of URLs, whose word is enough. Allow has the hosts that may have private addresses.
	Trust []string `json:"trust,omitempty"`
	Allow []string `json:"allow,omitempty"`
	// Agree is how many independent sources verify a claim, and Pages how many are read from each engine's results.
	Agree int `json:"agree"`
	Pages int `json:"pages"`
	// CountCopies is a control for experiments: every page then counts as independent.
	CountCopies bool `json:"count_copies,omitempty"`
	// Teacher is a model that explains.
	Teacher string `json:"teacher,omitempty"`
}

// MostPages bounds [Settings.Pages].
const MostPages = 100

// DefaultSettings returns those of a learner whose web is off.
func DefaultSettings() Settings { return Settings{Agree: 2, Pages: 10} }

// The kinds of engine, other than a folder.
const (
	MediaWiki = "mediawiki"
	SearXNG   = "searxng"
)

// Service returns the kind and the URL of an engine, and no kind for a folder.
func Service(engine string) (kind, address string, _ error) {
	if engine == "wikipedia" {
		return MediaWiki, "https://en.wikipedia.org/w/api.php", nil
	}
	kind, address, _ = strings.Cut(engine, ":")
	switch served := kind == MediaWiki || kind == SearXNG; {
	case served && (strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")) && hostOf(address) != "":
		return kind, address, nil
	case served || strings.Contains(engine, "://"):
		return "", "", fmt.Errorf(`%q is no search engine; give a folder, wikipedia, mediawiki:https://HOST/w/api.php or searxng:https://HOST`, engine)
	}
	return "", "", nil
}

// hostOf returns the host of a URL, with any port, in lower case.
func hostOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	return strings.ToLower(rest[strings.LastIndex(rest, "@")+1:])
}

// trusts reports whether the operator trusts a URL: by its host or a domain above that, or by its start, up to a slash.
func (s Settings) trusts(url string) bool {
	host := hostOf(url)
	bare, _, _ := strings.Cut(host, ":")
	return slices.ContainsFunc(s.Trust, func(entry string) bool {
		if strings.Contains(entry, "/") || strings.HasPrefix(entry, "file:") {
			start := strings.TrimSuffix(entry, "/")
			if !strings.Contains(entry, ":/") && !strings.HasPrefix(entry, "file:") {
				start = url[:max(0, strings.Index(url, "//"))] + "//" + start
			}
			rest, ok := strings.CutPrefix(url, start)
			return ok && (rest == "" || rest[0] == '/') && !slices.Contains(strings.Split(rest, "/"), "..")
		}
		entry = strings.ToLower(entry)
		return host != "" && (entry == host || entry == bare || strings.HasSuffix(bare, "."+entry))
	})
}

// Rank returns at most so many of some pages that are about a topic, the most relevant first.
func Rank(topic Topic, pages []Page, limit int) (hits []Hit) {
	scores := map[string]float64{}
	pages = slices.DeleteFunc(slices.Clone(pages), func(p Page) bool {
		scores[p.URL] = topic.relevance(p.Title, p.Text)
		return scores[p.URL] == 0
	})
	slices.SortFunc(pages, func(a, b Page) int {
		return cmp.Or(cmp.Compare(scores[b.URL], scores[a.URL]), cmp.Compare(a.URL, b.URL))
	})
	for _, p := range pages[:min(len(pages), limit)] {
		hits = append(hits, Hit{URL: p.URL, Title: p.Title})
	}
	return hits
}
