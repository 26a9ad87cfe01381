package app_test

import (
	"slices"
	"testing"
	"time"

	"sbox/app"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/prompt"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

func noteDown(t *testing.T, chat *app.Chat, notes ...notebook.Note) {
	must(0, chat.Memory.Update(t.Context(), func(c *memory.Change) error {
		for _, n := range notes {
			n.Status, n.By = notebook.Active, notebook.ByRules
			must(c.PutNote(n))
		}
		return nil
	}))
}

func activeNotes(t *testing.T, chat *app.Chat, kind notebook.Kind) (texts []string) {
	must(0, chat.Memory.View(t.Context(), func(v memory.View) error {
		for _, n := range notebook.Among(must(v.Notes(kind)), notebook.Active) {
			texts = append(texts, n.Text)
		}
		return nil
	}))
	return texts
}

func TestAnEpisodeFadesFromItsLastUse(t *testing.T) {
	const day = 24 * time.Hour
	for _, beliefs := range []bool{true, false} {
		clock := life.NewClock(life.Birth())
		chat := chatWith(t.Context(), fake.NewBox(), fake.Parrot{}, clock)
		chat.Settings.Beliefs = beliefs
		noteDown(t, chat, notebook.Note{Kind: notebook.Summary, Text: "unused"}, notebook.Note{Kind: notebook.Summary, Text: "used"}, notebook.Note{Kind: notebook.Summary, Text: "latest"})
		clock.Wait(170 * day)
		must(0, chat.Memory.Update(t.Context(), func(c *memory.Change) error {
			return c.Show([]string{notebook.Note{Kind: notebook.Summary, Number: 2}.ID()})
		}))
		// One use doubles the 90 days.
		for _, want := range [][]string{{"used", "latest"}, {"latest"}} {
			clock.Wait(100 * day)
			must(chat.Reflect(t.Context()))
			if got := activeNotes(t, chat, notebook.Summary); !slices.Equal(got, want) {
				t.Errorf("with beliefs %v, on %s there are %q, want %q", beliefs, clock.Now().Format(time.DateOnly), got, want)
			}
		}
	}
}

// chatByMeaning returns a chat whose embedder knows some synonyms, and whose helper always says one line.
func chatByMeaning(t *testing.T, synonyms fake.Synonyms, line string) *app.Chat {
	ctx, clock := t.Context(), life.NewClock(life.Birth())
	faculties := experiment.Faculties{Answer: episode.Safe, Recall: true, Prompt: prompt.DefaultFrame()}
	b := must(app.OpenBox(ctx, fake.NewBox(), app.BoxOptions{Faculties: faculties, Encoders: app.Encoders{Embedder: fake.Embedder{Synonyms: synonyms}}, Clock: clock}))
	chat := must(b.Chat(ctx, notebook.DefaultSettings(), clock))
	chat.Helper = must(app.Hire(ctx, fake.Parrot{Line: line, About: ports.ModelInfo{Context: 2048}}, nil, nil))
	return chat
}

func TestTidyingOffersFactsThatAreAlikeOnlyInMeaning(t *testing.T) {
	synonyms := fake.Synonyms{"automobile": "car", "shelters": "stays", "beneath": "under", "canopy": "roof", "ben": "ana"}
	for _, c := range []struct {
		later, verdict string
		synonyms       fake.Synonyms
		retired        int
	}{
		{"Ana's automobile shelters beneath a canopy.", "SAME", synonyms, 1},
		{"Ana's automobile shelters beneath a canopy.", "SAME", nil, 0},
		{"Ben's automobile shelters beneath a canopy.", "CONTRADICTION", synonyms, 0},
	} {
		chat := chatByMeaning(t, c.synonyms, c.verdict)
		must(chat.Memory.Teach(t.Context(), []curriculum.Lesson{fake.Lesson("earlier", "Ana's car stays under a roof."), fake.Lesson("later", c.later)}, true))
		if tidied := must(chat.Reflect(t.Context())).Tidied; len(tidied) != c.retired {
			t.Errorf("%q, with the synonyms %v, retired %v", c.later, c.synonyms, tidied)
		}
	}
}
