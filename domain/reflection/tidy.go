package reflection

import (
	"context"
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/internal/owner"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
	"sbox/domain/notebook"
)

// Tidied is a fact that was retired in favour of another.
type Tidied struct {
	Fact string `json:"fact"`
	Lost string `json:"lost"`
	Won  string `json:"won"`
	// Duplicate is true if the two say the same, and false if they contradict each other.
	Duplicate bool `json:"duplicate"`
}

type verdict int

const (
	different verdict = iota
	duplicates
	contradictory
)

// These bound a tidying: the latest facts that it goes through, the others that each is held against, and the pairs that a helper judges.
const mostTidied, neighbours, mostJudged = 200, 4, 12

// tidy holds each fact since some episodes against those that look like it. A pair is judged once, so restoring a fact lasts.
func (r Reflector) tidy(ctx context.Context, after uint64) (tidied []Tidied, _ error) {
	var facts []fact.Fact
	var end uint64
	err := r.Memory.View(ctx, func(v memory.View) (err error) {
		facts, end, err = v.FactsAfter(after, mostTidied)
		return err
	})
	asked := 0
	for _, f := range facts {
		var near []fact.Fact
		if err == nil {
			near, err = r.Near(ctx, strings.Join(notebook.Keywords(f.Statement()), " "), f.Statement(), neighbours)
		}
		for _, other := range near {
			gone := slices.ContainsFunc(tidied, func(t Tidied) bool { return t.Fact == f.ID || t.Fact == other.ID })
			if err != nil || gone || other.Order >= f.Order || other.Scope != f.Scope || len(f.Steps) > 0 {
				continue
			}
			var done []Tidied
			done, err = r.settle(ctx, other, f, &asked)
			tidied = append(tidied, done...)
		}
	}
	if err != nil {
		return tidied, err
	}
	return tidied, r.Memory.Update(ctx, func(c *memory.Change) error { return c.Mark(func(m *memory.Marks) { m.Tidied = end }) })
}

func (r Reflector) settle(ctx context.Context, earlier, later fact.Fact, asked *int) (tidied []Tidied, _ error) {
	var judged bool
	err := r.Memory.View(ctx, func(v memory.View) (err error) {
		judged, err = v.Judged(earlier, later)
		return err
	})
	if err != nil || judged {
		return nil, err
	}
	found := byRules(earlier, later)
	if found == different {
		if r.Helper == nil || *asked == mostJudged {
			return nil, nil
		} else if alike, err := r.alike(ctx, earlier, later); !alike {
			return nil, err
		}
		*asked++
		found, err = r.byHelper(ctx, earlier, later)
	}
	if err != nil {
		return nil, err
	}
	loser, winner := fact.Loser(earlier, later)
	if found == duplicates && earlier.Verified == later.Verified {
		loser, winner = later, earlier
	}
	err = r.Memory.Update(ctx, func(c *memory.Change) (err error) {
		retired := false
		switch found {
		case different:
			err = c.Spare(earlier, later)
		case duplicates:
			retired, err = c.Fold(loser, winner)
		case contradictory:
			retired, err = c.Overrule(loser, winner)
		}
		if retired {
			tidied = []Tidied{{loser.ID, loser.Text, winner.Text, found == duplicates}}
		}
		return err
	})
	return tidied, err
}

func byRules(earlier, later fact.Fact) verdict {
	gist, denied := earlier.Gist()
	otherGist, otherDenied := later.Gist()
	switch {
	case owner.Same(earlier, later):
		return duplicates
	case gist == otherGist && denied != otherDenied, owner.Tells(earlier) && owner.Tells(later) && owner.Conflict(earlier, later):
		return contradictory
	}
	return different
}

// alike reports whether two facts have one subject and half of the shorter one's words, or else are close in meaning. An embedder finds the
// same thing said of two people close, so subjects may differ only where the names and numbers do not.
func (r Reflector) alike(ctx context.Context, a, b fact.Fact) (bool, error) {
	const near = 0.7
	x, y, oneSubject := notebook.Topic(a.Statement()), notebook.Topic(b.Statement()), words.Key(a.Subject) == words.Key(b.Subject)
	if oneSubject && 2*notebook.Shared(x, y) >= max(1, min(len(x), len(y))) {
		return true, nil
	} else if !oneSubject && otherNames(a, b) {
		return false, nil
	}
	likeness, failed := r.Likeness(ctx)
	return likeness != nil && likeness(a.Statement(), b.Statement()) >= near, failed()
}

// otherNames reports whether either of two facts has a name or a number that the other lacks.
func otherNames(a, b fact.Fact) bool {
	return notebook.Invents("so "+a.Statement(), b.Statement()) || notebook.Invents("so "+b.Statement(), a.Statement())
}

// byHelper asks about a pair in both orders, and takes a verdict only if it is given twice.
func (r Reflector) byHelper(ctx context.Context, a, b fact.Fact) (verdict, error) {
	const instruction = "Do these two statements say the same thing, contradict each other, or say different things that can both be true? Answer with one word: SAME, CONTRADICTION or DIFFERENT."
	var verdicts [2]verdict
	for i, records := range [][]string{{a.Statement(), b.Statement()}, {b.Statement(), a.Statement()}} {
		reply, err := r.Helper.Ask(ctx, r.Memory, Request{
			Purpose: "tidy", Instruction: instruction, Records: records, Cites: []string{a.ID, b.ID}, Tokens: 8, Least: r.Settings.HelperTokens,
		})
		if said := words.Of(reply); len(said) == 1 {
			verdicts[i] = map[string]verdict{"same": duplicates, "contradiction": contradictory}[said[0]]
		}
		if err != nil || verdicts[i] == different || verdicts[i] != verdicts[0] {
			return different, err
		}
	}
	// Two statements that have other names or numbers are not the same, whatever the helper says.
	if verdicts[0] == duplicates && otherNames(a, b) {
		return different, nil
	}
	return verdicts[0], nil
}
