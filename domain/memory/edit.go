package memory

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/ports"
)

// The operator's edits take ids as [View.Named] does, change all of the facts or
// none, and return them as they then stand. None of them erases anything.

// VerifyFacts marks facts as verified.
func (m *Memory) VerifyFacts(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return m.edit(ctx, ids, func(l *learning, f fact.Fact) (string, error) {
		return f.ID, l.verify([]string{f.ID})
	})
}

// Retire takes facts out of use, with their duplicates and the operator's restatements of them.
// One that is superseded keeps that status, and no longer answers for the time when it held.
func (m *Memory) Retire(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return m.edit(ctx, ids, func(l *learning, f fact.Fact) (string, error) {
		others, err := l.Subject(f.Subject, math.MaxInt)
		for _, other := range others {
			if err == nil && other.Order > f.Order && strings.HasPrefix(other.Source.Lesson, restated) && other.Text == f.Statement() {
				_, err = l.retire(other, fact.Retirement{})
			}
		}
		if err != nil {
			return "", err
		}
		return l.retire(f, fact.Retirement{})
	})
}

// restated opens the id of each lesson that an edit makes.
const restated = "operator-"

// retire returns the id of the fact that f is merged into, or its own.
func (l *learning) retire(f fact.Fact, retirement fact.Retirement) (string, error) {
	holder, group, err := l.duplicates(f)
	if err == nil {
		retirement.From, retirement.After = l.now, l.head.Facts
		_, err = l.amend(group, event.Retired, func(f *fact.Fact) { f.Retire(retirement) })
	}
	return holder.ID, err
}

// Keep states superseded facts again, as further values of their relations, so that they
// stand beside what superseded them. That verifies nothing.
func (m *Memory) Keep(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return m.edit(ctx, ids, func(l *learning, f fact.Fact) (string, error) {
		history, err := l.History(f.ID)
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(history, func(other fact.Fact) bool { return other.Status == fact.Active && other.Same(f) }); i >= 0 {
			return history[i].ID, nil
		}
		lesson := l.restatement(f, f.Statement(), f.Claim)
		lesson.Multiple, lesson.SourceURL = true, f.Source.URL
		return lesson.ID, l.teach(lesson, f.Verified, nil)
	})
}

// Restore puts facts back in use. A retired one is as it was, unless another has
// taken its topic since. That one, or a superseded one, is stated again by the
// operator as a correction of whatever holds its place. That verifies nothing.
func (m *Memory) Restore(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return m.edit(ctx, ids, func(l *learning, f fact.Fact) (string, error) {
		holder, group, err := l.duplicates(f)
		if err != nil || holder.Status == fact.Active {
			return holder.ID, err
		}
		rivals, err := l.rivals(holder)
		switch {
		case err != nil:
			return "", err
		case len(rivals) == 1 && rivals[0].Same(holder) && rivals[0].Status == fact.Active:
			return rivals[0].ID, nil
		case !holder.Verified && slices.ContainsFunc(rivals, fact.Fact.Trusted):
			return "", ports.Invalid(fmt.Errorf("%q is not verified, so it cannot take a verified fact's place; verify it first", holder.Text))
		case len(rivals) > 0:
			return l.restate(holder, holder.Statement(), holder.Claim, holder.Verified, rivals)
		}
		_, err = l.amend(group, event.Restored, func(f *fact.Fact) { f.Restore(l.now) })
		return holder.ID, err
	})
}

// Correct supersedes one fact, or whatever holds its place now, with a new value
// for its claim or, if value is empty, a new text. The correction is verified.
func (m *Memory) Correct(ctx context.Context, id, value, text string) ([]fact.Fact, error) {
	return m.CorrectFor(ctx, "", true, id, value, text)
}

