package cognition_test

import (
	"testing"

	"sbox/domain/episode"
	"sbox/domain/fact"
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
		got := ask(t, learner(t, episode.Hybrid, parrot{line: said}, l), "What is the color of Velmite?")
		if got.Text != want.Text || got.Source != want.Source || got.Abstained || *got.RawModel != " "+said || !got.Evidence[0].Supports {
			t.Errorf("%q gives %+v", said, got.Answer)
		}
	}
}
