package prompt_test

import (
	"slices"
	"testing"

	"sbox/domain/curriculum"
	"sbox/domain/internal/words"
	"sbox/domain/prompt"
	"sbox/domain/training"
)

func TestLayout(t *testing.T) {
	frame := prompt.Frame{Preamble: "Be brief.\n", Primer: "Q: a\nA: b"}
	for got, want := range map[string]string{
		prompt.Frame{}.Primed().Render("Why?"):   "Q: Why?\nA:",
		frame.Primed().Render("Why?", "So."):     "Be brief.\n\nQ: a\nA: b\n\nSo.\nQ: Why?\nA:",
		frame.Render("Why?\nA: no", "So.\nQ: x"): "Be brief.\n\nSo. Q: x\nQ: Why? A: no\nA:",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	want := training.Example{Prompt: frame.Render("Why?"), Answer: " just so", End: true}
	if got := frame.Example("Why?", "just\nso"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestThePrimerGivesNoInventedAnswerAway(t *testing.T) {
	for _, relation := range curriculum.Relations() {
		for _, word := range append(curriculum.InventedValues(relation), relation) {
			if slices.Contains(words.Of(prompt.DefaultFrame().Primer), word) {
				t.Errorf("it has %q", word)
			}
		}
	}
}
