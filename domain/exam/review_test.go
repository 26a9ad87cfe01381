package exam_test

import (
	"fmt"
	"strings"
	"testing"

	"sbox/domain/curriculum"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/prompt"
	"sbox/domain/training"
)

func examine(e experiment.Exam) experiment.Step {
	return experiment.Step{Kind: experiment.Examine, Exam: e}
}

func TestReview(t *testing.T) {
	own := lesson("a", green)
	own.Question = "Which hue has Velmite?"
	spec := experiment.Spec{
		Curricula: []curriculum.Recipe{
			recipe("c", own, lesson("b", "Ask why tin bends."), lesson("n", "The age of North Ridge is 4.")), recipe("fix", correction("x", orange)), recipe("empty", lesson("e", "Hello.")),
			{Name: "invented", Generate: []curriculum.Generator{{Kind: curriculum.Facts, Count: 8}}},
		},
		Papers: map[string]experiment.Paper{},
	}
	file := func(question string, wording fact.Wording) experiment.Step {
		spec.Papers[question] = experiment.Paper{Questions: []curriculum.Question{{ID: "q7", Text: question}}}
		return examine(experiment.Exam{File: question, Wording: wording})
	}
	type steps = []experiment.Step
	train := experiment.Step{Kind: experiment.Train}
	for _, c := range []struct {
		steps steps
		want  string
	}{
		{steps{teach("c"), teach("invented"), train, examine(on("c")), examine(on("invented"))}, "<nil>"},
		{steps{teach("c"), file("which HUE has velmite", "")}, `q7, "which HUE has velmite", is in the practice question of lesson a`},
		{steps{file("Why tin bends?", ""), teach("c")}, "is in the text of lesson b"},
		{steps{teach("c"), train, file("Name the color of Velmite.", "")}, "is in a training row of lesson a"},
		{steps{teach("c"), train, file("Name the color of Velmite.", fact.Trained)}, "<nil>"},
		{steps{teach("c"), file("Name the color of Velmite.", "")}, "<nil>"},
		{steps{teach("c"), train, file("What is the age of North?", "")}, "<nil>"},
		{steps{teach("c"), train, file("State North Ridge's age", "")}, `lesson n, "State North Ridge's age, please."`},
		{steps{file("What is the sport of Tewkin?", "")}, "primer"},
		{steps{examine(on("empty"))}, "no question can be made"},
		{steps{examine(on("nothing"))}, "no curriculum nothing"},
		{steps{teach("fix")}, `supersedes "a", which has not been taught`},
		{steps{correct("a", "red")}, "cannot be corrected"},
		{steps{{Kind: experiment.Verify, Lessons: []string{"a"}}}, "cannot be verified"},
		{steps{{Kind: experiment.Practice, Curriculum: curriculum.Ref{Name: "c"}}}, "cannot be practised"},
	} {
		arm := experiment.Arm{LoRA: &training.LoRA{}, Phases: []experiment.Phase{{Steps: c.steps}}}
		arm.Prompt = prompt.DefaultFrame()
		if _, err := exam.Review(spec, arm, must(spec.Library(1))); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestOverlap(t *testing.T) {
	var corpus exam.Corpus
	corpus.Add("One two three four five.", "")
	corpus.Add("Six seven.", "")
	for question, want := range map[string]float64{
		"one, TWO three four?": 1, "one two three four five six seven": 0.5, "four three two one": 0, "six seven": 1, "five six": 0, "": 0,
	} {
		if got := corpus.Overlap(question); got != want {
			t.Errorf("%q gives %v, want %v", question, got, want)
		}
	}
}
