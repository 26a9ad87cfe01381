package source

import (
	"cmp"
	"slices"
	"strings"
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
	// Restates is the finding that says the same. Both are taught, so that a question finds it in either's words.
	Restates string `json:"restates,omitempty"`
	// Lesson is the id under which it was taught, if it was.
	Lesson string `json:"lesson,omitempty"`

	said    statement
	pages   []int
	trusted bool
}

// Says reports whether a statement is the finding's claim, or that with a word more or less.
func (f Finding) Says(text string) bool {
	other := parse(text)
	return text == f.Claim || f.said.backs(other, words.Set{other.kind: true}) && other.backs(f.said, words.Set{f.said.kind: true})
}

// Opposes reports whether a statement cannot hold beside the finding.
func (f Finding) Opposes(text string) bool {
	other := parse(text)
	return f.said.rivals(other) || parse(f.Claim).rivals(other)
}

// Supported reports whether the finding would be verified if nothing were against it.
func (f Finding) Supported(s Settings) bool { return f.trusted || f.Sources >= s.Agree }

// mostCompared bounds the claims of one study, each of which is held against the others.
const mostCompared = 1500

// A reading is a page's claims on a topic, and all its terms.
type reading struct {
	claims []Claim
	said   []statement
	terms  words.Set
}

func readOn(topic Topic, p Snapshot, most int) reading {
	r := reading{terms: words.Set{}}
	// On a page about Lake Ost, that is the Ost of other pages.
	title := subjectOf(p.Page)
	if !twoNames.MatchString(title) || !topic.Covers(title) {
		title = topic.Name()
	}
	for _, claim := range p.Claims {
		if topic.Covers(claim.Text) && len(r.claims) < most {
			r.claims, r.said = append(r.claims, claim), append(r.said, parse(strings.ReplaceAll(claim.Text, title, topic.Name())))
			for _, term := range r.said[len(r.said)-1].terms {
				r.terms[term] = true
			}
		}
	}
	return r
}

// Verify returns what some pages come to on a topic, the best supported first. The order of the pages does not matter. Each claim is
// held against each page in its own wording, so that nothing is verified for standing beside what is.
func Verify(topic Topic, pages []Snapshot, s Settings, likeness Likeness) []Finding {
	pages = slices.SortedFunc(slices.Values(pages), func(a, b Snapshot) int { return cmp.Compare(a.URL, b.URL) })
	origin, readings := origins(pages), make([]reading, len(pages))
	var found []Finding
	for i, p := range pages {
		readings[i] = readOn(topic, p, mostCompared/len(pages))
	}
	for own, r := range readings {
		for n, claim := range r.claims {
			f := Finding{Claim: claim.Text, said: r.said[n]}
			f.cite(own, pages[own], claim, s, origin)
			for i, other := range readings {
				if at := slices.IndexFunc(other.said, func(said statement) bool { return i != own && said.supports(f.said, other.terms, likeness) }); at >= 0 {
					f.cite(i, pages[i], other.claims[at], s, origin)
				}
			}
			found = append(found, f)
		}
	}
	found = distinct(found, s, likeness)
	for i := range found {
		found[i].judge(found, s)
	}
	order := []Verdict{Trusted, Corroborated, Disputed, Unconfirmed, Outdated}
	asked := words.Content(topic.Query())
	slices.SortStableFunc(found, func(a, b Finding) int {
		return cmp.Or(slices.Index(order, a.Verdict)-slices.Index(order, b.Verdict), cmp.Compare(min(1, len(a.Restates)), min(1, len(b.Restates))),
			shared(asked, words.Content(b.Claim))-shared(asked, words.Content(a.Claim)))
	})
	return found
}

// distinct drops each finding that a better one says all of, unless it is supported and has other words. The better is supported, names its own subject, and says more.
func distinct(all []Finding, s Settings, likeness Likeness) (kept []Finding) {
	rank := func(f Finding) int {
		return map[bool]int{true: 2}[f.Supported(s)] + map[bool]int{false: 1}[strings.HasPrefix(f.Claim, aside)]
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(rank(b)-rank(a), len(b.said.measures)-len(a.said.measures), b.Sources-a.Sources, len(b.said.terms)-len(a.said.terms))
	})
	for _, f := range all {
		at := slices.IndexFunc(kept, func(better Finding) bool { return better.said.supports(f.said, words.Set{f.said.kind: true}, likeness) })
		if slices.ContainsFunc(kept, func(better Finding) bool {
			return better.Claim == f.Claim || at >= 0 && better.said.backs(f.said, nil) && (better.said.fact.Topic() == f.said.fact.Topic() || words.Within(words.Content(f.Claim), words.Content(better.Claim)))
		}) {
			continue
		} else if at >= 0 {
			f.Restates = kept[at].Claim
		}
		if at < 0 || f.Supported(s) || !kept[at].Supported(s) && !kept[at].said.backs(f.said, nil) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (f *Finding) cite(i int, p Snapshot, claim Claim, s Settings, origin []int) {
	c := Citation{URL: p.URL, SHA256: p.SHA256, Passage: claim.Passage, Published: p.Published, License: p.License}
	for n, other := range f.Citations {
		if c.CountsWith == "" && !s.CountCopies && (origin[f.pages[n]] == origin[i] || lifted(other.Passage, c.Passage)) {
			c.CountsWith = other.URL
		}
	}
	if c.CountsWith == "" {
		f.Sources++
	}
	f.Citations, f.pages, f.trusted = append(f.Citations, c), append(f.pages, i), f.trusted || s.trusts(p.URL)
}

// judge leaves a claim disputed while anything is against it, unless the operator trusts only its side, or the other is outdated.
func (f *Finding) judge(all []Finding, s Settings) {
	disputed, outdated := false, false
	for _, other := range all {
		// What one page says side by side are two values that both hold.
		together := slices.ContainsFunc(f.pages, func(page int) bool { return slices.Contains(other.pages, page) })
		if together || !f.said.rivals(other.said) {
			continue
		}
		if outdated = outdated || other.outdates(*f, s); other.Restates == "" {
			f.Against = append(f.Against, other.Claim)
		}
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
		if c.Published.After(latest.AddDate(1, 0, 0)) && s.trusts(c.URL) {
			return true
		} else if c.Published.After(latest.AddDate(1, 0, 0)) && c.CountsWith == "" {
			newer++
		}
	}
	return newer >= s.Agree && !other.trusted
}
