package cognition_test

import (
	"fmt"
	"testing"
	"time"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/ports/portstest/fake"
)

func say(t *testing.T, l cognition.Learner, conversation, question string) episode.Episode {
	return must(l.Converse(t.Context(), []cognition.Turn{{Question: question, Conversation: conversation}}))[0]
}

func TestAQuestionMayPointToTheTurnBefore(t *testing.T) {
	const mentor, home, red, shape = "Oda's mentor is Pell.", "Pell lives in Turku.", "The color of Tarnick is red.", "The shape of Velmite is cube."
	l := learner(t, episode.Safe, nil, lesson("a", green), lesson("b", red), lesson("c", shape), lesson("d", mentor), lesson("e", home))
	for i, turns := range [][][2]string{
		{{known, green}, {"What is its shape?", shape}},
		{{known, green}, {"And Tarnick?", red}, {"What about Zorex?", episode.Refusal}, {"And Velmite?", green}},
		{{"Who is Oda's mentor?", mentor}, {"Where does he live?", home}},
		{{known, green}, {"What is the color of Zorex?", episode.Refusal}, {"What is its shape?", episode.Refusal}},
		{{"What is the weight of Velmite?", episode.Refusal}, {"What is its shape?", shape}},
		{{"What is its shape?", episode.Refusal}},
	} {
		for _, turn := range turns {
			if got := say(t, l, fmt.Sprint("talk ", i), turn[0]).Said.Text; got != turn[1] {
				t.Errorf("in %q, %q gives %q", turns, turn[0], got)
			}
		}
	}
	if say(t, l, "", known); !say(t, l, "", "What is its shape?").Said.Abstained {
		t.Error("a question outside any conversation pointed to another")
	}
}

func TestTheModelIsAskedWhatAFollowUpMeans(t *testing.T) {
	for question, want := range map[string]string{
		"What is its shape?": "What is Velmite's shape?", "Is there a kiln?": "Is there a kiln?", "What is Tarnick, and is it red?": "What is Tarnick, and is it red?",
	} {
		l := learner(t, episode.Model, fake.Parrot{})
		if got := must(l.Recaller().FollowUp(t.Context(), question, []episode.Episode{say(t, l, "talk", known)})); got != want {
			t.Errorf("%q means %q", question, got)
		}
	}
	l := learner(t, episode.Model, fake.Parrot{}, lesson("a", green), lesson("b", "The shape of Tin is bar."), lesson("c", "The shape of Velmite is cube."))
	if say(t, l, "talk", known); say(t, l, "talk", "What is its shape?").Said.Text != "cube" {
		t.Error("the model did not read about Velmite's shape")
	}
}

func TestWorkingMemoryHoldsSevenTurnsForAnHour(t *testing.T) {
	clock, l := life.NewClock(life.Birth()), learner(t, episode.Safe, nil)
	l.Memory = must(memory.Open(t.Context(), fake.NewBox(), clock))
	for i := range 9 {
		clock.Wait(time.Minute)
		say(t, l, "talk", fmt.Sprint(i))
		say(t, l, "other", "x")
	}
	for later, want := range map[time.Duration]string{0: "2345678", 58 * time.Minute: "678", 61 * time.Minute: ""} {
		got := ""
		must(0, l.Memory.View(t.Context(), func(v memory.View) error {
			for _, e := range must(v.Working("talk", clock.Now().Add(later))) {
				got += e.Seen
			}
			return nil
		}))
		if got != want {
			t.Errorf("%v later, the turns are %q", later, got)
		}
	}
}

func TestAFactRecalledOnTwentyTurnsIsCountedAsUsedAndNeverLearnedAgain(t *testing.T) {
	for _, mode := range episode.Modes() {
		l := learner(t, mode, fake.Parrot{Line: green}, lesson("a", green))
		must(l.Memory.Teach(t.Context(), []curriculum.Lesson{lesson("b", "Tin bends.")}, true))
		must(consolidate.Distil(t.Context(), l.Memory))
		for range 20 {
			if got := say(t, l, "talk", known).Said; len(got.Evidence) != 1 || len(got.Evidence[0].Repeats) > 0 {
				t.Fatalf("%s: got %+v", mode, got)
			}
			ask(t, l)
		}
		done := must(consolidate.Distil(t.Context(), l.Memory))
		var facts []fact.Fact
		must(0, l.Memory.View(t.Context(), func(v memory.View) (err error) {
			facts, err = v.Facts()
			return err
		}))
		hits := must(l.Recaller().Search(t.Context(), known, 9))
		if done.Episodes > 0 || len(facts) != 2 || facts[0].Uses != 20 || facts[0].Confidence != 0.9 || facts[1].Uses != 0 || len(hits) != 1 || hits[0].Uses != 20 {
			t.Errorf("%s: consolidation did %+v, the facts are %+v, and the hits %+v", mode, done, facts, hits)
		}
	}
}

func TestHybridQuotesAllValuesThoughTheModelGivesOne(t *testing.T) {
	l := learner(t, episode.Hybrid, fake.Parrot{Line: "Finnish"}, lesson("a", "Oda speaks Finnish."), lesson("b", "Oda speaks Czech."))
	got := say(t, l, "", "What does Oda speak?").Said
	if got.Text != "Oda speaks Finnish. Oda speaks Czech." || got.Source != episode.Memory || len(got.Evidence) != 2 || !got.Evidence[1].Supports {
		t.Errorf("got %+v", got)
	}
}
