package fact_test

import (
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/fact"
)

func TestAStatementAndItsDenialShareAGist(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"Oda speaks Czech.", "Oda does not speak Czech."}, {"Oda speaks Czech.", "Oda no longer speaks Czech."},
			{"Oda speaks Czech.", "Oda doesn't speak Czech any more."}, {"Velmite is green.", "Velmite isn't green at all."},
			{"Oda has a cat.", "Oda has no cat."}, {"Oda has a cat.", "Oda does not have a cat."}, {"Oda visited Rome.", "Oda did not visit Rome."},
			{"Oda visited Rome.", "Oda never visited Rome."}, {"Tarnicks can fly.", "Tarnicks cannot fly."},
			{"Velmite is green.", "Velmite is a mineral. It is not green."},
		},
		false: {
			{"Oda is a doctor.", "Oda has no doctor."}, {"Oda visits Rome.", "Oda did not visit Rome."}, {"Oda visits Rome.", "Oda is not visiting Rome."},
			{"Oda was a chemist.", "Oda is not a chemist."}, {"Oda speaks Czech.", "Oda does not speak Polish."}, {"Oda met Pell.", "Pell never met Oda."},
			{"Some birds fly.", "Some birds do not fly."}, {"Oda may come.", "Oda may not come."}, {"Oda is a chemist.", "Oda is not just a chemist."},
			{"If it rains, we play.", "If it does not rain, we play."}, {"Is tin soft?", "Is tin not soft?"}, {"Tin is soft.", "No, tin is soft."},
			{"The rope is longer.", "The rope is not."}, {"Oda takes vitamin A.", "Oda takes no vitamin."},
			{"[Lumo] The case is red.", "[Brisa] The case is not red."}, {"Oda: Hi. I like tea.", "Pell: Hi. I do not like tea."},
			{"In winter, the shop is open.", "In summer, the shop is not open."},
		},
	} {
		for _, pair := range pairs {
			a, aDenied := last(pair[0]).Gist()
			b, bDenied := last(pair[1]).Gist()
			if aDenied || (a == b && bDenied) != want {
				t.Errorf("%q gives %q, %v and %q, %v", pair, a, aDenied, b, bDenied)
			}
		}
	}
}

func TestTheLoserOfAContradictionIsWhoWouldLoseATopic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lessons := []told{{id: "a", text: green}, {id: "b", text: blue}}
		for i := range lessons {
			lessons[i].unverified, lessons[i].year = rapid.Bool().Draw(t, "unverified"), rapid.IntRange(0, 3).Draw(t, "year")
			lessons[i].confidence = rapid.SampledFrom([]float64{0.5, 1}).Draw(t, "confidence")
		}
		facts := rapid.Permutation(stated(lessons...)).Draw(t, "order")
		if loser, winner := fact.Loser(facts[0], facts[1]); winner.Source.Lesson != active(fact.Settle(facts)) || loser.ID == winner.ID {
			t.Errorf("%s loses to %s", loser.ID, winner.ID)
		}
	})
}
