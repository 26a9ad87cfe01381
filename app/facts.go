package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
)

// A FactFilter picks facts. Its zero value picks the active ones.
type FactFilter struct {
	Statuses   []fact.Status
	Unverified bool
	// Text must stand in the fact's sentence, in any letter case.
	Text string
}

// Facts returns the facts that pass a filter, in the order in which they were learned.
func (b *Box) Facts(ctx context.Context, filter FactFilter) ([]fact.Fact, error) {
	if len(filter.Statuses) == 0 {
		filter.Statuses = []fact.Status{fact.Active}
	}
	facts, err := b.view(ctx, memory.View.Facts)
	return slices.DeleteFunc(facts, func(f fact.Fact) bool {
		return !slices.Contains(filter.Statuses, f.Status) || filter.Unverified && f.Verified ||
			!strings.Contains(strings.ToLower(f.Text), strings.ToLower(filter.Text))
	}), err
}

// LeftOver returns the active facts of a source that come from none of some lessons, as after an edit of their file.
func (b *Box) LeftOver(ctx context.Context, source string, lessons []curriculum.Lesson) ([]fact.Fact, error) {
	given := map[string]bool{}
	for _, lesson := range lessons {
		given[lesson.ID] = true
	}
	facts, err := b.Facts(ctx, FactFilter{})
	return slices.DeleteFunc(facts, func(f fact.Fact) bool { return f.Source.URL != source || given[f.Source.Lesson] }), err
}

// Show returns facts by their ids or their lessons'.
func (b *Box) Show(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return b.view(ctx, func(v memory.View) ([]fact.Fact, error) { return v.Named(ids...) })
}

// History returns facts with all that repeat, rival or correct them, oldest first.
func (b *Box) History(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return b.view(ctx, func(v memory.View) ([]fact.Fact, error) { return v.History(ids...) })
}

func (b *Box) view(ctx context.Context, read func(memory.View) ([]fact.Fact, error)) (facts []fact.Fact, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) (err error) {
		facts, err = read(v)
		return err
	})
	return facts, err
}

// Add teaches one lesson, which needs no id, and returns its facts and the conflicts that it
// settled. The id comes from all that is given, so adding that twice changes nothing,
// unless it is verified and has been replaced or retired in between.
func (b *Box) Add(ctx context.Context, lesson curriculum.Lesson, verified bool) ([]fact.Fact, []memory.Conflict, error) {
	terms := fmt.Sprint(lesson.ValidFrom.Format(time.RFC3339), lesson.Multiple)
	if lesson.Confidence != nil {
		terms += fmt.Sprint(*lesson.Confidence)
	}
	for again := 0; ; again++ {
		lesson.ID = "added-" + fact.ID(lesson.SourceURL+" "+lesson.Text()+terms, again)
		earlier, err := b.Show(ctx, []string{lesson.ID})
		if err != nil && !errors.Is(err, ports.ErrInvalid) {
			return nil, nil, err
		}
		if !verified || !slices.ContainsFunc(earlier, func(f fact.Fact) bool { return f.Status == fact.Retired || f.Reason == fact.Earlier }) {
			break
		}
	}
	learned, err := b.Teach(ctx, []curriculum.Lesson{lesson}, verified)
	if err != nil {
		return nil, nil, err
	}
	facts, err := b.Show(ctx, []string{lesson.ID})
	return facts, learned.Conflicts, err
}

// Verify marks facts as verified.
func (b *Box) Verify(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return b.edit(ctx, func() ([]fact.Fact, error) { return b.learner.Memory.VerifyFacts(ctx, ids) })
}

// Correct supersedes a fact with a new value or, if that is empty, a new text.
func (b *Box) Correct(ctx context.Context, id, value, text string) ([]fact.Fact, error) {
	return b.edit(ctx, func() ([]fact.Fact, error) { return b.learner.Memory.Correct(ctx, id, value, text) })
}

// Retire takes facts out of use, and erases nothing.
func (b *Box) Retire(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return b.edit(ctx, func() ([]fact.Fact, error) { return b.learner.Memory.Retire(ctx, ids) })
}

// Restore puts retired or superseded facts back in use.
func (b *Box) Restore(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return b.edit(ctx, func() ([]fact.Fact, error) { return b.learner.Memory.Restore(ctx, ids) })
}

// Keep puts superseded facts back in use, beside what superseded them.
func (b *Box) Keep(ctx context.Context, ids []string) ([]fact.Fact, error) {
	return b.edit(ctx, func() ([]fact.Fact, error) { return b.learner.Memory.Keep(ctx, ids) })
}

// edit consolidates after a change, whatever the box's settings, since the model
// could otherwise still read an episode that states what was just taken out of use.
func (b *Box) edit(ctx context.Context, change func() ([]fact.Fact, error)) ([]fact.Fact, error) {
	facts, err := change()
	if err == nil {
		_, err = b.Consolidate(context.WithoutCancel(ctx))
	}
	if err != nil {
		return nil, err
	}
	return b.view(context.WithoutCancel(ctx), func(v memory.View) ([]fact.Fact, error) { return v.Kept(fact.IDs(facts)) })
}

// A Census counts what a box holds.
type Census struct {
	// Facts are those in use, and Verified those of them that are.
	Facts    int `json:"facts"`
	Verified int `json:"verified_facts"`
	// Buffered are the results in the replay buffer.
	Buffered int `json:"replay_buffer"`
}

// Census returns the box's.
func (b *Box) Census(ctx context.Context) (h Census, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) error {
		facts, err := v.Facts()
		for _, f := range facts {
			if f.Status == fact.Active {
				h.Facts++
			}
			if f.Trusted() {
				h.Verified++
			}
		}
		buffer, bufferErr := v.Buffer()
		h.Buffered = len(buffer)
		return errors.Join(err, bufferErr)
	})
	return h, err
}
