package memory_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/domain/recall"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

func fresh() *memory.Memory { return open(fake.NewBox()) }

func view[T any](m *memory.Memory, read func(memory.View) (T, error)) (value T) {
	err := m.View(context.Background(), func(v memory.View) (err error) {
		value, err = read(v)
		return err
	})
	return must(value, err)
}

func facts(m *memory.Memory) []fact.Fact { return view(m, memory.View.Facts) }

func claim(id, subject, relation, value string, year int) curriculum.Lesson {
	l := lesson(id, "")
	if l.Claim = (fact.Claim{Subject: subject, Relation: relation, Value: value}); year > 0 {
		l.ValidFrom = time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return l
}

func TestWhatHoldsAfterTeaching(t *testing.T) {
	const legs = "Tarnick has six legs."
	for name, c := range map[string]struct {
		lessons []curriculum.Lesson
		want    string
		learned memory.Learned
	}{
		"a correction": {[]curriculum.Lesson{correction("b", "a"), lesson("a", green)},
			"a:superseded b:active", memory.Learned{Lessons: 2, Facts: 2, Superseded: 1}},
		"one lesson three times": {slices.Repeat([]curriculum.Lesson{lesson("a", legs)}, 3),
			"a:active", memory.Learned{Lessons: 1, Known: 2, Facts: 1}},
		"three lessons of one fact": {[]curriculum.Lesson{lesson("a", legs), lesson("b", legs), lesson("c", legs)},
			"a:active b:merged c:merged", memory.Learned{Lessons: 3, Facts: 3, Merged: 2}},
		"a conflict": {[]curriculum.Lesson{claim("a", "my kiln", "is in", "Oslo", 0), claim("b", "My kiln", "is in", "Turku", 0)},
			"a:superseded b:active", memory.Learned{Lessons: 2, Facts: 2, Superseded: 1, Conflicts: []memory.Conflict{
				{Fact: fact.ID("a", 0), Lost: "My kiln is in Oslo.", Won: "My kiln is in Turku.", Reason: fact.Earlier},
			}}},
		"a conflict in plain sentences": {[]curriculum.Lesson{lesson("a", "My kiln is in Oslo."), lesson("b", "My kiln is in Turku.")},
			"a:superseded b:active", memory.Learned{Lessons: 2, Facts: 2, Superseded: 1, Conflicts: []memory.Conflict{
				{Fact: fact.ID("a", 0), Lost: "My kiln is in Oslo.", Won: "My kiln is in Turku.", Reason: fact.Earlier},
			}}},
		"unrelated facts about one subject": {[]curriculum.Lesson{
			lesson("a", "Oda works at Brill."), lesson("b", "Oda chairs the chess club."), lesson("c", "Oda speaks Finnish."), lesson("d", "Oda speaks Czech."),
		}, "a:active b:active c:active d:active", memory.Learned{Lessons: 4, Facts: 4}},
		"dates out of order": {[]curriculum.Lesson{claim("a", "Brill", "mayor", "Pell", 2031), claim("b", "Brill", "mayor", "Rusk", 2029)},
			"a:active b:superseded", memory.Learned{Lessons: 2, Facts: 2, Superseded: 1, Conflicts: []memory.Conflict{
				{Fact: fact.ID("b", 0), Lost: "The mayor of Brill is Rusk.", Won: "The mayor of Brill is Pell.", Reason: fact.Outdated},
			}}},
	} {
		m := fresh()
		learned := teach(m, true, c.lessons...)
		var got []string
		for _, f := range facts(m) {
			got = append(got, f.Source.Lesson+":"+string(f.Status))
			if f.Confidence != 0.9 {
				t.Errorf("%s: the confidence became %v", name, f.Confidence)
			}
		}
		if strings.Join(got, " ") != c.want || !reflect.DeepEqual(learned, c.learned) {
			t.Errorf("%s: got %v and %+v", name, got, learned)
		}
	}
}

func TestTeachingIsAllOrNothing(t *testing.T) {
	m := fresh()
	teach(m, false, lesson("a", green))
	state := func() string { return fmt.Sprint(facts(m), must(journal(m)), hits(t, m)) }
	before := state()
	for want, bad := range map[string]curriculum.Lesson{
		`"summary" is missing`: lesson("x", " "), `"id" is missing`: lesson("", "Ice melts."), "already taught": lesson("a", orange),
		"never taught": correction("x", "y"), "circle": correction("x", "x"),
	} {
		_, err := m.Teach(t.Context(), []curriculum.Lesson{lesson("a", green), lesson("b", "Tin bends."), bad}, true)
		if !errors.Is(err, ports.ErrInvalid) || !strings.Contains(err.Error(), want) || state() != before {
			t.Errorf("want %s and no change; got %v and %s", want, err, state())
		}
	}
	if _, err := m.Verify(t.Context(), []string{"a", "x"}); !errors.Is(err, ports.ErrInvalid) || state() != before {
		t.Errorf("verifying gives %v and %s", err, state())
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.Teach(ctx, []curriculum.Lesson{lesson("b", "Tin bends.")}, true); !errors.Is(err, context.Canceled) || state() != before {
		t.Errorf("cancelling gives %v and %s", err, state())
	}
}

func TestTheRouteToAMemoryDoesNotMatter(t *testing.T) {
	sentence := rapid.SampledFrom([]string{green, orange, "Tin's size is big.", "Tin's size is small.", "Tin bends.", "Tin snaps.", "Ice melts."})
	rapid.Check(t, func(t *rapid.T) {
		lessons := make([]curriculum.Lesson, rapid.IntRange(2, 7).Draw(t, "lessons"))
		for i := range lessons {
			lessons[i] = lesson(fmt.Sprint(i), strings.Join(rapid.SliceOfN(sentence, 1, 2).Draw(t, "text"), " "))
			lessons[i].Confidence = new(rapid.SampledFrom([]float64{0.5, 1}).Draw(t, "confidence"))
			if of := rapid.IntRange(-1, i-1).Draw(t, "corrects"); of >= 0 {
				lessons[i].Supersedes = lessons[of].ID
			}
		}
		batch, single, late := fresh(), fresh(), fresh()
		teach(batch, true, lessons...)
		teach(late, false, lessons...)
		for _, l := range lessons {
			teach(single, true, l)
		}
		for _, l := range rapid.Permutation(lessons).Draw(t, "order") {
			if rapid.Bool().Draw(t, "by teaching again") {
				teach(late, true, l)
			} else {
				must(late.Verify(t.Context(), []string{l.ID}))
			}
			// Only the touched topics were settled, which must be as good as all.
			if got := facts(late); !reflect.DeepEqual(got, fact.Settle(got)) {
				t.Fatalf("not settled: %+v", got)
			}
		}
		// Only the time of a late verification may differ.
		held := func(m *memory.Memory) []any {
			all := facts(m)
			for i := range all {
				all[i].VerifiedAt = time.Time{}
			}
			return []any{all, must(recall.Recaller{Memory: m}.Search(t.Context(), "velmite tin ice", 20))}
		}
		for _, m := range []*memory.Memory{single, late} {
			if !reflect.DeepEqual(held(m), held(batch)) {
				t.Fatalf("got %+v, want %+v", facts(m), facts(batch))
			}
		}
	})
}
