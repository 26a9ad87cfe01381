package app

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/ports"
)

// An Entry is a run of like events in a box's life.
type Entry struct {
	// Sequence is the journal's, for the first of them.
	Sequence uint64    `json:"sequence"`
	Time     time.Time `json:"time"`
	// Kind is among [entryKinds].
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Count int    `json:"count"`
	// Right counts an exam's right answers.
	Right int `json:"right,omitempty"`
	// Details are of the first few.
	Details []Detail `json:"details,omitempty"`
}

// A Detail is one event of an entry.
type Detail struct {
	Text string `json:"text"`
	Fact string `json:"fact,omitempty"`
	// Was is what a correction replaced.
	Was string `json:"was,omitempty"`
}

// entryKinds returns the kinds of entry.
func entryKinds() []string {
	return []string{"stage", "lesson", "exam", "correction", "sleep", "study", "belief"}
}

type timeline struct {
	entries []Entry
	// last is the time of the latest entry's last event.
	last time.Time
}

func titleOf(l curriculum.Lesson, longest int) string {
	return notebook.Brief(cmp.Or(l.Title, l.Text()), longest)
}

func (t *timeline) add(v memory.View, e event.Event, p payload, facts []fact.Fact) {
	const mostDetails, together = 5, time.Minute
	var kind, title string
	var detail Detail
	if len(facts) > 0 {
		detail = Detail{Text: facts[0].Text, Fact: facts[0].ID}
	}
	switch {
	case e.Kind == event.Taught:
		kind, title = "lesson", "Taught"
	case e.Kind == event.Verified || e.Kind == event.Retired || e.Kind == event.Restored:
		kind, title = "correction", map[event.Kind]string{event.Verified: "Verified", event.Retired: "Retired", event.Restored: "Restored"}[e.Kind]
	case e.Kind == event.Settled && p.Status == fact.Superseded && p.Reason != string(fact.Unverified):
		by, _ := v.Fact(p.By) // The catalog has read it already.
		kind, title, detail = "correction", "Corrected", Detail{Text: by.Text, Fact: by.ID, Was: detail.Text}
	case e.Kind == event.Examined && p.Correct != nil:
		kind, title = "exam", "Exam: "+p.Exam
	case e.Kind == event.Lived && (p.Activity == "test" || p.Activity == "review"):
		var lesson string
		_ = json.Unmarshal(p.Lesson, &lesson) // With none, the detail is the outcome alone.
		kind, title, detail = "exam", map[string]string{"test": "Mastery tests", "review": "Reviews"}[p.Activity], Detail{Text: lesson + ": " + p.Outcome}
		p.Correct = new(p.Outcome == "mastered" || p.Outcome == "passed")
	case e.Kind == event.Summarized:
		kind, title = "stage", "Finished "+p.Stage
	case e.Kind == event.Phase:
		kind, title = "stage", "Phase "+p.Phase
	case e.Kind == event.Trained:
		kind, title, detail = "sleep", "Trained", Detail{Text: fmt.Sprintf("Adapter version %d, after %d steps", p.Version, p.Steps)}
	case e.Kind == event.Slept:
		kind, title = "sleep", "Slept"
	case e.Kind == event.Studied:
		kind, title = "study", "Studied "+p.Topic
	case e.Kind == event.Believed:
		kind, title = "belief", "Weighed evidence on "+p.Topic
	default:
		return
	}
	if n := len(t.entries); n == 0 || t.entries[n-1].Title != title || e.Time.Sub(t.last) > together {
		t.entries = append(t.entries, Entry{Sequence: e.Sequence, Time: e.Time, Kind: kind, Title: title})
	}
	entry := &t.entries[len(t.entries)-1]
	if entry.Count, t.last = entry.Count+1, e.Time; p.Correct != nil && *p.Correct {
		entry.Right++
	}
	if detail.Text != "" && len(entry.Details) < mostDetails {
		entry.Details = append(entry.Details, detail)
	}
}

// listed calls do with the catalog.
func (s *Service) listed(ctx context.Context, do func(*contents, memory.View) error) error {
	return s.read(func(b *Box) error { return s.catalog.with(ctx, b.learner.Memory, do) })
}

// Timeline returns the entries of one kind or, for "", of all, the latest first.
func (s *Service) Timeline(ctx context.Context, kind string, w Window) (page Page[Entry], _ error) {
	if kind != "" && !slices.Contains(entryKinds(), kind) {
		return page, ports.Invalid(fmt.Errorf("kind must be among %v", entryKinds()))
	}
	err := s.listed(ctx, func(c *contents, _ memory.View) (err error) {
		page, err = newest(c.timeline.entries, w, func(e Entry) bool { return kind == "" || e.Kind == kind })
		return err
	})
	return page, err
}

// An Overview sums up a box.
type Overview struct {
	// Sequence is that of the journal's last event, and so rises with every change.
	Sequence uint64 `json:"sequence"`
	// Facts counts them by status, and Unverified those that wait to be verified.
	Facts      map[fact.Status]int `json:"facts"`
	Unverified int                 `json:"unverified"`
	Lessons    int                 `json:"lessons"`
	// Life is nil until one has begun.
	Life   *LifeSoFar `json:"life"`
	Ledger BoxLedger  `json:"ledger"`
}

// LifeSoFar is how far a life has come.
type LifeSoFar struct {
	Stage    life.Stage `json:"stage"`
	Age      int        `json:"age_days"`
	Complete bool       `json:"complete"`
	life.Standing
	// Stages are those that have ended.
	Stages []life.Summary `json:"stages"`
}

// Overview returns the box's.
func (s *Service) Overview(ctx context.Context) (o Overview, _ error) {
	err := s.listed(ctx, func(c *contents, v memory.View) error {
		o = Overview{Sequence: c.sequence, Facts: map[fact.Status]int{}, Lessons: len(c.lessons), Ledger: c.ledger}
		for _, f := range c.facts {
			if o.Facts[f.status]++; f.status == fact.Active && !f.verified || f.proposed {
				o.Unverified++
			}
		}
		b, err := v.Biography()
		if b != nil {
			o.Life = &LifeSoFar{b.Stage, b.Age, b.Complete, b.Standing(life.Reflection), append([]life.Summary{}, b.Summaries...)}
		}
		return err
	})
	return o, err
}

// Sequence is [Overview.Sequence] alone.
func (s *Service) Sequence(ctx context.Context) (sequence uint64, _ error) {
	err := s.listed(ctx, func(c *contents, _ memory.View) error {
		sequence = c.sequence
		return nil
	})
	return sequence, err
}
