package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/belief"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/recall"
	"sbox/domain/source"
	"sbox/ports"
)

// A FactQuery picks facts.
type FactQuery struct {
	Text       string      `json:"q,omitempty" jsonschema:"words that must all stand in the fact"`
	Status     fact.Status `json:"status,omitempty" jsonschema:"active (the default), merged, superseded, retired or all"`
	Unverified bool        `json:"unverified,omitempty" jsonschema:"only those that wait to be verified, proposed corrections among them"`
	Window
}

// Facts returns those that a query picks, the latest first.
func (s *Service) Facts(ctx context.Context, q FactQuery) (page Page[fact.Fact], _ error) {
	status, wanted := cmp.Or(q.Status, fact.Active), strings.Fields(strings.ToLower(q.Text))
	if status != "all" && !slices.Contains(fact.Statuses(), status) {
		return page, ports.Invalid(fmt.Errorf("status must be all, or among %v", fact.Statuses()))
	}
	err := s.listed(ctx, func(c *contents, v memory.View) error {
		cards, err := newest(c.facts, q.Window, func(f card) bool {
			return (f.status == status || status == "all" && f.status != fact.Purged || f.proposed && q.Unverified && q.Status == "") && (!q.Unverified || !f.verified) &&
				!slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(f.lowered, word) })
		})
		ids := make([]string, len(cards.Items))
		for i, f := range cards.Items {
			ids[i] = f.id
		}
		facts, readErr := v.Kept(ids)
		page = Page[fact.Fact]{facts, cards.Total, cards.Next}
		return errors.Join(err, readErr)
	})
	return page, err
}

// A Dossier is a fact with all that repeat, rival or correct it, oldest first.
type Dossier struct {
	Fact    fact.Fact   `json:"fact"`
	History []fact.Fact `json:"history"`
	// Citations are the passages that a study had it from.
	Citations []source.Citation `json:"citations,omitempty"`
}

// Dossier returns that of a fact, or of a lesson's first. An id that names neither fails with [ports.ErrNotFound].
func (s *Service) Dossier(ctx context.Context, id string) (d Dossier, _ error) {
	err := s.read(func(b *Box) error {
		return b.learner.Memory.View(ctx, func(v memory.View) error {
			named, err := v.Named(id)
			if errors.Is(err, ports.ErrInvalid) || err == nil && len(named) == 0 {
				return fmt.Errorf("fact %q: %w", id, ports.ErrNotFound)
			} else if err != nil {
				return err
			}
			d.Fact = named[0]
			units, err := v.Units()
			for _, u := range units {
				if at := slices.IndexFunc(u.Findings, func(f source.Finding) bool { return f.Lesson == d.Fact.Source.Lesson }); at >= 0 {
					d.Citations = u.Findings[at].Citations
				}
			}
			if err == nil {
				d.History, err = v.History(d.Fact.ID)
			}
			return err
		})
	})
	return d, err
}

// A Hit is a text that matches a query.
type Hit = recall.Hit

// Recall is [Box.Recall], for 10 hits unless a limit is given.
func (s *Service) Recall(ctx context.Context, query string, limit int) (hits []Hit, _ error) {
	if _, err := (Window{Limit: limit}).size(); err != nil || strings.TrimSpace(query) == "" {
		return nil, cmp.Or(err, ports.Invalid(errors.New("give something to search for")))
	}
	err := s.read(func(b *Box) (err error) {
		hits, err = b.Recall(ctx, query, cmp.Or(limit, 10))
		return err
	})
	return append([]Hit{}, hits...), err
}

// Explain is [Box.Explain].
func (s *Service) Explain(ctx context.Context, id string) (x episode.Explanation, _ error) {
	err := s.read(func(b *Box) (err error) {
		x, err = b.Explain(ctx, id)
		return err
	})
	return x, err
}

// A Subject is one with its count of active facts.
type Subject struct {
	Name  string `json:"concept"`
	Facts int    `json:"facts"`
}

// Subjects returns those that have a text in their names, the best known first.
func (s *Service) Subjects(ctx context.Context, text string, w Window) (Page[Subject], error) {
	var subjects []Subject
	places, text := map[string]int{}, strings.ToLower(text)
	err := s.listed(ctx, func(c *contents, _ memory.View) error {
		for _, f := range slices.Backward(c.facts) {
			if f.status == fact.Active && f.subject != "" && (text == "" || strings.Contains(f.lowered, text) && strings.Contains(strings.ToLower(f.subject), text)) {
				if _, ok := places[f.subject]; !ok {
					places[f.subject], subjects = len(subjects), append(subjects, Subject{Name: f.subject})
				}
				subjects[places[f.subject]].Facts++
			}
		}
		return nil
	})
	slices.SortFunc(subjects, func(a, b Subject) int {
		if a.Facts != b.Facts {
			return b.Facts - a.Facts
		}
		return strings.Compare(a.Name, b.Name)
	})
	page, pageErr := inOrder(subjects, w)
	return page, errors.Join(err, pageErr)
}

// Concept is [Box.About].
func (s *Service) Concept(ctx context.Context, name string) (c fact.Concept, _ error) {
	err := s.read(func(b *Box) (err error) {
		c, err = b.About(ctx, name)
		return err
	})
	return c, err
}

// A Conviction is where a belief stands, with its evidence and its course.
type Conviction struct {
	belief.Stance
	Evidence []belief.Evidence `json:"evidence"`
	// Course has its position after each shift.
	Course []Position `json:"course"`
}

// A Position is a belief's, once the evidence of a time had cooled.
type Position struct {
	Time       time.Time `json:"time"`
	Position   float64   `json:"position"`
	Confidence float64   `json:"confidence"`
}

// Beliefs returns them, the latest first.
func (s *Service) Beliefs(ctx context.Context, w Window) (page Page[Conviction], _ error) {
	err := s.read(func(b *Box) error {
		self, err := s.session(b).Holder().Self(ctx)
		all := make([]Conviction, len(self.Beliefs))
		for i, stance := range self.Beliefs {
			all[i] = Conviction{Stance: stance, Evidence: self.Evidence(stance), Course: []Position{}}
			for _, shift := range stance.Shifts {
				at := slices.IndexFunc(all[i].Evidence, func(e belief.Evidence) bool { return e.Episode == shift.Episode })
				all[i].Course = append(all[i].Course, Position{all[i].Evidence[at].Time, shift.To, shift.Confidence})
			}
		}
		if err == nil {
			page, err = newest(all, w, nil)
		}
		return err
	})
	return page, err
}

// Notes returns those of a kind, of every status, the latest first.
func (s *Service) Notes(ctx context.Context, kind notebook.Kind, w Window) (page Page[notebook.Note], _ error) {
	err := s.read(func(b *Box) error {
		notes, err := s.session(b).Notes(ctx, kind)
		if err == nil {
			page, err = newest(notes, w, nil)
		}
		return err
	})
	return page, err
}

// Turns returns those of the box's chats, the latest first.
func (s *Service) Turns(ctx context.Context, w Window) (page Page[episode.Episode], _ error) {
	size, err := w.size()
	if err != nil {
		return page, err
	}
	err = s.read(func(b *Box) error {
		return b.learner.Memory.View(ctx, func(v memory.View) (err error) {
			if page.Total, err = v.TurnCount(); err == nil {
				last := min(cmp.Or(w.Cursor, page.Total), page.Total)
				page.Next = max(0, last-size)
				page.Items, err = v.Turns(page.Next, last)
			}
			return err
		})
	})
	page.Items = append([]episode.Episode{}, page.Items...)
	slices.Reverse(page.Items)
	return page, err
}
