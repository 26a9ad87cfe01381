package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/recall"
	"sbox/ports"
)

// Recall returns at most limit texts that match a query, best first. It leaves no trace.
func (b *Box) Recall(ctx context.Context, query string, limit int) ([]recall.Hit, error) {
	if err := prompt.CheckLength(query); err != nil {
		return nil, ports.Invalid(err)
	}
	return b.learner.Recaller().Search(ctx, query, limit)
}

// Explain returns why a question got its answer, or none. It takes an id as
// [memory.View.Answered] does.
func (b *Box) Explain(ctx context.Context, id string) (x episode.Explanation, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) error {
		e, err := answered(v, id)
		if err != nil {
			return err
		}
		facts, err := v.Kept(e.Weighed())
		x = e.Explain(facts)
		return err
	})
	return x, err
}

func answered(v memory.View, id string) (episode.Episode, error) {
	e, err := v.Answered(id)
	switch {
	case errors.Is(err, ports.ErrNotFound) && id == "":
		err = ports.Invalid(errors.New("the box has not been asked anything yet"))
	case errors.Is(err, ports.ErrNotFound):
		err = ports.Invalid(fmt.Errorf("the box has no answer %q; give an id that sbox ask --json or --file printed, or none for the last answer. For a fact, see sbox facts history", id))
	case err == nil && e.Purged:
		err = ports.Invalid(fmt.Errorf("episode %s was purged", e.ID))
	}
	return e, err
}

// mostLinked bounds the facts from which a concept's neighbours are read.
const mostLinked = 500

// About returns a concept's summary and its neighbours in the graph.
func (b *Box) About(ctx context.Context, name string) (c fact.Concept, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) error {
		summary, err := v.Summary(name)
		if err != nil {
			return err
		}
		facts, err := v.Concerning(name, mostLinked)
		c = fact.NewConcept(name, summary, slices.DeleteFunc(facts, func(f fact.Fact) bool { return f.Status != fact.Active }))
		return err
	})
	return c, err
}
