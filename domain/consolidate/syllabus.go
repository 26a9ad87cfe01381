package consolidate

import (
	"context"
	"errors"
	"maps"
	"slices"

	"sbox/domain/experiment"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/training"
)

// ErrNothingToLearn reports a training that would have no new rows.
var ErrNothingToLearn = errors.New("there is no verified fact that the adapter has not learned yet; teach one first, from a curriculum with verified = true")

// A Syllabus is what the weights may be trained on: the rows of each verified,
// active fact. A superseded fact has none, so replay never brings it back.
type Syllabus struct {
	// Fresh has the facts that the adapter has not learned, and Old the others.
	Fresh, Old [][]training.Row
	// learnedIn has the phase that first trained on each old fact.
	learnedIn map[string]string
}

// Prepare returns a memory's syllabus. It fails with [ErrNothingToLearn].
func Prepare(ctx context.Context, m *memory.Memory, frame prompt.Frame) (Syllabus, error) {
	s := Syllabus{learnedIn: map[string]string{}}
	err := m.View(ctx, func(v memory.View) error {
		adapters, err := v.Adapters()
		if err != nil {
			return err
		}
		for _, adapter := range slices.Backward(adapters) {
			for _, id := range adapter.Facts {
				s.learnedIn[id] = adapter.Phase
			}
		}
		facts, err := v.Facts()
		for _, f := range facts {
			_, old := s.learnedIn[f.ID]
			var rows []training.Row
			for _, drill := range f.Drills() {
				rows = append(rows, training.Row{Fact: f.ID, Lesson: f.Source.Lesson, Old: old, Example: frame.Example(drill.Question, drill.Answer)})
			}
			switch {
			case !f.Trusted() || len(rows) == 0:
			case old:
				s.Old = append(s.Old, rows)
			default:
				s.Fresh = append(s.Fresh, rows)
			}
		}
		return err
	})
	if err == nil && len(s.Fresh) == 0 {
		err = ErrNothingToLearn
	}
	return s, err
}

// Adopt makes the adapter with a digest the learner's own, and returns what the
// steps that made it trained on. A fact that no step reached stays unlearned.
func (s Syllabus) Adopt(ctx context.Context, m *memory.Memory, phase, digest string, steps []training.Step) (experiment.Training, error) {
	t := experiment.Training{Phase: phase, Steps: len(steps), Adapter: digest, OldRowsByPhase: map[string]int{}}
	seen := map[string]bool{}
	for _, step := range steps {
		for _, row := range step.Rows {
			rows, facts := &t.NewRows, &t.NewFacts
			if row.Old {
				rows, facts = &t.OldRows, &t.OldFacts
				t.OldRowsByPhase[s.learnedIn[row.Fact]]++
			}
			if *rows++; !seen[row.Fact] {
				*facts++
			}
			seen[row.Fact] = true
		}
	}
	t.Unreached = len(s.Fresh) - t.NewFacts
	return t, m.Update(ctx, func(c *memory.Change) error {
		return c.AddAdapter(memory.Adapter{Digest: digest, Phase: phase, Facts: slices.Sorted(maps.Keys(seen)), Steps: len(steps)})
	})
}
