package consolidate

import (
	"context"
	"errors"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/procedure"
	"sbox/domain/prompt"
	"sbox/domain/training"
)

// ErrNoFeedback reports a training on a replay buffer that has nothing to train on.
var ErrNoFeedback = errors.New("no result of a procedure is marked correct and still holds; give feedback on one first")

// PrepareFeedback returns a syllabus whose fresh rows are those of the replay buffer, and whose
// old ones are the facts that the adapter has learned. It fails with [ErrNoFeedback].
func PrepareFeedback(ctx context.Context, m *memory.Memory, frame prompt.Frame, recipe training.Recipe, drill procedure.Drill, seed life.Seed) (Syllabus, error) {
	s, err := Prepare(ctx, m, frame, recipe)
	if err != nil && !errors.Is(err, ErrNothingToLearn) {
		return s, err
	}
	s.Fresh, s.replaced = nil, nil
	err = m.View(ctx, func(v memory.View) error {
		solved, kit, err := v.Solved(fact.Moment{Today: m.Now()})
		for _, e := range solved {
			rows := Rows(kit, e, frame, drill, seed)
			// The result itself keeps about a tenth of the turns, however many variants it has.
			const oneIn = 10
			s.Fresh = append(s.Fresh, append(rows, slices.Repeat(rows[:1], len(rows)/oneIn)...))
		}
		return err
	})
	if err == nil && len(s.Fresh) == 0 {
		err = ErrNoFeedback
	}
	return s, err
}

// Rows returns the row of a result in the replay buffer, and then its synthetic ones.
func Rows(kit procedure.Kit, e episode.Episode, frame prompt.Frame, drill procedure.Drill, seed life.Seed) []training.Row {
	row := func(kind training.Kind, p procedure.Problem) training.Row {
		return training.Row{Kind: kind, Episode: e.ID, Lesson: e.Said.Evidence[0].Lesson, Example: frame.Example(p.Prompt(drill.Target), p.Solution(drill.Target))}
	}
	rows, random := []training.Row{row(training.Solved, e.Problem())}, seed.Stream("synthetic", e.Seen)
	for range drill.Synthetic {
		variant, ok := kit.Variant(e.Problem(), false, random)
		if !ok {
			break
		}
		rows = append(rows, row(training.Synthetic, variant))
	}
	return rows
}
