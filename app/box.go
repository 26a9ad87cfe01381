package app

import (
	"context"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
)

// A Box is a lasting learner, which a trial may have left behind.
type Box struct {
	storage ports.Box
	learner cognition.Learner
	// base is the learner's model without its adapter.
	base cognition.Model
}

// BoxOptions say how a box's learner goes about things.
type BoxOptions struct {
	experiment.Faculties
	Encoders
	// Moment is the time about which it is asked.
	Moment fact.Moment
	Clock  ports.Clock
	// Progress may be nil.
	Progress ports.Progress
}

// OpenBox returns the learner in some storage, which stays the caller's to close.
func OpenBox(ctx context.Context, storage ports.Box, options BoxOptions) (*Box, error) {
	learner, err := awaken(ctx, storage, options.Clock, options.Faculties, options.Encoders, options.Progress)
	learner.Moment = options.Moment
	learner.Moment.Today = options.Clock.Now()
	return &Box{storage: storage, learner: learner}, err
}

// awaken returns the learner in some storage, with no language model yet.
func awaken(ctx context.Context, storage ports.Box, clock ports.Clock, faculties experiment.Faculties, encoders Encoders, progress ports.Progress) (cognition.Learner, error) {
	m, err := memory.Open(ctx, storage, clock)
	if err == nil && encoders.Embedder != nil {
		m.UseEmbedder(encoders.Embedder, progress)
	}
	return cognition.Learner{Faculties: faculties, Memory: m, Reranker: encoders.Reranker}, err
}

// Teach teaches all of the lessons or none and, if the box consolidates, does so at
// once, so that an outdated lesson is never read again.
func (b *Box) Teach(ctx context.Context, lessons []curriculum.Lesson, verified bool) (memory.Learned, error) {
	learned, err := b.learner.Memory.Teach(ctx, lessons, verified)
	if err == nil {
		err = b.learner.Memory.View(context.WithoutCancel(ctx), func(v memory.View) (err error) {
			learned.Gaps, err = v.Gaps(lessons)
			return err
		})
	}
	if err != nil || !b.learner.Consolidate {
		return learned, err
	}
	done, err := b.Consolidate(context.WithoutCancel(ctx))
	learned.Conflicts = append(learned.Conflicts, done.Contradictions...)
	return learned, err
}

// Consolidate is [consolidate.Distil].
func (b *Box) Consolidate(ctx context.Context) (consolidate.Distilled, error) {
	return consolidate.Distil(ctx, b.learner.Memory)
}

// Embed embeds what has been taught, which the next search would otherwise wait for.
func (b *Box) Embed(ctx context.Context) error { return b.learner.Memory.Embed(ctx) }

// Use gives the box a base model to speak with, under its own adapter if it has one.
func (b *Box) Use(ctx context.Context, model ports.Model) error {
	base, err := speaking(model)
	if err == nil {
		b.base = base
		b.learner.Model, b.learner.Threshold, err = dressed(ctx, base, b.learner.Memory, b.storage.Adapters())
	}
	return err
}

// Model returns what the box speaks with, once [Box.Use] has given it one.
func (b *Box) Model() ports.Model { return b.learner.Model }

// Ask answers each question, and hands over each episode, in order, once it is stored.
func (b *Box) Ask(ctx context.Context, questions []cognition.Turn, answered func(episode.Episode) error) error {
	size := callSize
	if slices.ContainsFunc(questions, func(turn cognition.Turn) bool { return turn.Conversation != "" }) {
		size = 1 // each turn sees those before it
	}
	for turns := range slices.Chunk(questions, size) {
		episodes, err := b.learner.Converse(ctx, turns)
		if err != nil {
			return err
		}
		for _, e := range episodes {
			if err := answered(e); err != nil {
				return err
			}
		}
	}
	return consolidateIfDue(ctx, b.learner)
}

func consolidateIfDue(ctx context.Context, learner cognition.Learner) error {
	due, err := learner.Due(ctx)
	if due {
		_, err = consolidate.Distil(ctx, learner.Memory)
	}
	return err
}
