package fact_test

import (
	"testing"

	"sbox/domain/fact"
)

func TestAPronounIsNoSubject(t *testing.T) {
	for _, sentence := range []string{"The color of it is green.", "The size of this is small.", "He's sure it is green.", "That's how tin is made."} {
		if claim := fact.Extract(sentence); claim != (fact.Claim{}) {
			t.Errorf("%q gives %+v", sentence, claim)
		}
	}
	for _, subject := range []string{"The Who", "US"} {
		if claim := fact.Extract("The age of " + subject + " is great."); claim.Subject != subject {
			t.Errorf("%s gives %+v", subject, claim)
		}
	}
}

func TestExtract(t *testing.T) {
	for sentence, want := range map[string]string{
		"The color of velmite is green.":                 "velmite|color|green",
		"Velmite’s boiling point is 3.5 degrees":         "Velmite|boiling point|3.5 degrees",
		"The capital of the Isle of Man is Douglas.":     "the Isle of Man|capital|Douglas",
		"The color of velmite is not green.":             "||",
		"The color of velmite is green, but only wet.":   "||",
		"The color of velmite is green?":                 "||",
		"The color of what was found is green.":          "||",
		"The color of tin is gray and its price is low.": "||",
		"The Bank of England is 330 years old.":          "||",
		"Oda's office is on the third floor.":            "||",
		"Oda's office is painted blue.":                  "||",
		"The color of tin is red brown.":                 "tin|color|red brown",
		"The SI unit of force is the newton.":            "force|SI unit|the newton",
		"Oda's ID is United 7.":                          "Oda|ID|United 7",
		"Tarnick has six legs.":                          "||",
	} {
		if c := fact.Extract(sentence); c.Subject+"|"+c.Relation+"|"+c.Value != want {
			t.Errorf("%q gives %+v", sentence, c)
		}
	}
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b        string
		topic, same bool
	}{
		{green, "The COLOR of velmite is Green.", true, true},
		{cube, "Velmite's shape is a cube.", true, true},
		{green, orange, true, false},
		{"Oda's grade is B-", "Oda's grade is B", true, false},
		{green, "Velmit's color is green", false, false},
		{"Tin bends.", "tin bends", true, true},
		{"x > y", "x < y", false, false},
	} {
		f := stated(told{text: c.a + "|" + c.b})
		if (f[0].Topic() == f[1].Topic()) != c.topic || f[0].Same(f[1]) != c.same {
			t.Errorf("want %+v", c)
		}
	}
}
