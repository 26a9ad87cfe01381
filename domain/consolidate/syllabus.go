package consolidate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/training"
	"sbox/ports"
)

// ErrNothingToLearn reports a training that would have no new rows.
var ErrNothingToLearn = errors.New("there is no verified fact that the adapter has not learned yet; teach one first, from a curriculum with verified = true")

// A Syllabus is what the weights may be trained on: the rows of each verified,
// active fact. A superseded fact has none, so replay never brings it back.
type Syllabus struct {
	// Fresh has the facts that the adapter has not learned, and Old the others. With refusal
	// training, Fresh also refuses each learned fact that is gone and has no successor.
	Fresh, Old [][]training.Row
	// Imagined and Passages are the names and the general text of [Syllabus.Imagine].
	Imagined, Passages []string

	recipe training.Recipe
	frame  prompt.Frame
	// parent is the adapter's version in use, or 0.
	parent uint64
	// facts has those with rows, and ids the trusted ones among them, in order.
	facts map[string]fact.Fact
	ids   []string
	// names are those of the trusted facts, sorted.
	names []string
	known fact.Roster
	// replaced are the learned facts that another now stands in for.
	replaced []string
	// studied is true if Fresh and Old have a life's assignments, once for each turn.
	studied bool
}

// Prepare returns a memory's syllabus, which has no row of the lessons that are withheld. It fails with [ErrNothingToLearn].
func Prepare(ctx context.Context, m *memory.Memory, frame prompt.Frame, recipe training.Recipe, withheld ...string) (s Syllabus, _ error) {
	err := m.View(ctx, func(v memory.View) error {
		adapters, err := v.Adapters()
		if err != nil {
			return err
		}
		facts, err := v.Facts()
		s = newSyllabus(facts, adapters, frame, recipe, withheld...)
		return err
	})
	// Nothing is old to a new adapter.
	if len(s.Fresh) == 0 && recipe.Replay.Policy == training.Retrain {
		s.Fresh, s.Old = s.Old, nil
	}
	if err == nil && len(s.Fresh) == 0 {
		err = ErrNothingToLearn
	}
	return s, err
}

func newSyllabus(facts []fact.Fact, adapters memory.Adapters, frame prompt.Frame, recipe training.Recipe, withheld ...string) Syllabus {
	s := Syllabus{recipe: recipe, frame: frame, parent: adapters.Current().Version, facts: map[string]fact.Fact{}, known: fact.Roster{}}
	learned := adapters.Learned(s.parent)
	for _, f := range facts {
		if !f.Trusted() {
			continue
		}
		// What is withheld is still known, and so is not trained as something to refuse.
		if s.known.Add(f); slices.Contains(withheld, f.Source.Lesson) {
			continue
		}
		phase, old := learned[f.ID]
		var rows []training.Row
		for _, drill := range f.Drills(recipe.Forms...) {
			example := frame.Example(drill.Question, drill.Answer)
			if drill.Form.Plain() {
				example = frame.Completion(drill.Question, drill.Answer)
			}
			rows = append(rows, training.Row{Fact: f.ID, Lesson: f.Source.Lesson, Old: old, Phase: phase, Drill: drill, Example: example})
		}
		if len(rows) == 0 {
			continue
		}
		if s.facts[f.ID], s.ids = f, append(s.ids, f.ID); f.Name() != "" {
			s.names = append(s.names, f.Name())
		}
		if old {
			s.Old = append(s.Old, rows)
		} else {
			s.Fresh = append(s.Fresh, rows)
		}
	}
	s.names = slices.Compact(slices.Sorted(slices.Values(s.names)))
	for _, f := range facts {
		switch _, old := learned[f.ID]; {
		case !old || f.Trusted() || recipe.Replay.Policy == training.Retrain:
		case f.Name() != "" && !s.known.Lacks(f.Name(), f):
			s.replaced = append(s.replaced, f.ID)
		case recipe.Refusal.Share > 0:
			s.drop(f)
		}
	}
	return s
}

// drop adds rows that refuse a fact's questions. None of them has its value.
func (s *Syllabus) drop(f fact.Fact) {
	var rows []training.Row
	for _, drill := range f.Drills(s.recipe.Forms...) {
		if drill.Form.Asks() && !strings.Contains(drill.Question, drill.Answer) {
			rows = append(rows, training.Row{Kind: training.Dropped, Fact: f.ID, Lesson: f.Source.Lesson, Example: s.frame.Example(drill.Question, episode.Refusal)})
		}
	}
	if len(rows) > 0 {
		s.facts[f.ID], s.Fresh = f, append(s.Fresh, rows)
	}
}

