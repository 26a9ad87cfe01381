package app

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/tutor"
	"sbox/ports"
)

// LiveOptions say how a box's life goes on.
type LiveOptions struct {
	World curriculum.World
	Ways  life.Ways
	Span  experiment.Span
	// Nights say how to train, and are nil for a life that leaves the weights alone. Their tolerance is not used.
	Nights *SleepOptions
	// Seed is that of a life that begins.
	Seed life.Seed
	// Lived is told of each day, once it is saved.
	Lived func(tutor.Report) error
}

// Live moves a box's life on. It needs [Box.Use], unless it answers safely and does not train.
// An interruption loses at most the day or the night in hand.
func (l Lab) Live(ctx context.Context, b *Box, options LiveOptions) (experiment.Lived, error) {
	story, err := b.Biography(ctx)
	if err != nil {
		return experiment.Lived{}, err
	}
	l.Cache = uncached{}
	c := course{
		tutor: tutor.New(options.World, options.Ways), span: options.Span, learner: &b.learner, lived: options.Lived,
		trained: func(candidate) error { return b.Use(ctx, b.base) }, affords: func() int { return math.MaxInt },
	}
	if options.Nights != nil {
		c.coach = func(story *life.Biography) (coach, error) {
			night, _, err := l.coach(ctx, b, "night", *options.Nights)
			night.phase, night.occasion, night.seed = string(story.Stage), story.Today().String(), story.Seed
			return night, err
		}
	}
	return c.take(ctx, cmp.Or(story, life.NewBiography(options.Seed, life.Birth())))
}

// Biography returns nil if the box has begun no life.
func (b *Box) Biography(ctx context.Context) (*life.Biography, error) {
	return biography(ctx, b.learner.Memory)
}

// Holding returns the box's lessons that are verified and in force, and whether it has any lessons at all.
func (b *Box) Holding(ctx context.Context) (lessons []curriculum.Lesson, taught bool, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) (err error) {
		lessons, err = v.Lessons()
		taught = len(lessons) > 0
		lessons = slices.DeleteFunc(lessons, func(l curriculum.Lesson) bool {
			_, fault, readErr := v.Holds(l.ID, fact.Moment{Today: b.learner.Memory.Now()})
			err = cmp.Or(err, readErr)
			return fault != "" || tutor.Retold(l)
		})
		return err
	})
	return lessons, taught, err
}

// uncached keeps nothing. No night of a box is like another.
type uncached struct{}

func (uncached) Get(context.Context, string) ([]byte, error) { return nil, ports.ErrNotFound }
func (uncached) Put(context.Context, string, []byte) error   { return nil }
func (uncached) Delete(context.Context, string) error        { return nil }
