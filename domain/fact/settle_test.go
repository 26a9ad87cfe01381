package fact_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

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
