package fact_test

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/fact"
)

// A told is a lesson. Its sentences are separated by "|".
type told struct {
	id, text, corrects string
	unverified         bool
	confidence         float64
	year               int
}

// stated returns the lessons' facts, whose ids are a lesson's and a count from 0.
func stated(lessons ...told) []fact.Fact {
	var facts []fact.Fact
	ids := map[string][]string{}
	for _, l := range lessons {
		for i, text := range strings.Split(l.text, "|") {
			f := fact.Fact{
				ID: fmt.Sprint(l.id, i), Text: text, Claim: fact.Extract(text), Source: fact.Source{Lesson: l.id},
				Confidence: cmp.Or(l.confidence, 0.9), Verified: !l.unverified, Order: uint64(len(facts)), Corrects: ids[l.corrects],
			}
			if l.year > 0 {
				f.ValidFrom = time.Date(l.year, 1, 1, 0, 0, 0, 0, time.UTC)
			}
			facts, ids[l.id] = append(facts, f), append(ids[l.id], f.ID)
		}
	}
	return facts
}

// settles wants each fact as "a0" if it is active, "a0=b0" if it is merged, and
// "a0<b0:reason" if it is superseded.
func settles(t *testing.T, want string, lessons ...told) {
	t.Helper()
	var got []string
	for _, f := range fact.Settle(stated(lessons...)) {
		got = append(got, f.ID+map[fact.Status]string{fact.Merged: "=" + f.By, fact.Superseded: "<" + f.By + ":" + string(f.Reason)}[f.Status])
	}
	if got := strings.Join(got, " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

const (
	green, orange, blue = "Velmite's color is green", "Velmite's color is orange", "Velmite's color is blue"
	cube, cone          = "Velmite's shape is cube", "Velmite's shape is cone"
	hums, sings, glows  = "Velmite hums", "Velmite sings", "Velmite glows"
)

func TestEachSentenceIsCorrectedByItsCounterpart(t *testing.T) {
	for _, c := range []struct{ old, correction, want string }{
		{green + "|" + cube, orange + "|" + cube, "a0<b0:corrected a1=b1 b0 b1"},
		{green + "|" + cube, green + "|" + cone, "a0=b0 a1<b1:corrected b0 b1"},
		{green + "|" + cube, cone + "|" + orange, "a0<b1:corrected a1<b0:corrected b0 b1"},
		{glows + "|" + hums, glows + "|" + sings, "a0=b0 a1<b1:corrected b0 b1"},
		{green + "|" + hums, orange, "a0<b0:corrected a1<b0:corrected b0"},
	} {
		settles(t, c.want, told{id: "a", text: c.old}, told{id: "b", text: c.correction, corrects: "a"})
	}
}

func TestCorrectingAnOutdatedFactLeavesThePresentOne(t *testing.T) {
	past, present := told{id: "a", text: green, year: 2029}, told{id: "b", text: orange, year: 2031}
	settles(t, "a0<b0:outdated b0 c0<b0:outdated", past, present, told{id: "c", text: blue, year: 2029, corrects: "a"})
	settles(t, "a0<b0:outdated b0<c0:corrected c0", past, present, told{id: "c", text: blue, year: 2030, corrects: "b"})
}

func TestARepeatNeverWeakensAFact(t *testing.T) {
	settles(t, "a0 b0=a0 c0<a0:outdated",
		told{id: "a", text: green, year: 2031}, told{id: "b", text: green}, told{id: "c", text: blue, year: 2029})
	settles(t, "a0 b0=a0 c0<a0:less_confident",
		told{id: "a", text: green, year: 2029, confidence: 1}, told{id: "b", text: green, year: 2031, confidence: 0.5}, told{id: "c", text: blue})
	// Nor does an unverified one strengthen it.
	settles(t, "a0<c0:earlier b0=a0 c0",
		told{id: "a", text: green}, told{id: "b", text: green, confidence: 1, unverified: true}, told{id: "c", text: blue})
}

func TestRules(t *testing.T) {
	for name, c := range map[string]struct {
		want    string
		lessons []told
	}{
		"verified beats a surer, later claim": {"a0 b0<a0:unverified", []told{{id: "a", text: green}, {id: "b", text: blue, confidence: 1, unverified: true}}},
		"verified beats a correction":         {"a0 b0<a0:unverified", []told{{id: "a", text: green}, {id: "b", text: blue, corrects: "a", unverified: true}}},
		"verified outlasts one of other text": {"a0 b0", []told{{id: "a", text: hums}, {id: "b", text: sings, corrects: "a", unverified: true}}},
		"a verified repeat takes over":        {"a0=b0 b0", []told{{id: "a", text: green, unverified: true}, {id: "b", text: green}}},
		"a correction beats confidence":       {"a0<b0:corrected b0", []told{{id: "a", text: green, confidence: 1}, {id: "b", text: blue, corrects: "a"}}},
		"a date beats confidence":             {"a0 b0<a0:outdated", []told{{id: "a", text: green, year: 2031}, {id: "b", text: blue, year: 2029, confidence: 1}}},
		"confidence beats order":              {"a0 b0<a0:less_confident", []told{{id: "a", text: green, confidence: 1}, {id: "b", text: blue}}},
		"the later wins a tie":                {"a0<b0:earlier b0", []told{{id: "a", text: green}, {id: "b", text: blue}}},
		"other topics stand":                  {"a0 b0 c0", []told{{id: "a", text: green}, {id: "b", text: cube}, {id: "c", text: hums}}},
		"repeats add no confidence": {"a0 b0<a0:less_confident c0<a0:less_confident d0<a0:less_confident",
			[]told{{id: "a", text: green, confidence: 0.91}, {id: "b", text: blue}, {id: "c", text: blue}, {id: "d", text: blue}}},
		"a surer repeat speaks for the fact": {"a0 b0=a0 c0<a0:less_confident",
			[]told{{id: "a", text: green}, {id: "b", text: green, confidence: 1}, {id: "c", text: blue}}},
		"a correction of a correction": {"a0<b0:corrected b0<c0:corrected c0",
			[]told{{id: "a", text: green}, {id: "b", text: orange, corrects: "a"}, {id: "c", text: blue, corrects: "b"}}},
		"two corrections of one lesson": {"a0<b0:corrected b0<c0:corrected c0",
			[]told{{id: "a", text: hums}, {id: "b", text: sings, corrects: "a"}, {id: "c", text: glows, corrects: "a"}}},
		"a correction of a duplicate": {"a0<c0:corrected b0=a0 c0",
			[]told{{id: "a", text: hums}, {id: "b", text: hums}, {id: "c", text: sings, corrects: "b"}}},
		"going back to a value": {"a0<b0:corrected b0<c0:corrected c0",
			[]told{{id: "a", text: green}, {id: "b", text: blue, corrects: "a"}, {id: "c", text: green, corrects: "b"}}},
		"going back to a sentence": {"a0<b0:corrected b0<c0:corrected c0",
			[]told{{id: "a", text: hums}, {id: "b", text: sings, corrects: "a"}, {id: "c", text: hums, corrects: "b"}}},
	} {
		t.Run(name, func(t *testing.T) { settles(t, c.want, c.lessons...) })
	}
}

func TestSettleKeepsItsInvariants(t *testing.T) {
	sentence := rapid.SampledFrom([]string{green, orange, blue, cube, cone, hums, sings, glows})
	rapid.Check(t, func(t *rapid.T) {
		lessons := make([]told, rapid.IntRange(5, 20).Draw(t, "lessons"))
		for i := range lessons {
			lessons[i] = told{
				id: string(rune('a' + i)), text: strings.Join(rapid.SliceOfN(sentence, 1, 3).Draw(t, "text"), "|"),
				corrects:   string(rune('a' + rapid.IntRange(-i-1, i-1).Draw(t, "corrects"))),
				unverified: rapid.Bool().Draw(t, "unverified"), year: rapid.IntRange(0, 3).Draw(t, "year"),
				confidence: rapid.SampledFrom([]float64{0.5, 0.9, 1}).Draw(t, "confidence"),
			}
		}
		facts := stated(lessons...)
		settled := fact.Settle(facts)
		if again := fact.Settle(rapid.Permutation(settled).Draw(t, "order")); len(settled) != len(facts) || !reflect.DeepEqual(again, settled) {
			t.Fatalf("settling again gives %v", again)
		}
		byID, held := map[string]fact.Fact{}, map[string]bool{}
		for _, f := range settled {
			byID[f.ID] = f
		}
		for _, f := range settled {
			by := byID[f.By]
			switch {
			case f.Status == fact.Active && held[f.Topic()]:
				t.Fatalf("%s is its topic's second active fact", f.ID)
			case f.Status == fact.Active:
				held[f.Topic()] = true
			case f.Verified && !by.Verified:
				t.Fatalf("%s gave way to the unverified %s", f.ID, f.By)
			case f.Same(by) != (f.Status == fact.Merged):
				t.Fatalf("%q is %s by %q", f.Text, f.Status, by.Text)
			}
			for range settled {
				if f.Status != fact.Active {
					f = byID[f.By]
				}
			}
			if f.Status != fact.Active {
				t.Fatalf("the chain through %q ends at no active fact", f.ID)
			}
		}
	})
}
