package cognition_test

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/ports/portstest/fake"
)

func TestALearnerRecallsFeedbackButNeverItself(t *testing.T) {
	l := learner(t, episode.Model, fake.Parrot{}, lesson("a", green))
	before := ask(t, l)
	for range 20 {
		must(l.Converse(t.Context(), []cognition.Turn{{Question: known}, {Question: unknown}}))
	}
	if after := ask(t, l); !reflect.DeepEqual(after, before) || must(l.Memory.Check(t.Context())).Facts != 1 {
		t.Errorf("got %+v, want %+v", after, before)
	}
	turn := cognition.Turn{Question: unknown, Judge: func(a episode.Answer) episode.Feedback {
		return episode.Feedback{Correct: a.Text == "small", Text: "The size of Oda is small."}
	}}
	for _, want := range []bool{false, true} {
		for _, e := range must(l.Converse(t.Context(), []cognition.Turn{turn, turn})) {
			if e.Feedback.Correct != want {
				t.Errorf("%+v is judged %+v", e.Said, e.Feedback)
			}
		}
	}
}

func TestConsolidationFallsDue(t *testing.T) {
	for _, c := range []struct {
		lessons           int
		waited            time.Duration
		consolidates, due bool
	}{{63, 23 * time.Hour, true, false}, {64, 0, true, true}, {1, 24 * time.Hour, true, true}, {0, 99 * time.Hour, true, false}, {64, 99 * time.Hour, false, false}} {
		clock := life.NewClock(life.Birth())
		l := cognition.Learner{Memory: must(memory.Open(t.Context(), fake.NewBox(), clock))}
		l.Consolidate = c.consolidates
		for i := range c.lessons {
			must(l.Memory.Teach(t.Context(), []curriculum.Lesson{lesson(fmt.Sprint(i), fmt.Sprint("Tin has ", i))}, true))
		}
		clock.Wait(c.waited)
		if must(l.Due(t.Context())) != c.due {
			t.Errorf("want %+v", c)
		}
		must(consolidate.Distil(t.Context(), l.Memory))
		if must(l.Due(t.Context())) {
			t.Errorf("%+v is due after consolidating", c)
		}
	}
}
