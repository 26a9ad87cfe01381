package memory

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/ports"
)

// A Passage is one chunk of an episode, which is what a search finds.
type Passage struct {
	ID      string
	Episode episode.Episode
	Chunk   episode.Chunk
	// Facts are those of a lesson's chunk that have not been purged, in their order.
	Facts  []fact.Fact
	number int
}

func passageID(episode string, n int) string { return episode + "/" + strconv.Itoa(n) }

// Passage returns a passage by the id that a search gave.
func (v View) Passage(id string) (Passage, error) {
	name, number, _ := strings.Cut(id, "/")
	e, err := v.Episode(name)
	if err != nil {
		return Passage{}, err
	}
	n, err := strconv.Atoi(number)
	if err != nil || n < 0 || n >= len(e.Pieces()) {
		return Passage{}, fmt.Errorf("passage %q was %w", id, ports.ErrNotFound)
	}
	return v.passage(e, n)
}

func (v View) passage(e episode.Episode, n int) (Passage, error) {
	p := Passage{ID: passageID(e.ID, n), Episode: e, Chunk: e.Pieces()[n], number: n}
	if e.Said != nil || e.Purged {
		return p, nil
	}
	var err error
	p.Facts, err = v.Kept(e.Facts[p.Chunk.From:p.Chunk.To])
	return p, err
}

// PassageOf returns the id of the passage that has a fact.
func (v View) PassageOf(f fact.Fact) (string, error) {
	e, err := v.Episode(f.Episode)
	at := slices.Index(e.Facts, f.ID)
	return passageID(e.ID, max(0, slices.IndexFunc(e.Pieces(), func(c episode.Chunk) bool { return c.From <= at && at < c.To }))), err
}

// Around returns the ids of the passages that a passage goes on from and that go on from
// it. Either is empty if there is none.
func (v View) Around(p Passage) (before, after string, _ error) {
	n := episode.Number(p.Episode.ID)
	if p.number > 0 {
		before = passageID(p.Episode.ID, p.number-1)
	} else if p.Episode.Continues {
		previous, err := v.Episode(episode.ID(n - 1))
		if err != nil {
			return "", "", err
		}
		before = passageID(previous.ID, len(previous.Pieces())-1)
	}
	if p.number+1 < len(p.Episode.Pieces()) {
		return before, passageID(p.Episode.ID, p.number+1), nil
	}
	switch next, err := v.Episode(episode.ID(n + 1)); {
	case err != nil && !errors.Is(err, ports.ErrNotFound):
		return "", "", err
	case next.Continues:
		after = passageID(next.ID, 0)
	}
	return before, after, nil
}

// Text returns the passage as it reads with some of its facts. One that was cut from its
// speaker's name, or from whom its pronoun stands for, gets that back.
func (p Passage) Text(facts []fact.Fact) string {
	if p.Episode.Said != nil {
		return p.Chunk.Text([]string{p.Episode.Told()})
	}
	sentences := make([]string, len(facts))
	for i, f := range facts {
		if sentences[i] = f.Text; i == 0 {
			sentences[i] = f.Quote()
		}
	}
	text := p.Chunk.Text(sentences)
	if speaker := fact.Speaker(p.Episode.Seen); text != "" && speaker != "" && fact.Speaker(text) == "" {
		return speaker + ": " + text
	}
	return text
}

// Described returns [Passage.Text], and whatever else those facts can be found by.
func (p Passage) Described(facts []fact.Fact) string {
	text := p.Text(facts)
	lower := strings.ToLower(text)
	for _, f := range facts {
		for _, more := range append([]string{f.Subject, f.Relation, f.Question}, f.Tags...) {
			if !strings.Contains(lower, strings.ToLower(more)) {
				text, lower = text+"\n"+more, lower+"\n"+strings.ToLower(more)
			}
		}
	}
	return text
}
