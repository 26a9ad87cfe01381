package curriculum_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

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
		if facts[0].Claim != fact.Extract(facts[0].Text) || facts[0].Question != "" || facts[1].Claim != l.Claim || facts[1].Question != l.Question {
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
		{"Oda now works at Brill.", "Acme", "", "Oda works at Acme."},
		{"I'm living in Oslo.", "Porto", "", "I am living in Porto."},
		{"My car is red.", "blue", "", "The color of my car is blue."},
		{"In winter the shop opens at 9.", "10", "", "In winter, the shop opens at 10."},
		{"Oda speaks Czech.", "Polish", "", "Oda speaks Polish."},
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

func TestACorrectedValueStaysOnItsTopic(t *testing.T) {
	for summary, value := range map[string]string{
		"The default port is 80.": "8080", "In winter, the shop opens at 9.": "10", "2031: the mayor is Pell.": "Rusk", "Oda works at Brill.": "Acme",
	} {
		l := lesson("a", summary)
		l.Title = "Quillbase"
		correction, err := l.CorrectedTo(value, "")
		if err != nil {
			t.Fatal(err)
		}
		old, facts := l.Facts()[0], correction.Facts()
		if len(facts) != 1 || facts[0].Topic() != old.Topic() || facts[0].Value != value || !facts[0].ValidFrom.Equal(old.ValidFrom) {
			t.Errorf("%q gives %+v", summary, facts)
		}
	}
}

func TestAProcedureIsOneFact(t *testing.T) {
	l := lesson("a", " ")
	l.Title, l.Steps = "How to brew tea?", []string{"Boil  water.", "Steep. Wait"}
	facts := l.Facts()
	if want := "How to brew tea: 1. Boil water. 2. Steep. Wait."; l.Validate() != nil || l.Text() != want || len(facts) != 1 || facts[0].Text != want {
		t.Fatalf("got %q, %v and %+v", l.Text(), l.Validate(), facts)
	}
	if f := facts[0]; f.Subject != "How to brew tea" || f.Relation != "procedure" || !slices.Equal(f.Steps, l.Steps) {
		t.Errorf("got %+v", f)
	}
	other := l
	if other.Steps = []string{"Use a bag"}; other.Facts()[0].Topic() == facts[0].Topic() || !l.Facts()[0].Same(facts[0]) {
		t.Error("only the same steps may share a topic")
	}
	if _, err := l.CorrectedTo("Use a bag", ""); err == nil {
		t.Error("a procedure has no value to correct")
	}
	if l.Title = ""; l.Validate() == nil {
		t.Error("steps need a goal")
	}
}

func TestMultipleLetsValuesCoexist(t *testing.T) {
	for _, multiple := range []bool{false, true} {
		a, b := lesson("a", "Oda works at Brill."), lesson("b", "")
		b.Claim = fact.Claim{Subject: "Oda", Relation: "works at", Value: "Acme"}
		a.Multiple, b.Multiple = multiple, multiple
		if rivals := a.Facts()[0].Topic() == b.Facts()[0].Topic(); rivals == multiple {
			t.Errorf("multiple is %v, and rivals %v", multiple, rivals)
		}
	}
	if !lesson("a", "Oda also works at Acme.").Facts()[0].Multiple {
		t.Error("the sentence says that there are several")
	}
}

func TestALessonsDateOutranksItsSentences(t *testing.T) {
	l := lesson("a", "2031: the mayor is Pell.")
	if got := l.Facts()[0].ValidFrom.Year(); got != 2031 {
		t.Errorf("got %d", got)
	}
	if l.ValidFrom = time.Date(2029, 1, 1, 0, 0, 0, 0, time.UTC); !l.Facts()[0].ValidFrom.Equal(l.ValidFrom) {
		t.Errorf("got %v", l.Facts()[0].ValidFrom)
	}
}

func TestContinues(t *testing.T) {
	type text struct{ summary, title, url string }
	for _, c := range []struct {
		before, after text
		want          bool
	}{
		{text{summary: "Oda: Hello."}, text{summary: "Dr. Pell: Hi."}, true},
		{text{summary: "Tin bends.", title: "Tin"}, text{summary: "It melts.", title: "Tin"}, true},
		{text{summary: "Oda: Hello."}, text{summary: "Pell: Hi.", url: "urn:other"}, false},
		{text{summary: "Name: Oda; Age: 34"}, text{summary: "Name: Pell; Age: 50"}, false},
		{text{summary: "Tin bends."}, text{summary: "Pell: Hi."}, false},
		{text{summary: "Tin bends.", title: "Tin"}, text{summary: "Ice melts.", title: "Ice"}, false},
		{text{summary: "Tin bends."}, text{summary: "Ice melts."}, false},
	} {
		of := func(x text) curriculum.Lesson {
			return curriculum.Lesson{Summary: x.summary, Title: x.title, SourceURL: x.url}
		}
		if of(c.after).Continues(of(c.before)) != c.want {
			t.Errorf("want %+v", c)
		}
	}
}

func TestEveryValidLessonHasFactsThatMakeUpItsText(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", " ", "...", "tin", "gray", "is", "Tin bends. It is gray.", "The color of tin is gray."}))
	rapid.Check(t, func(t *rapid.T) {
		l := lesson("a", text.Draw(t, "summary"))
		l.Title, l.Question, l.Answer, l.Steps = text.Draw(t, "title"), text.Draw(t, "question"), text.Draw(t, "answer"), rapid.SliceOfN(text, 0, 1).Draw(t, "steps")
		l.Claim = fact.Claim{Subject: text.Draw(t, "subject"), Relation: text.Draw(t, "relation"), Value: text.Draw(t, "value")}
		var sentences []string
		facts := l.Facts()
		for _, f := range facts {
			sentences = append(sentences, f.Text)
		}
		if strings.Join(sentences, " ") != l.Text() || l.Validate() == nil && len(facts) == 0 {
			t.Fatalf("%q gives %q", l.Text(), sentences)
		}
		if l.Structured() && len(l.Steps) == 0 && !slices.ContainsFunc(facts, func(f fact.Fact) bool { return f.Claim == l.Claim }) {
			t.Fatalf("no fact has the claim: %+v", facts)
		}
	})
}

func BenchmarkLesson(b *testing.B) {
	plain, given := lesson("a", "Marit Oskeland was born in Tromsø."), lesson("b", "The SI unit of force is the newton.")
	given.Claim = fact.Claim{Subject: "force", Relation: "SI unit", Value: "newton"}
	for name, l := range map[string]curriculum.Lesson{"plain": plain, "with a claim": given} {
		b.Run("Facts/"+name, func(b *testing.B) {
			for b.Loop() {
				l.Facts()
			}
		})
		b.Run("Text/"+name, func(b *testing.B) {
			for b.Loop() {
				l.Text()
			}
		})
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

func TestAnotherProgramCannotSpeakAsTheOwner(t *testing.T) {
	const own, page = "urn:example:client", "https://example.org/a"
	for claimed, want := range map[string]string{"": own, curriculum.OperatorURL: own, "\tURN:sbox:turn:e1": own, page: page} {
		if got := curriculum.OutsideURL(claimed, own); got != want {
			t.Errorf("claiming %q gives %q, want %q", claimed, got, want)
		}
	}
}
