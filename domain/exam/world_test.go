package exam_test

import (
	"context"
	"slices"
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
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

var invented = curriculum.Ref{Name: "world"}

func worldly(t *testing.T, seed life.Seed, size curriculum.Size) *exam.Teacher {
	t.Helper()
	library := curriculum.NewLibrary(seed)
	if err := library.Add(curriculum.Recipe{Name: invented.Name, Generate: []curriculum.Generator{{Kind: curriculum.WholeWorld, Size: size}}}); err != nil {
		t.Fatal(err)
	}
	return exam.NewTeacher(library)
}

func paperOn(t *testing.T, teacher *exam.Teacher, tasks experiment.TaskSet, limit int) exam.Paper {
	t.Helper()
	paper, err := teacher.Set(experiment.Exam{Curriculum: invented, Tasks: tasks, Limit: limit}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return paper
}

func TestNoHeldOutQuestionOfTheInventedWorldIsTaughtAndEveryPractisedOneIs(t *testing.T) {
	for seed, size := range curriculum.Sizes() {
		teacher, corpus := worldly(t, life.Seed(seed), size), &exam.Corpus{}
		world, err := teacher.World(invented)
		if err != nil {
			t.Fatal(err)
		}
		corpus.AddWorld(world, fact.Forms())
		for _, tasks := range experiment.TaskSets() {
			for _, item := range paperOn(t, teacher, tasks, 0).Items {
				if origin, found := corpus.Find(item.Question); found && curriculum.Use(tasks).HeldOut() || !found && tasks == "practice" {
					t.Errorf("%s, %s: %q is in %q", size, tasks, item.Question, origin)
				}
			}
		}
	}
}

func TestALimitSpreadsOverLessonsAndCorrectionsStandApart(t *testing.T) {
	teacher, lessons := worldly(t, 1, curriculum.Small), map[string]bool{}
	for _, item := range paperOn(t, teacher, "wording", 20).Items {
		if lessons[item.About] = true; strings.Contains(item.About, "shift") {
			t.Errorf("it asks about %s", item.About)
		}
	}
	corrections := paperOn(t, teacher, experiment.Corrections, 0).Items
	if len(lessons) != 20 || len(corrections) != 8 || slices.ContainsFunc(corrections, func(item exam.Item) bool { return len(item.Outdated) != 1 }) {
		t.Errorf("20 questions reach %d lessons, and the corrections are %+v", len(lessons), corrections)
	}
}

func TestATaskIsNotAnsweredByAnEchoOrAHedge(t *testing.T) {
	for _, item := range paperOn(t, worldly(t, 1, curriculum.Full), "composition", 0).Items {
		right := item.Answers[0]
		for reply, want := range map[string]bool{strings.ToUpper(right) + ".": true, item.Question: false, right + " " + right: false, "not " + right: false, right + " or 99": false, "": false} {
			if got := item.Grade(episode.Answer{Text: reply, Source: episode.Weights}, episode.Model); got.Correct != want {
				t.Fatalf("%q to %q: %+v", reply, item.Question, got)
			}
		}
	}
}

// A turncoat says one thing at the start of a talk, and another later.
type turncoat struct {
	fake.Parrot
	first, later string
}

func (m turncoat) Generate(_ context.Context, prompts []ports.Prompt) (completions []ports.Completion, _ error) {
	for _, p := range prompts {
		completions = append(completions, ports.Completion{Text: map[bool]string{true: m.later, false: m.first}[strings.Contains(p.Text, "A: "+m.first+"\n")]})
	}
	return completions, nil
}

func TestADialogueIsRightOnlyIfBothAnswersAre(t *testing.T) {
	paper := paperOn(t, worldly(t, 1, curriculum.Small), experiment.Dialogues, 1)
	m, err := memory.Open(t.Context(), fake.NewBox(), life.NewClock(life.Birth()))
	if err != nil {
		t.Fatal(err)
	}
	right := paper.Items[0].Answers[0]
	for _, c := range []struct {
		first, later        string
		correct, consistent bool
	}{{right, right, true, true}, {right, "moon", false, false}, {"moon", right, false, false}, {"moon", "Moon.", false, true}} {
		learner := cognition.Learner{Memory: m, Model: turncoat{first: c.first, later: c.later}, Faculties: experiment.Faculties{Answer: episode.Model, Prompt: prompt.Frame{Budget: 99}}}
		answers, _, err := exam.Mark(t.Context(), learner, paper, &exam.Corpus{})
		if err != nil || answers[0].Correct != c.correct || *answers[0].Consistent != c.consistent {
			t.Errorf("%+v gives %+v: %v", c, answers, err)
		}
	}
}
