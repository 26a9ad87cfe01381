package fact_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/fact"
)

func year(n int) time.Time {
	if n == 0 {
		return time.Time{}
	}
	return time.Date(n, 1, 1, 0, 0, 0, 0, time.UTC)
}

// learned returns the lessons' facts, learned a decade apart from 2010.
func learned(lessons ...told) []fact.Fact {
	facts := stated(lessons...)
	for i := range facts {
		facts[i].Order, facts[i].LearnedAt = uint64(i+1), year(2010+10*i)
	}
	return facts
}

func active(facts []fact.Fact) string {
	var ids []string
	for _, f := range facts {
		if f.Status == fact.Active {
			ids = append(ids, f.Source.Lesson)
		}
	}
	return strings.Join(ids, " ")
}

func TestWhatHeldAndWhatWasKnown(t *testing.T) {
	dated := learned(told{id: "a", text: green, year: 2031}, told{id: "b", text: blue, year: 2029})
	changed := learned(told{id: "a", text: green}, told{id: "b", text: blue})
	corrected := learned(told{id: "a", text: green}, told{id: "b", text: blue, corrects: "a"})
	both := learned(told{id: "a", text: green}, told{id: "b", text: blue}, told{id: "c", text: orange, corrects: "b"})
	late := learned(told{id: "a", text: green}, told{id: "b", text: blue})
	late[1].VerifiedAt = year(2025)
	for name, c := range map[string]struct {
		facts                []fact.Fact
		asOf, knownAt, today int
		want                 string
	}{
		"the latest date holds":                   {dated, 0, 0, 0, "a"},
		"an earlier date held":                    {dated, 2030, 0, 0, "b"},
		"a date holds from its first instant":     {dated, 2031, 0, 0, "a"},
		"nothing held before any date":            {dated, 2028, 0, 0, ""},
		"what held was not yet known":             {dated, 2030, 2015, 0, ""},
		"a later date waits":                      {dated, 0, 0, 2030, "b"},
		"it waits only for a rival":               {dated[:1], 0, 0, 2030, "a"},
		"the first has always held":               {changed, 1990, 0, 0, "a"},
		"a change holds from when it was learned": {changed, 2020, 0, 0, "b"},
		"nothing was known at first":              {changed, 0, 2000, 0, ""},
		"a correction has always held":            {corrected, 1990, 0, 0, "b"},
		"the mistake was what was known":          {corrected, 0, 2015, 0, "a"},
		"a corrected change leaves what it ended": {both, 2015, 0, 0, "a"},
		"a corrected change holds in its place":   {both, 2025, 0, 0, "c"},
		"it was not yet verified":                 {late, 0, 2022, 0, "a"},
		"it was verified by then":                 {late, 0, 2025, 0, "b"},
	} {
		moment := fact.Moment{AsOf: year(c.asOf), KnownAt: year(c.knownAt), Today: year(c.today)}
		if got := active(moment.Settle(c.facts)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatWasKnownIsWhatHadBeenSettled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lessons := make([]told, rapid.IntRange(1, 8).Draw(t, "lessons"))
		for i := range lessons {
			lessons[i] = told{
				id: string(rune('a' + i)), text: rapid.SampledFrom([]string{green, blue, orange, cube, hums}).Draw(t, "text"),
				corrects: string(rune('a' + rapid.IntRange(-i-1, i-1).Draw(t, "corrects"))), unverified: rapid.Bool().Draw(t, "unverified"),
				year: rapid.SampledFrom([]int{0, 2000, 2050}).Draw(t, "year"),
			}
		}
		facts, n := learned(lessons...), rapid.IntRange(1, len(lessons)).Draw(t, "known")
		shuffled := rapid.Permutation(facts).Draw(t, "order")
		if got := (fact.Moment{KnownAt: facts[n-1].LearnedAt}).Settle(shuffled); !reflect.DeepEqual(got, fact.Settle(facts[:n])) {
			t.Fatalf("after %d facts: %+v", n, got)
		}
		now := fact.Settle(facts)
		for _, moment := range []fact.Moment{{}, {AsOf: year(3000)}, {Today: year(3000)}} {
			if got := moment.Settle(shuffled); !reflect.DeepEqual(got, now) {
				t.Fatalf("%+v gives %+v", moment, got)
			}
		}
	})
}

func TestMoves(t *testing.T) {
	today := fact.Moment{Today: year(2030)}
	outdated := fact.Fact{Standing: fact.Standing{Reason: fact.Outdated}}
	if today.Moves(fact.Fact{ValidFrom: year(2029)}) || !today.Moves(fact.Fact{ValidFrom: year(2031)}) || !today.Moves(outdated) ||
		(fact.Moment{}).Moves(outdated) || !(fact.Moment{KnownAt: year(2030)}).Moves(fact.Fact{}) {
		t.Error("only a past moment, or a date on either side of today, can move a fact")
	}
}

func TestARetirementHasAStartAndAnEnd(t *testing.T) {
	f := learned(told{id: "a", text: green})[0]
	f.Restore(year(2011))
	f.Retire(fact.Retirement{From: year(2012), After: 1})
	f.Retire(fact.Retirement{From: year(2013), After: 5})
	retired := f
	f.Restore(year(2014))
	f.Restore(year(2015))
	f.Retire(fact.Retirement{From: year(2016), After: 1})
	if len(f.Retirements) != 2 || !retired.Retirements[0].Until.IsZero() || retired.RetiredAfter != 1 {
		t.Fatalf("got %+v, and the earlier copy has %+v", f.Retirements, retired.Retirements)
	}
	for at, want := range map[int]fact.Status{2011: fact.Active, 2012: fact.Retired, 2013: fact.Retired, 2014: fact.Active, 2016: fact.Retired, 0: fact.Retired} {
		if got := (fact.Moment{KnownAt: year(at)}).Settle([]fact.Fact{f})[0].Status; got != want {
			t.Errorf("in %d it is %s", at, got)
		}
	}
	unrecorded := fact.Fact{RetiredAfter: 1}
	if unrecorded.Restore(year(2014)); unrecorded.RetiredAfter != 0 {
		t.Errorf("got %+v", unrecorded)
	}
}

func TestRetiringACorrectionDoesNotBringTheMistakeBack(t *testing.T) {
	facts := learned(told{id: "a", text: green}, told{id: "b", text: blue, corrects: "a", confidence: 1}, told{id: "c", text: orange})
	facts[1].Retire(fact.Retirement{From: year(2025), After: 2})
	if before, after := active(fact.Settle(facts[:2])), active(fact.Settle(facts)); before != "" || after != "c" {
		t.Errorf("got %q, and then %q", before, after)
	}
}
