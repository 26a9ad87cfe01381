package fact_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/fact"
)

func TestTrueSentencesCoexist(t *testing.T) {
	pairs := 0
	for _, texts := range cases(t, "coexist.txt") {
		var facts []fact.Fact
		for _, text := range texts {
			facts = append(facts, read(text)...)
		}
		for i, a := range facts {
			for _, b := range facts[:i] {
				if pairs++; a.Topic() == b.Topic() {
					t.Errorf("%q and %q share a topic: %+v and %+v", b.Text, a.Text, b.Claim, a.Claim)
				}
			}
		}
	}
	t.Logf("%d pairs", pairs)
}

func TestAChangeReplacesWhatHeld(t *testing.T) {
	pairs := 0
	for _, texts := range cases(t, "replace.txt") {
		for i, text := range texts[1:] {
			pairs++
			if a, b := last(texts[i]), last(text); a.Topic() != b.Topic() || a.Same(b) {
				t.Errorf("%q does not replace %q: %+v and %+v", b.Text, a.Text, b.Claim, a.Claim)
			}
		}
	}
	t.Logf("%d pairs", pairs)
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b                string
		topic, same, beside bool
	}{
		{green, "The COLOR of velmite is Green.", true, true, true},
		{cube, "Velmite's shape is a cube.", true, true, true},
		{green, orange, true, false, true},
		{"Oda's grade is B-", "Oda's grade is B", true, false, true},
		{green, "Velmit's color is green", false, false, false},
		{"Tin bends.", "tin bends", true, true, false},
		{"x > y", "x < y", false, false, false},
		{"Oda speaks Czech.", "Oda also speaks Czech!", true, true, true},
		{"Oda speaks Czech.", "Oda speaks Finnish.", false, false, true},
		{"Zoë lives in Tromsø.", "Zoe really lives in Tromso.", true, true, true},
		{"Oda lives in Oslo.", "Oda moved to Oslo.", true, true, false},
		{"Smith & Sons sells tin.", "Smith and Sons sells tin.", true, true, true},
		{"[Tin] Tin bends.", "[Metals] Tin bends.", true, true, false},
		{"Oda: Hello there.", "Oda: Hello there.", true, true, false},
	} {
		a, b := last(c.a), last(c.b)
		if (a.Topic() == b.Topic()) != c.topic || a.Same(b) != c.same || a.Beside(b) != c.beside {
			t.Errorf("want %+v of %+v and %+v", c, a.Claim, b.Claim)
		}
	}
}

func TestAGivenRelationHasOneValueUnlessItOftenHasSeveral(t *testing.T) {
	for _, c := range []struct {
		relation, a, b string
		rivals         bool
	}{
		{"color", "green", "red in autumn", true}, {"employer", "Brill", "a bank in Oslo", true}, {"melting_point", "232", "231", true},
		{"dose", "5 mg", "10 mg", true}, {"lives in", "Oslo", "Porto", true}, {"works_at", "Brill", "Acme", true},
		{"friend", "Pell", "Rusk", false}, {"hobbies", "chess", "golf", false}, {"speaks", "Czech", "Finnish", false},
		{"melting point", "232 C", "450 F", false}, {"number of children", "2", "3", true},
	} {
		a := fact.Fact{Claim: fact.Claim{Subject: "Oda", Relation: c.relation, Value: c.a}}
		b := a
		if b.Value = c.b; (a.Topic() == b.Topic()) != c.rivals {
			t.Errorf("want %+v", c)
		}
		if a.Multiple, b.Multiple = true, true; a.Topic() == b.Topic() {
			t.Errorf("%+v rival each other though there may be several", c)
		}
	}
}

func TestAGivenClaimMeetsOneThatWasRead(t *testing.T) {
	for text, claim := range map[string]fact.Claim{
		"Velmite is green.":          {Subject: "velmite", Relation: "colour", Value: "green"},
		"My kiln is in Oslo.":        {Subject: "my kiln", Relation: "is in", Value: "Oslo"},
		"The dose of Zorex is 5 mg.": {Subject: "Zorex", Relation: "dose", Value: "5 mg"},
		"Oda speaks Czech.":          {Subject: "Oda", Relation: "speaks", Value: "Czech"},
	} {
		if !last(text).Same(fact.Fact{Claim: claim}) {
			t.Errorf("%q is not %+v", text, claim)
		}
	}
}

func TestAFiledTopicStays(t *testing.T) {
	f := last(green)
	if f.Filed = "old"; f.Topic() != "old" {
		t.Errorf("got %s", f.Topic())
	}
}

func TestDifferentSubjectsNeverShareATopic(t *testing.T) {
	name := rapid.StringMatching(`Z[a-z]{2,6}( Q[a-z]{2,5})?`)
	frame := rapid.SampledFrom([]string{"% lives in Oslo.", "The mayor of % is Pell.", "%'s age is 5.", "% is green.", "% hums.", "In winter, % opens at 9."})
	rapid.Check(t, func(t *rapid.T) {
		names, frame := rapid.SliceOfNDistinct(name, 2, 2, rapid.ID).Draw(t, "names"), frame.Draw(t, "frame")
		a, b := last(strings.Replace(frame, "%", names[0], 1)), last(strings.Replace(frame, "%", names[1], 1))
		if a.Topic() == b.Topic() || !strings.HasPrefix(a.Topic(), fact.SubjectKey(a.Subject)) {
			t.Errorf("%+v and %+v", a, b)
		}
	})
}

func TestConceptsAndBridge(t *testing.T) {
	for value, want := range map[string]string{
		"Oslo": "Oslo", "the city of Oslo": "Oslo", "the Bank of England": "Bank of England",
		"Oslo and Bern": "", "Oda's kiln": "", "Monday": "", "1990": "", "green": "", "": "",
	} {
		if got := (fact.Claim{Value: value}).Bridge(); got != want {
			t.Errorf("%q gives %q", value, got)
		}
	}
	f := last("Oda lives in Oslo.")
	if f.Tags = []string{"people", "oda"}; !slices.Equal(f.Concepts(), []string{"people", "Oslo"}) || len(f.Tags) != 2 || f.Tags[1] != "oda" {
		t.Errorf("got %q from %q", f.Concepts(), f.Tags)
	}
}
