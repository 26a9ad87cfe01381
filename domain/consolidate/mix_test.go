package consolidate_test

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/training"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

func invented(seed life.Seed, count, perSubject int) *curriculum.Library {
	generator := curriculum.Generator{Kind: curriculum.Facts, Count: count, PerSubject: perSubject}
	return must(experiment.Spec{Curricula: []curriculum.Recipe{{Name: "c", Generate: []curriculum.Generator{generator}}}}.Library(seed))
}

func prepared(t *testing.T, m *memory.Memory, recipe training.Recipe) consolidate.Syllabus {
	s := must(consolidate.Prepare(t.Context(), m, prompt.DefaultFrame(), recipe))
	must(0, s.Imagine(t.Context(), fake.Parrot{Line: "Orlo; Sea Lark; Quimby; Ta"}, 1, ""))
	return s
}

func rowsOf(steps []training.Step, kinds ...training.Kind) (rows []training.Row) {
	for _, step := range steps {
		for _, row := range step.Rows {
			if slices.Contains(kinds, row.Kind) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

var refusals = []training.Kind{training.UnknownName, training.NearMiss, training.UntaughtRelation}

func TestNoRefusalIsOfSomethingTaughtOrExamined(t *testing.T) {
	for seed := range life.Seed(6) {
		library := invented(seed, 24, 1+int(seed)%2)
		s := prepared(t, knowing(t, library.Lessons()...), training.Recipe{Forms: fact.Forms(), Refusal: training.DefaultRefusals()})
		forbidden, frame := map[string]bool{}, prompt.DefaultFrame()
		for _, rows := range s.Fresh {
			for _, row := range rows {
				forbidden[row.Prompt] = true
			}
		}
		for _, kind := range experiment.Strangers() {
			e := experiment.Exam{Curriculum: curriculum.Ref{Name: "c"}, Wording: fact.Trained, UnknownKind: kind, Unknown: 100}
			if kind == experiment.OtherRelation || kind == experiment.NewRelation {
				e.Unknown = 3
			}
			for _, item := range must(exam.NewTeacher(library).Set(e, nil)).Items {
				forbidden[frame.Render(item.Question)] = true
			}
		}
		rows := rowsOf(s.Schedule(training.Regimen{Steps: 200, Batch: 12}, seed, "p"), refusals...)
		for _, row := range rows {
			if forbidden[row.Prompt] || row.Answer != " I" && row.Answer != " "+episode.Refusal || row.End != episode.Refuses(row.Answer) {
				t.Fatalf("seed %d: %+v", seed, row)
			}
		}
		if len(rows) < 2000 {
			t.Errorf("only %d refusals", len(rows))
		}
	}
}

func TestOtherRowsComeOnTopAsDeclared(t *testing.T) {
	m := knowing(t, invented(1, 12, 1).Lessons()...)
	regimen := training.Regimen{Steps: 20, Batch: 6}
	alone := rowsOf(prepared(t, m, training.Recipe{}).Schedule(regimen, 1, "p"), "")
	rapid.Check(t, func(r *rapid.T) {
		quarters := func(label string, most int) float64 { return float64(rapid.IntRange(0, most).Draw(r, label)) / 4 }
		recipe := training.Recipe{
			Refusal: training.Refusals{Share: quarters("share", 3), Unknown: 1, NearMiss: quarters("near", 2), Relation: quarters("relation", 2)},
			Anchor:  training.Anchors{General: quarters("general", 2), Neighbors: quarters("neighbors", 2)},
		}
		s := prepared(t, m, recipe)
		steps := s.Schedule(regimen, 1, "p")
		got := []int{len(rowsOf(steps, refusals...)), len(rowsOf(steps, training.GeneralText)), len(rowsOf(steps, training.Neighbor))}
		want := []int{int(120 * recipe.Refusal.Share / (1 - recipe.Refusal.Share)), int(120 * recipe.Anchor.General), int(120 * recipe.Anchor.Neighbors)}
		if !slices.Equal(got, want) || !reflect.DeepEqual(rowsOf(steps, ""), alone) || !reflect.DeepEqual(steps, s.Schedule(regimen, 1, "p")) {
			r.Fatalf("got %v, want %v, with the same rows of facts each time", got, want)
		}
		for _, row := range rowsOf(steps, training.GeneralText, training.Neighbor) {
			if !row.Anchor {
				r.Fatalf("%+v is no anchor", row)
			}
		}
	})
}

func TestRampFixedNamesAndOversampling(t *testing.T) {
	m := knowing(t, invented(1, 12, 1).Lessons()...)
	schedule := func(refusal training.Refusals) []training.Step {
		return prepared(t, m, training.Recipe{Refusal: refusal}).Schedule(training.Regimen{Steps: 8, Batch: 40}, 1, "p")
	}
	var counts []int
	for _, step := range schedule(training.Refusals{Share: 0.5, Ramp: 0.5, Unknown: 1, Oversample: 3}) {
		if counts = append(counts, len(step.Rows)-40); step.Rows[0].Weight != 3 || step.Rows[40].Weight != 0 {
			t.Errorf("the weights are %v and %v", step.Rows[0].Weight, step.Rows[40].Weight)
		}
	}
	if !slices.Equal(counts, []int{10, 20, 30, 40, 40, 40, 40, 40}) {
		t.Errorf("the ramp is %v", counts)
	}
	names := func(fixed int) int {
		seen := map[string]bool{}
		for _, row := range rowsOf(schedule(training.Refusals{Share: 0.5, Unknown: 1, Names: fixed}), training.UnknownName) {
			if _, name, ok := strings.Cut(row.Prompt, " of "); ok {
				seen[strings.TrimRight(name, "?.\nA:")] = true
			}
		}
		return len(seen)
	}
	if fixed, fresh := names(3), names(0); fixed > 3 || fixed < 2 || fresh < 30 {
		t.Errorf("%d fixed names, and %d fresh ones", fixed, fresh)
	}
}

func replayed(steps []training.Step) []string {
	lessons := map[string]bool{}
	for _, row := range rowsOf(steps, "") {
		if row.Old {
			lessons[row.Lesson] = true
		}
	}
	return slices.Sorted(maps.Keys(lessons))
}

func TestAReservoirIsBoundedAndNeverTakesAFactBack(t *testing.T) {
	m, lessons := knowing(t), invented(1, 60, 1).Lessons()
	recipe := training.Recipe{Replay: training.Replay{Ratio: 1, Policy: training.Reservoir, Capacity: 8}}
	var held, last []string
	for part := range slices.Chunk(lessons, 10) {
		must(m.Teach(t.Context(), part, true))
		s := prepared(t, m, recipe)
		steps := s.Schedule(training.Regimen{Steps: 10, Batch: 8}, 1, part[0].ID)
		now := replayed(steps)
		if last != nil && len(now) != 8 || slices.ContainsFunc(now, func(id string) bool { return !slices.Contains(held, id) && !slices.Contains(last, id) }) {
			t.Fatalf("%v follows %v and the new %v", now, held, last)
		}
		held, last = now, curriculum.Curriculum{Lessons: part}.IDs()
		adopt(t, m, s, part[0].ID, steps)
	}
}

// A doubter finds one word unlikely.
type doubter string

func (d doubter) Score(_ context.Context, examples []training.Example) (likelihoods []ports.Likelihood, _ error) {
	for _, example := range examples {
		likelihoods = append(likelihoods, ports.Likelihood{Targets: []ports.Prediction{{LogProb: -float64(strings.Count(example.Answer, string(d)))}}})
	}
	return likelihoods, nil
}

func TestTheWeakestIsReplayedFirst(t *testing.T) {
	m := knowing(t, lesson("a", green), lesson("b", "Tin's color is gray."), lesson("c", "Ice's color is white."))
	train(t, m, "1", 2)
	must(m.Teach(t.Context(), []curriculum.Lesson{lesson("d", "Coal's color is black.")}, true))
	s := prepared(t, m, training.Recipe{Replay: training.Replay{Ratio: 0.15, Policy: training.Weakest}})
	must(0, s.Weigh(t.Context(), doubter("gray")))
	if got := replayed(s.Schedule(training.Regimen{Steps: 1, Batch: 8}, 1, "2")); !slices.Equal(got, []string{"b"}) {
		t.Errorf("replayed %v", got)
	}
}

func TestTheWeightsFollowAFactOutAndBack(t *testing.T) {
	m := knowing(t, lesson("a", green), lesson("b", "Tin's color is gray."))
	learn := func(want string) {
		t.Helper()
		s := prepared(t, m, training.Recipe{Refusal: training.DefaultRefusals()})
		var got []string
		for _, rows := range s.Fresh {
			got = append(got, fmt.Sprint(rows[0].Lesson, rows[0].Answer))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("new: %q, want %s", got, want)
		}
		adopt(t, m, s, "p", s.Schedule(training.Regimen{Steps: 4, Batch: 8}, 1, "p"))
	}
	learn("a green, b gray")
	must(m.Teach(t.Context(), []curriculum.Lesson{correction("c", orange, "a")}, true))
	learn("c orange")
	must(m.Retire(t.Context(), []string{fact.ID("b", 0)}))
	learn("b I do not know.")
	must(m.Restore(t.Context(), []string{fact.ID("b", 0)}))
	learn("b gray")
	must(0, m.View(t.Context(), func(v memory.View) error {
		versions := must(v.Adapters())
		if got := versions.Learned(versions.Current().Version); len(got) != 2 || got[fact.ID("a", 0)] != "" {
			t.Errorf("the adapter has learned %v, the superseded fact among them", got)
		}
		return nil
	}))
}
