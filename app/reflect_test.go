package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sbox/app"
	"sbox/domain/curriculum"
	"sbox/domain/dialogue"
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

func TestAHelpersFeatureIsMergedIntoOneThatMeansTheSame(t *testing.T) {
	const old, reworded = "I like to talk about pottery.", "I love to chat about ceramics."
	for want, synonyms := range map[int]fake.Synonyms{1: {"love": "like", "chat": "talk", "ceramics": "pottery"}, 2: nil} {
		chat := chatByMeaning(t, synonyms, "FEATURE: preferences/likes: "+reworded)
		noteDown(t, chat, notebook.Note{Kind: notebook.Feature, Tag: "preferences/likes", Text: old})
		tell(t.Context(), chat, "Describe ceramics.")
		must(chat.Reflect(t.Context()))
		if got := activeNotes(t, chat, notebook.Feature); !slices.Equal(got, []string{old, reworded}[:want]) {
			t.Errorf("with the synonyms %v the features are %q", synonyms, got)
		}
	}
}

func TestAPromptHasNoMoreFactsThanItsSettingAllows(t *testing.T) {
	chat := chatWith(t.Context(), fake.NewBox(), fake.Parrot{About: ports.ModelInfo{Context: 2048}}, life.NewClock(life.Birth()))
	var lessons []curriculum.Lesson
	for i := range 20 {
		lessons = append(lessons, fake.Lesson(fmt.Sprint(i), fmt.Sprintf("Kiln %d fires blue glaze.", i)))
	}
	must(chat.Memory.Teach(t.Context(), lessons, true))
	for _, most := range []int{0, 6, 15} {
		chat.Settings.FactsInPrompt = most
		if shown := must(chat.Context(t.Context(), dialogue.Message{Text: "Describe a blue glaze."})).Prompt; strings.Count(shown, "Kiln") != most {
			t.Errorf("with at most %d facts the prompt is:\n%s", most, shown)
		}
	}
}
