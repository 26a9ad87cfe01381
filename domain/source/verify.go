package source

import (
	"cmp"
	"slices"
	"time"

	"sbox/domain/internal/words"
)

// A Verdict says how a claim stands.
type Verdict string

// The verdicts, from the strongest. Only the first two verify.
const (
	Trusted      Verdict = "trusted"
	Corroborated Verdict = "corroborated"
	// Disputed is against another source, or against a fact that the box holds as verified.
	Disputed Verdict = "disputed"
	// Unconfirmed has too few independent sources, and Outdated only pages that are well older than those against it.
	Unconfirmed Verdict = "unconfirmed"
	Outdated    Verdict = "outdated"
)

// Verifies reports whether the verdict does.
func (v Verdict) Verifies() bool { return v == Trusted || v == Corroborated }

// A Citation is a page's passage.
type Citation struct {
	URL       string    `json:"url"`
	SHA256    string    `json:"sha256"`
	Passage   string    `json:"passage"`
	Published time.Time `json:"published,omitzero"`
	License   string    `json:"license,omitempty"`
	// CountsWith is the page that it copies, or shares a site with.
	CountsWith string `json:"counts_with,omitempty"`
}

// A Finding is what some pages come to on one claim.
type Finding struct {
	Claim   string  `json:"claim"`
	Verdict Verdict `json:"verdict"`
	// Sources counts the independent ones among the citations.
	Sources   int        `json:"sources"`
	Citations []Citation `json:"citations"`
	// Against has the claims that disagree with it.
	Against []string `json:"against,omitempty"`
	// Lesson is the id under which it was taught, if it was.
	Lesson string `json:"lesson,omitempty"`

	wordings []statement
	pages    []int
	trusted  bool
}

// Says reports whether a statement agrees with the finding.
func (f Finding) Says(text string) bool { return slices.ContainsFunc(f.wordings, parse(text).agrees) }

// Opposes reports whether a statement cannot hold beside the finding.
func (f Finding) Opposes(text string) bool {
	return !f.Says(text) && slices.ContainsFunc(f.wordings, parse(text).rivals)
}

// Supported reports whether the finding would be verified if nothing were against it.
func (f Finding) Supported(s Settings) bool { return f.trusted || f.Sources >= s.Agree }

// mostCompared bounds the claims of one study, each of which is held against the others.
const mostCompared = 3000

// Verify returns what some pages come to on a topic, the best supported first. The order of the pages does not matter.
func Verify(topic Topic, pages []Snapshot, s Settings) []Finding {
	pages = slices.SortedFunc(slices.Values(pages), func(a, b Snapshot) int { return cmp.Compare(a.URL, b.URL) })
	origin := origins(pages)
	var found []Finding
	for i, p := range pages {
		taken := 0
		for _, claim := range p.Claims {
			if !topic.Covers(claim.Text) || taken >= mostCompared/len(pages) {
				continue
			}
			said := parse(claim.Text)
			at := slices.IndexFunc(found, func(f Finding) bool { return slices.ContainsFunc(f.wordings, said.agrees) })
			if taken++; at < 0 {
				at, found = len(found), append(found, Finding{Claim: claim.Text})
			}
			found[at].cite(i, p, claim, said, s, origin)
		}
	}
	for i := range found {
		found[i].judge(found, s)
	}
	order := []Verdict{Trusted, Corroborated, Disputed, Unconfirmed, Outdated}
	asked := words.Content(topic.Query())
	slices.SortStableFunc(found, func(a, b Finding) int {
		return cmp.Or(slices.Index(order, a.Verdict)-slices.Index(order, b.Verdict), shared(asked, words.Content(b.Claim))-shared(asked, words.Content(a.Claim)), b.Sources-a.Sources)
	})
	return found
}

func (f *Finding) cite(i int, p Snapshot, claim Claim, said statement, s Settings, origin []int) {
	if slices.Contains(f.pages, i) {
		return
	}
	c := Citation{URL: p.URL, SHA256: p.SHA256, Passage: claim.Passage, Published: p.Published, License: p.License}
	for n, other := range f.Citations {
		if c.CountsWith == "" && !s.CountCopies && (origin[f.pages[n]] == origin[i] || lifted(other.Passage, c.Passage)) {
			c.CountsWith = other.URL
		}
	}
	if c.CountsWith == "" {
		f.Sources++
	}
	f.Citations, f.pages, f.wordings, f.trusted = append(f.Citations, c), append(f.pages, i), append(f.wordings, said), f.trusted || s.Trusts(p.URL)
}

// judge leaves a claim disputed while anything is against it, unless the operator trusts only its side, or the other is outdated.
func (f *Finding) judge(all []Finding, s Settings) {
	disputed, outdated := false, false
	for _, other := range all {
		// What one page says side by side are two values that both hold.
		together := slices.ContainsFunc(f.pages, func(page int) bool { return slices.Contains(other.pages, page) })
		if together || !slices.ContainsFunc(f.wordings, func(w statement) bool { return slices.ContainsFunc(other.wordings, w.rivals) }) {
			continue
		}
		f.Against, outdated = append(f.Against, other.Claim), outdated || other.outdates(*f, s)
		disputed = disputed || (!f.trusted || other.trusted) && !f.outdates(other, s)
	}
	switch {
	case outdated:
		f.Verdict = Outdated
	case disputed:
		f.Verdict = Disputed
	case f.trusted:
		f.Verdict = Trusted
	case f.Supported(s):
		f.Verdict = Corroborated
	default:
		f.Verdict = Unconfirmed
	}
}

// outdates reports whether enough of a finding's sources are dated a year after all of another's. A page gives its own date, so no date outdates a trusted page unless it is trusted too.
func (f Finding) outdates(other Finding, s Settings) bool {
	var latest time.Time
	for _, c := range other.Citations {
		if c.Published.IsZero() {
			return false
		} else if c.Published.After(latest) {
			latest = c.Published
		}
	}
	newer := 0
	for _, c := range f.Citations {
		if c.Published.After(latest.AddDate(1, 0, 0)) && s.Trusts(c.URL) {
			return true
		} else if c.Published.After(latest.AddDate(1, 0, 0)) && c.CountsWith == "" {
			newer++
		}
	}
	return newer >= s.Agree && !other.trusted
}
