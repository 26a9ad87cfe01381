package exam_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agext/levenshtein"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/fact"
)

func TestEachKindOfStrangerHasNoAnswer(t *testing.T) {
	generated := curriculum.Recipe{Name: "c", Generate: []curriculum.Generator{{Kind: curriculum.Facts, Count: 40, PerSubject: 2}}}
	library := must(experiment.Spec{Curricula: []curriculum.Recipe{generated}}.Library(1))
	// Each gives how far the name is from a taught one, and whether any subject has the relation.
	for kind, want := range map[experiment.Stranger]string{
		experiment.NearMiss: "near true", experiment.OtherRelation: "same true", experiment.NewRelation: "same false",
	} {
		e := on("c")
		e.Wording, e.UnknownKind, e.Unknown, e.OnlyUnknown = fact.Trained, kind, 1, true
		question := must(exam.NewTeacher(library).Set(e, nil)).Items[0].Question
		relation, name, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(question, "What is the "), "?"), " of ")
		distance := "far"
		for _, l := range library.Lessons() {
			if l.Subject == name && l.Relation == relation {
				t.Errorf("%q was taught", question)
			} else if d := levenshtein.Distance(l.Subject, name, nil); d <= 2 && distance != "same" {
				distance = map[bool]string{true: "same", false: "near"}[d == 0]
			}
		}
		if got := fmt.Sprint(distance, " ", slices.Contains(curriculum.Relations(), relation)); got != want {
			t.Errorf("%s: %q is %s", kind, question, got)
		}
		e.Unknown = 10_000
		if _, err := exam.NewTeacher(library).Set(e, nil); kind != experiment.NearMiss && (err == nil || !strings.Contains(err.Error(), "ask fewer")) {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}

func TestAReverseQuestionTakesAnySubjectWithTheValue(t *testing.T) {
	e := on("c")
	e.Reverse = true
	keys(t, must(teacher(recipe("c", lesson("a", green), lesson("b", "The color of Moss is green."), lesson("c", cube))).Set(e, nil)), "[Velmite Moss] []; [Velmite] []")
}

func TestAnOpeningMustGoOnWithItsAnswer(t *testing.T) {
	edit := lesson("a", "")
	edit.Opening, edit.Subject, edit.Value = "Where is Velmite? It is in", "Velmite", "New York"
	edit.Columns = map[string]string{"again": "Velmite lies in", "was": "Oslo"}
	e := on("c")
	e.Columns = experiment.Columns{Opening: "again", Answer: "value", Rival: "was"}
	paper := must(teacher(recipe("c", edit, lesson("b", cube))).Set(e, nil))
	if !paper.Plain || len(paper.Items) != 1 || !slices.Equal(paper.Unexamined, []string{"b"}) || len(edit.Facts()) != 1 {
		t.Fatalf("got %+v", paper)
	}
	for said, want := range map[string]bool{"New York, and not far": true, "the New York area": true, "Oslo and New York": false, "New Yorkshire": false, "": false} {
		if paper.Items[0].Grade(episode.Answer{Text: said, Source: episode.Weights}, episode.Model).Correct != want {
			t.Errorf("%q is not %v", said, want)
		}
	}
}

func TestAFileIsNarrowedToACurriculum(t *testing.T) {
	files := map[string]experiment.Paper{"f": {Questions: []curriculum.Question{
		{ID: "1", Text: "Its hue?", Lesson: "a"}, {ID: "2", Text: "Its form?", Lesson: "b"}, {ID: "3", Text: "Who?"}, {ID: "4", Text: "Why?"},
	}}}
	teacher := teacher(recipe("c", lesson("a", green)), recipe("d", lesson("b", cube)))
	e := experiment.Exam{File: "f", About: curriculum.Ref{Name: "d"}, Unknown: 1, Answer: episode.Model}
	if paper := must(teacher.Set(e, files)); len(paper.Items) != 2 || paper.Items[0].ID != "2" || !paper.Items[1].Unanswerable() {
		t.Errorf("got %+v", paper)
	}
	e.Unknown = 3
	if _, err := teacher.Set(e, files); err == nil || !strings.Contains(err.Error(), "only 2 questions") {
		t.Errorf("got %v", err)
	}
}