// Weigh puts the old facts in the order that the replay policy needs. For the weakest first,
// that is by their loss under the adapter.
func (s *Syllabus) Weigh(ctx context.Context, adapted ports.Scorer) error {
	const rowsEach = 2
	if s.recipe.Replay.Policy != training.Weakest || len(s.Old) == 0 {
		return nil
	}
	var examples []training.Example
	for _, rows := range s.Old {
		for i := range rowsEach {
			examples = append(examples, rows[i*len(rows)/rowsEach].Example)
		}
	}
	likelihoods, err := adapted.Score(ctx, examples)
	losses := map[string]float64{}
	for i, likelihood := range likelihoods {
		for _, target := range likelihood.Targets {
			losses[s.Old[i/rowsEach][0].Fact] -= target.LogProb
		}
	}
	slices.SortStableFunc(s.Old, func(a, b []training.Row) int { return cmp.Compare(losses[b[0].Fact], losses[a[0].Fact]) })
	return err
}

// With returns the syllabus under a recipe that has the same forms, and needs nothing more imagined.
func (s Syllabus) With(recipe training.Recipe) Syllabus {
	s.recipe = recipe
	return s
}

// Length returns the steps that a regimen declares for the syllabus.
func (s Syllabus) Length(regimen training.Regimen) int {
	old := len(s.Old)
	if s.recipe.Replay.Policy == training.Reservoir {
		old = min(old, s.recipe.Replay.Capacity)
	}
	if s.studied {
		return int(math.Ceil(regimen.Exposing(s.recipe.Replay, len(s.Fresh), old) / FullTurns))
	}
	return regimen.Length(s.recipe.Replay, len(s.Fresh), old)
}

// Schedule returns the steps of a training in a phase. The random streams are the same for
// every recipe, so arms are paired, and those that differ in nothing yet share their work.
func (s Syllabus) Schedule(regimen training.Regimen, seed life.Seed, phase string) []training.Step {
	old := s.Old
	if replay := s.recipe.Replay; replay.Policy == training.Reservoir && len(old) > replay.Capacity {
		// A fact's lot is drawn once for life, and the lowest stay, which is a reservoir sample.
		lots := map[string]uint64{}
		for _, rows := range old {
			lots[rows[0].Fact] = seed.Stream("reservoir", rows[0].Fact).Uint64()
		}
		old = slices.SortedFunc(slices.Values(old), func(a, b []training.Row) int { return cmp.Compare(lots[a[0].Fact], lots[b[0].Fact]) })
		old = old[:replay.Capacity]
	}
	steps := training.Schedule(regimen, s.recipe.Replay, s.Fresh, old, seed.Stream("schedule", phase))
	s.mix(steps, seed.Stream("mix", phase), seed.Stream("fixed names"))
	return steps
}

// Account returns what some steps trained on, and the version of the adapter that they made,
// which lacks its digest. A fact that no step reached stays unlearned.
func (s Syllabus) Account(phase string, steps []training.Step) (experiment.Training, memory.Adapter) {
	t := experiment.Training{Phase: phase, Steps: len(steps), OldRowsByPhase: map[string]int{}}
	seen, dropped, solved, tasked := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, step := range steps {
		for _, row := range step.Rows {
			if row.Kind != "" {
				if t.OtherRows == nil {
					t.OtherRows = map[training.Kind]int{}
				}
				if t.OtherRows[row.Kind]++; row.Kind == training.Dropped {
					dropped[row.Fact] = true
				} else if row.Episode != "" {
					solved[row.Episode] = true
				} else if row.Kind == training.Task {
					tasked[row.Fact] = true
				}
				continue
			}
			rows, facts := &t.NewRows, &t.NewFacts
			if row.Old {
				rows, facts = &t.OldRows, &t.OldFacts
				t.OldRowsByPhase[row.Phase]++
			}
			if *rows++; !seen[row.Fact] {
				*facts++
			}
			seen[row.Fact] = true
		}
	}
	maps.Copy(seen, tasked)
	for _, rows := range s.Fresh {
		if id := rows[0].Fact; !seen[id] && !dropped[id] && !solved[rows[0].Episode] {
			t.Unreached++
		}
	}
	for _, id := range s.replaced {
		dropped[id] = true
	}
	version := memory.Adapter{Parent: s.parent, Phase: phase, Facts: slices.Sorted(maps.Keys(seen)), Dropped: slices.Sorted(maps.Keys(dropped)), Steps: len(steps)}
	if version.Episodes = slices.Sorted(maps.Keys(solved)); s.recipe.Replay.Policy == training.Retrain {
		version.Parent = 0
	}
	return t, version
}
