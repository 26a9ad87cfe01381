package consolidate_test

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/training"
)

// train takes so many steps of 8 rows, half of them replayed, and returns the record
// and the answers that were trained on.
func train(t *testing.T, m *memory.Memory, phase string, n int) (experiment.Training, string) {
	s := must(consolidate.Prepare(t.Context(), m, prompt.DefaultFrame(), training.Recipe{Replay: training.Replay{Ratio: 1}}))
	steps := s.Schedule(training.Regimen{Steps: n, Batch: 8}, 1, phase)
	answers := map[string]bool{}
	for _, step := range steps {
		for _, row := range step.Rows {
			answers[row.Answer] = true
		}
	}
	return adopt(t, m, s, phase, steps), strings.Join(slices.Sorted(maps.Keys(answers)), "")
}

func adopt(t *testing.T, m *memory.Memory, s consolidate.Syllabus, phase string, steps []training.Step) experiment.Training {
	record, version := s.Account(phase, steps)
	record.Adapter, version.Digest = "digest", "digest"
	if err := m.Update(t.Context(), func(c *memory.Change) error { _, err := c.AddAdapter(version); return err }); err != nil {
		t.Fatal(err)
	}
	return record
}

func TestThreePhasesOfReplay(t *testing.T) {
	first := lesson("a", green)
	first.Question, first.Answer = "Its hue?", "leafy"
	m := knowing(t)
	must(m.Teach(t.Context(), []curriculum.Lesson{lesson("rumor", "Oda's size is huge.")}, false))
	for _, phase := range []struct {
		lessons []curriculum.Lesson
		answers string
		want    experiment.Training
	}{
		{[]curriculum.Lesson{first, lesson("b", "Tin's color is gray."), lesson("c", "Tin's color is gray.")}, " gray green leafy",
			experiment.Training{Phase: "1", NewFacts: 2, NewRows: 808, OldRowsByPhase: map[string]int{}}},
		{[]curriculum.Lesson{lesson("d", "Ice's color is white.")}, " gray green leafy white",
			experiment.Training{Phase: "2", NewFacts: 1, NewRows: 404, OldFacts: 2, OldRows: 404, OldRowsByPhase: map[string]int{"1": 404}}},
		{[]curriculum.Lesson{correction("e", orange, "a")}, " gray orange white",
			experiment.Training{Phase: "3", NewFacts: 1, NewRows: 404, OldFacts: 2, OldRows: 404, OldRowsByPhase: map[string]int{"1": 202, "2": 202}}},
	} {
		must(m.Teach(t.Context(), phase.lessons, true))
		phase.want.Steps, phase.want.Adapter = 101, "digest"
		if got, answers := train(t, m, phase.want.Phase, 101); !reflect.DeepEqual(got, phase.want) || answers != phase.answers {
			t.Errorf("got %+v and%s, want %+v and%s", got, answers, phase.want, phase.answers)
		}
	}
	if _, err := consolidate.Prepare(t.Context(), m, prompt.Frame{}, training.Recipe{}); !errors.Is(err, consolidate.ErrNothingToLearn) {
		t.Errorf("got %v", err)
	}
}

func TestAnUnreachedFactStaysUnlearned(t *testing.T) {
	var lessons []curriculum.Lesson
	for i := range 11 {
		lessons = append(lessons, lesson(fmt.Sprint(i), fmt.Sprintf("The size of box %d is small.", i)))
	}
	m := knowing(t, lessons...)
	first, _ := train(t, m, "1", 1)
	second, _ := train(t, m, "2", 1)
	if first.Unreached != 3 || second.NewFacts != 3 || second.Unreached != 0 {
		t.Errorf("got %+v, then %+v", first, second)
	}
}
