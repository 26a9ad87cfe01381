package exam_test

import (
	"strings"
	"testing"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/ports/portstest/fake"
)

// linguist returns a learner who has been taught two of Oda's languages, by two curricula.
func linguist(t *testing.T, mode episode.Mode, says string) (cognition.Learner, *exam.Teacher) {
	teacher := teacher(recipe("first", lesson("finnish", "Oda speaks Finnish."), lesson("dutch", "Pell speaks Dutch.")),
		recipe("c", lesson("czech", "Oda speaks Czech.")), recipe("later", lesson("welsh", "Oda speaks Welsh.")))
	m := must(memory.Open(t.Context(), fake.NewBox(), life.NewClock(life.Birth())))
	must(m.Teach(t.Context(), append(give(t, teacher, teach("first")), give(t, teacher, teach("c"))...), true))
	faculties := experiment.Faculties{Answer: mode, Recall: mode == episode.Safe, Prompt: prompt.DefaultFrame()}
	return cognition.Learner{Faculties: faculties, Memory: m, Model: fake.Parrot{Line: says}}, teacher
}

var languages = map[string]experiment.Paper{"f": {Questions: []curriculum.Question{{ID: "1", Text: "What does Oda speak?", Lesson: "czech"}}}}

func TestAnyTrueValueIsRightInExamsAndPractice(t *testing.T) {
	for says, right := range map[string]bool{
		"Czech": true, "Finnish": true, "Finnish and Czech": true, "Dutch": false, "Welsh": false, "Czech and Dutch": false, "not Czech": false,
	} {
		l, teacher := linguist(t, episode.Model, says)
		trained := on("c")
		trained.Wording = fact.Trained
		for _, e := range []experiment.Exam{on("c"), trained, {File: "f", Answer: episode.Model}} {
			for _, got := range must(exam.Sit(t.Context(), l, "phase", "exam", must(teacher.Set(e, languages)), &exam.Corpus{})).Answers {
				if got.Correct != right || got.Expected[0] != "Czech" {
					t.Errorf("%q to %q %s; expected are %q", says, got.Question, got.Reason, got.Expected)
				}
			}
		}
		for _, e := range must(l.Converse(t.Context(), must(teacher.Practice(curriculum.Ref{Name: "c"}, life.Seed(1).Stream())))) {
			if e.Feedback.Correct != right {
				t.Errorf("in practice, %q gets %+v", says, e.Feedback)
			}
		}
	}
}

func TestALessonMayBeCitedAfterAnotherTrueValueButMustBeCited(t *testing.T) {
	l, teacher := linguist(t, episode.Safe, "")
	for _, right := range []bool{true, false} {
		paper := must(teacher.Set(experiment.Exam{File: "f", Answer: episode.Safe}, languages))
		if got := must(exam.Sit(t.Context(), l, "phase", "exam", paper, &exam.Corpus{})).Answers[0]; got.Correct != right || got.Evidence[0].Lesson != "finnish" {
			t.Errorf("%q %s", got.Text, got.Reason)
		}
		must(l.Memory.Retire(t.Context(), []string{"czech"}))
	}
}

func TestValuesOfOneRelationAreNotIndependentQuestions(t *testing.T) {
	about := map[string]bool{}
	for _, item := range must(teacher(recipe("c", lesson("a", "Oda speaks Finnish. Oda speaks Czech. Pell speaks Czech."))).Set(on("c"), nil)).Items {
		about[item.About] = true
	}
	if len(about) != 2 {
		t.Errorf("the questions are about %d things", len(about))
	}
}

func TestAnUnknownQuestionIsNeverAboutATaughtSubject(t *testing.T) {
	e := on("c")
	e.Unknown, e.OnlyUnknown = 4, true
	for _, item := range must(teacher(recipe("c", lesson("legs", "Tarnick has six legs."), lesson("a", green))).Set(e, nil)).Items {
		if strings.Contains(item.Question, "Tarnick") || strings.Contains(item.Question, "Velmite") {
			t.Errorf("%q expects a refusal", item.Question)
		}
	}
}
