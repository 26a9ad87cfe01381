package cognition_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"sbox/domain/cognition"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

func TestHybridKeepsOnlyWhatAgrees(t *testing.T) {
	l := lesson("a", "Velmite is a green mineral, not a red one.")
	l.Claim = fact.Claim{Subject: "Velmite", Relation: "color", Value: "green"}
	for said, kept := range map[string]bool{
		"green": true, "It is Green.": true, "a green mineral": true, l.Summary: true,
		"not green": false, "red, not green": false, "green or red": false, "red": false, "greenish": false,
		"green and toxic": false, "I do not know.": false, " ": false, "What is the color of Velmite?": false,
	} {
		want := episode.Answer{Text: l.Summary, Source: episode.Memory}
		if kept {
			want = episode.Answer{Text: said, Source: episode.Context}
		}
		got := ask(t, learner(t, episode.Hybrid, fake.Parrot{Line: said}, l))
		if got.Text != want.Text || got.Source != want.Source || got.Abstained || *got.RawModel != " "+said || !got.Evidence[0].Supports {
			t.Errorf("%q gives %+v", said, got.Answer)
		}
	}
}

const green, known, unknown = "The color of Velmite is green.", "What is the color of Velmite?", "What is the size of Oda?"

func TestModesAndSources(t *testing.T) {
	for _, c := range []struct {
		mode                      episode.Mode
		recall                    bool
		line, question, text, raw string
		source                    episode.Source
		confidence                float64
	}{
		{episode.Model, false, "", known, "purple", " purple", episode.Weights, 0.25},
		{episode.Model, true, "", known, "green", " green", episode.Context, 0.25},
		{episode.Model, true, "red", known, "red", " red", episode.Context, 0.25},
		{episode.Model, true, "", unknown, "purple", " purple", episode.Weights, 0.25},
		{episode.Model, false, episode.Refusal, known, episode.Refusal, " " + episode.Refusal, episode.Weights, 0.25},
		{episode.Hybrid, true, "", known, "green", " green", episode.Context, 0.25},
		{episode.Hybrid, true, "red", known, green, " red", episode.Memory, 0.9},
		{episode.Hybrid, true, "", unknown, "purple", " purple", episode.Weights, 0.25},
		{episode.Hybrid, false, "", known, "purple", " purple", episode.Weights, 0.25},
		{episode.Safe, true, "", known, green, "", episode.Memory, 0.9},
		{episode.Safe, true, "", unknown, episode.Refusal, "", episode.None, 0},
		{episode.Safe, false, "", known, episode.Refusal, "", episode.None, 0},
	} {
		l := learner(t, c.mode, fake.Parrot{Line: c.line}, lesson("a", green))
		l.Recall = c.recall
		must(l.Converse(t.Context(), []cognition.Turn{{Question: c.question}}))
		// The answer is read from the journal, which must have all of it.
		var logged struct{ Episode episode.Episode }
		if err := l.Memory.Journal(t.Context(), func(e event.Event) error { return json.Unmarshal(e.Payload, &logged) }); err != nil {
			t.Fatal(err)
		}
		got := logged.Episode.Said
		cites := len(got.Evidence) > 0 && got.Evidence[0].Cites("a")
		if got.Text != c.text || got.Source != c.source || *cmp.Or(got.RawModel, new("")) != c.raw || (got.RawModel == nil) != (c.mode == episode.Safe) ||
			got.Abstained != (c.text == episode.Refusal) || math.Abs(*cmp.Or(got.Confidence, new(0.0))-c.confidence) > 1e-9 ||
			cites != (c.source == episode.Context || c.source == episode.Memory) {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}

func TestOnlySafeModeDoesWithoutAModel(t *testing.T) {
	for _, mode := range episode.Modes() {
		if _, err := learner(t, mode, nil).Respond(t.Context(), []string{known}); (err == nil) != (mode == episode.Safe) {
			t.Errorf("%s gives %v", mode, err)
		}
	}
}

func TestThePromptKeepsToItsBudget(t *testing.T) {
	const second = "Again, the color of Velmite is green."
	l := learner(t, episode.Model, fake.Parrot{}, lesson("a", green), lesson("b", second))
	l.Prompt.Primer = "Q: up? A: down"
	const question = "Q: " + known + "\nA:"
	for budget, want := range map[int]string{
		1:  question,
		13: "Q: up? A: down\n\n" + question,
		14: green + "\n" + question,
		24: "Q: up? A: down\n\n" + green + "\n" + question,
		25: "Q: up? A: down\n\n" + second + "\n" + green + "\n" + question,
	} {
		l.Prompt.Budget = budget
		if got := ask(t, l); got.Prompt != want || len(got.Evidence) != strings.Count(want, "green") {
			t.Errorf("%d tokens give %q and %v", budget, got.Prompt, got.Evidence)
		}
	}
	l.Prompt.Budget = 99
	l.Model = fake.Parrot{About: ports.ModelInfo{Adapter: "trained", Context: 20 + l.Prompt.MaxTokens}}
	if got := ask(t, l).Prompt; got != green+"\n"+question {
		t.Errorf("a trained model with a short context gets %q", got)
	}
}

func TestAnOverlongTurnIsRefusedAnOverlongLessonChunkedAndTheNextTurnWorks(t *testing.T) {
	l := learner(t, episode.Model, fake.Parrot{}, lesson("a", green), lesson("long", strings.Repeat("Velmite color ", 450)))
	if _, err := l.Converse(t.Context(), []cognition.Turn{{Question: strings.Repeat("why ", 900)}}); !errors.Is(err, ports.ErrTooLong) {
		t.Errorf("got %v", err)
	}
	if got := ask(t, l); len(got.Evidence) != 2 || len(strings.Fields(got.Evidence[0].Text)) > 100 || !strings.Contains(got.Prompt, green) {
		t.Errorf("a chunk and the fact should both be read; got %+v", got)
	}
	// A best passage that does not fit leaves its room to the next.
	l.Prompt.Budget = 40
	if got := ask(t, l); got.Text != "green" {
		t.Errorf("got %+v", got)
	}
}
