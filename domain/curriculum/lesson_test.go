package curriculum_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
)

func lesson(id, summary string) curriculum.Lesson {
	return curriculum.Lesson{ID: id, Summary: summary, SourceURL: "urn:test", License: "CC0-1.0"}
}

func TestACorrectionKeepsTheDate(t *testing.T) {
	l := lesson("a", "The mayor of Brill is Pell.")
	l.ValidFrom = time.Date(2031, 1, 1, 0, 0, 0, 0, time.UTC)
	if c, err := l.CorrectedTo("Poll", ""); err != nil || !c.ValidFrom.Equal(l.ValidFrom) {
		t.Errorf("got %v, %v", c.ValidFrom, err)
	}
}

func TestClaimAndQuestionGoToTheirSentence(t *testing.T) {
	for _, c := range []struct{ summary, answer string }{
		{"Velmite is a mineral. It looks green.", ""},
		{"Velmite is a mineral. It looks green.", "a leafy hue"},
		{"Velmite lies under green hills. The color of velmite is green.", "green"},
	} {
		l := lesson("a", c.summary)
		l.Claim, l.Question, l.Answer = fact.Claim{Subject: "Velmite", Relation: "color", Value: "green"}, "How does it look?", c.answer
		facts := l.Facts()
		if facts[0].Structured() || facts[0].Question != "" || facts[1].Claim != l.Claim || facts[1].Question != l.Question {
			t.Errorf("%+v gives %+v", c, facts)
		}
	}
}

func TestAMissingIDIsNoCircle(t *testing.T) {
	if ordered, err := curriculum.InTeachingOrder([]curriculum.Lesson{{ID: "a"}, {}}); err != nil || len(ordered) != 2 {
		t.Errorf("got %v, %v", ordered, err)
	}
}

func TestValidate(t *testing.T) {
	claim := lesson("a", "")
	claim.Claim, claim.Confidence = fact.Claim{Subject: "tin", Relation: "color", Value: "gray"}, new(0.0)
	if err := errors.Join(lesson("a", "Tin bends.").Validate(), claim.Validate()); err != nil || claim.Text() != "The color of tin is gray." {
		t.Errorf("got %q, %v", claim.Text(), err)
	}
	for _, c := range []struct {
		lesson   curriculum.Lesson
		problems []string
	}{
		{curriculum.Lesson{ID: " ", Claim: fact.Claim{Subject: "tin"}}, []string{`"id"`, `"summary"`, `"source_url"`, `"license"`}},
		{curriculum.Lesson{ID: "a", Supersedes: "a", Confidence: new(1.1)}, []string{"itself", `"confidence"`}},
		{curriculum.Lesson{ID: strings.Repeat("a", 513), Confidence: new(math.NaN())}, []string{"longer", `"confidence"`}},
	} {
		for _, problem := range c.problems {
			if err := c.lesson.Validate(); !strings.Contains(fmt.Sprint(err), problem) {
				t.Errorf("%v does not mention %s", err, problem)
			}
		}
	}
}

func TestEachSentenceBecomesAFact(t *testing.T) {
	l := lesson("a", "Tin bends. The color of tin is gray.")
	l.Claim, l.Confidence = fact.Claim{Subject: "tin", Relation: "symbol", Value: "Sn"}, new(0.5)
	var got []string
	for i, f := range l.Facts() {
		got = append(got, f.Text+f.Value)
		if f.ID != fact.ID("a", i) || f.Verified || f.Confidence != 0.5 || f.Source != (fact.Source{Lesson: "a", URL: l.SourceURL, License: l.License}) {
			t.Errorf("got %+v", f)
		}
	}
	if want := []string{"Tin bends.", "The color of tin is gray.gray", "The symbol of tin is Sn.Sn"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCorrectedTo(t *testing.T) {
	for _, c := range []struct{ old, value, summary, want string }{
		{"Tin bends. Tin's color is red.", "gray", "", "Tin bends. The color of Tin is gray."},
		{"Tin bends.", "", "Tin snaps.", "Tin snaps."},
		{"Tin bends.", "gray", "", ""},
		{"Tin's size is small. Tin's color is red.", "gray", "", ""},
	} {
		got, err := lesson("a", c.old).CorrectedTo(c.value, c.summary)
		if got.Text() != c.want || (err != nil) != (c.want == "") || err == nil && (got.Supersedes != "a" || got.Validate() != nil) {
			t.Errorf("%+v gives %+v, %v", c, got, err)
		}
	}
}

func TestACorrectionWaitsForWhatItCorrects(t *testing.T) {
	// Each word is a lesson's id and, if it has two letters, what it supersedes.
	for given, want := range map[string]string{"c a b": "c a b", "cb ba x a y": "x a b c y", "ba ca a": "a b c", "bz a": "b a", "ab ba c": "", "aa": ""} {
		var lessons []curriculum.Lesson
		for word := range strings.FieldsSeq(given) {
			lessons = append(lessons, curriculum.Lesson{ID: word[:1], Supersedes: word[1:]})
		}
		if got, err := curriculum.InTeachingOrder(lessons); ids(got) != want || (err != nil) != (want == "") {
			t.Errorf("%s gives %s, %v", given, ids(got), err)
		}
	}
}
