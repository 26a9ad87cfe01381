package app_test

import (
	"slices"
	"testing"
	"time"

	"sbox/app"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/notebook"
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
		clock := life.NewClock(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC))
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