// CorrectFor is [Memory.Correct] on the word of a source or, for "", the operator. Unverified, it takes a verified fact's place only once it is verified.
func (m *Memory) CorrectFor(ctx context.Context, source string, verified bool, id, value, text string) ([]fact.Fact, error) {
	done := false
	return m.edit(ctx, []string{id}, func(l *learning, f fact.Fact) (string, error) {
		if done {
			return "", ports.Invalid(fmt.Errorf("lesson %q has several facts; name one of those that sbox facts show gives", id))
		}
		done, l.source = true, source
		holder, err := l.StandIn(f)
		if err != nil {
			return "", err
		}
		rivals, err := l.rivals(holder)
		if err != nil {
			return "", err
		}
		// What held at another time is corrected for that time.
		if rivals = append(rivals, holder); f.Reason == fact.Outdated {
			holder, rivals = f, []fact.Fact{f}
		}
		if value == "" {
			return l.restate(holder, text, fact.Claim{}, verified, rivals)
		}
		claim := cmp.Or(f.Claim, holder.Claim)
		if !claim.Structured() {
			return "", ports.Invalid(fmt.Errorf("%q has no single value to correct; give the whole new sentence", f.Text))
		}
		claim.Value = value
		return l.restate(holder, claim.Sentence(), claim, verified, rivals)
	})
}

// edit changes each named fact. Change returns the id of the fact or lesson to show.
func (m *Memory) edit(ctx context.Context, ids []string, change func(*learning, fact.Fact) (string, error)) (facts []fact.Fact, _ error) {
	err := m.Update(ctx, func(c *Change) error {
		named, err := c.Named(ids...)
		if err != nil {
			return err
		}
		shown := make([]string, len(named))
		for i, f := range named {
			l := learning{Change: c}
			// An earlier change may have moved this fact's standing.
			if f, err = c.Fact(f.ID); err == nil {
				shown[i], err = change(&l, f)
			}
			if err == nil {
				err = l.settle()
			}
			if err != nil {
				return err
			}
		}
		facts, err = c.Named(shown...)
		return err
	})
	return facts, err
}

// duplicates returns the fact that f is merged into, or f, and the ids of that and
// of all that are merged into it.
func (l *learning) duplicates(f fact.Fact) (holder fact.Fact, ids []string, err error) {
	history, err := l.History(f.ID)
	byID := map[string]fact.Fact{}
	for _, related := range history {
		byID[related.ID] = related
	}
	mergedInto := func(f fact.Fact) fact.Fact {
		for f.Status == fact.Merged {
			f = byID[f.By]
		}
		return f
	}
	holder = mergedInto(f)
	for _, related := range history {
		if mergedInto(related).ID == holder.ID {
			ids = append(ids, related.ID)
		}
	}
	return holder, ids, err
}

// rivals returns the other facts that stand in f's way: the one that holds its
// place, and those on its topic that are active, or were retired after taking it.
func (l *learning) rivals(f fact.Fact) ([]fact.Fact, error) {
	holder, err := l.StandIn(f)
	if err != nil {
		return nil, err
	}
	history, err := l.History(f.ID)
	return slices.DeleteFunc(history, func(other fact.Fact) bool {
		holds := other.Status == fact.Active || other.Status == fact.Retired && other.Order > f.Order
		return other.ID == f.ID || other.ID != holder.ID && (!holds || other.Topic() != f.Topic())
	}), err
}

// restate teaches the operator's text about old as a correction of some facts, and
// returns the new lesson's id.
func (l *learning) restate(old fact.Fact, text string, claim fact.Claim, verified bool, corrects []fact.Fact) (string, error) {
	lesson := l.restatement(old, text, claim)
	return lesson.ID, l.teach(lesson, verified, fact.IDs(corrects))
}

// restatement returns the operator's lesson about old. It can be found by old's words too.
func (l *learning) restatement(old fact.Fact, text string, claim fact.Claim) curriculum.Lesson {
	lesson := curriculum.Lesson{
		ID: restated + fact.ID(text, int(l.head.Facts)), Summary: text, Claim: claim,
		SourceURL: cmp.Or(l.source, curriculum.OperatorURL), License: old.Source.License, Concepts: old.Tags, ValidFrom: old.ValidFrom, Multiple: old.Multiple,
	}
	if len(old.Steps) > 0 && claim == old.Claim {
		lesson.Summary, lesson.Steps, lesson.Claim = old.Subject, old.Steps, fact.Claim{}
	}
	if old.Structured() && !old.Verb && !claim.Structured() && !slices.Contains(old.Tags, old.Relation) {
		lesson.Concepts = append(slices.Clone(old.Tags), old.Relation)
	}
	return lesson
}
