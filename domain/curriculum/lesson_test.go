package curriculum_test

import (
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
