package experiment

import (
	"iter"
	"slices"
	"strconv"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/procedure"
	"sbox/domain/training"
)

// A Phase is a run of steps.
type Phase struct {
	Name  string `json:"name"`
	Steps []Step `json:"steps"`
}

// The phases that an accuracy matrix adds: one before any other, and a name for
// the results that sum up the whole life.
const (
	Baseline = "baseline"
	Overall  = "overall"
)

// A StepKind says what a step does.
type StepKind string

// The kinds of step.
const (
	Teach       StepKind = "teach"
	Verify      StepKind = "verify"
	Correct     StepKind = "correct"
	Practice    StepKind = "practice"
	Feedback    StepKind = "feedback"
	Wait        StepKind = "wait"
	Consolidate StepKind = "consolidate"
	Train       StepKind = "train"
	Sleep       StepKind = "sleep"
	Live        StepKind = "live"
	Converse    StepKind = "converse"
	Study       StepKind = "study"
	Restart     StepKind = "restart"
	Examine     StepKind = "exam"
)

// A Step is one thing that happens. Its kind decides which fields are set.
type Step struct {
	Kind StepKind `json:"kind"`
	// Place is where the step was written, as "life.hcl line 12", for messages.
	// It is not stored, so that moving a line changes no hash.
	Place string `json:"-"`
	// Skip is true if the arm leaves the step out.
	Skip bool `json:"skip,omitempty"`
	// Curriculum is what to teach, verify, practise or live, or the corrections to make.
	Curriculum curriculum.Ref `json:"curriculum,omitzero"`
	// Lessons are the ids to verify, in place of a curriculum.
	Lessons []string `json:"lessons,omitempty"`
	// Correction is one correction, in place of a curriculum.
	Correction Correction `json:"correction,omitzero"`
	// File names the paper of questions to give feedback on.
	File string `json:"file,omitempty"`
	// Drill is set if a training is on the replay buffer, and not on facts.
	Drill *procedure.Drill `json:"drill,omitempty"`
	// Hours is how long to wait.
	Hours   float64          `json:"hours,omitempty"`
	Regimen training.Regimen `json:"regimen,omitzero"`
	// Span is a life's, whose nights have the regimen.
	Span Span `json:"span,omitzero"`
	// Tolerance is a sleep's.
	Tolerance training.Tolerance `json:"tolerance,omitzero"`
	// Exam is that of a step that gives results: an exam, or a conversation with its Talk.
	Exam Exam `json:"exam,omitzero"`
	Talk Talk `json:"talk,omitzero"`
}

// A Talk says how a script is played.
type Talk struct {
	// Pause is the hours between its conversations.
	Pause float64 `json:"pause_hours"`
	// Approve is the owner's answer to every request.
	Approve bool `json:"approve,omitempty"`
}

// Marked reports whether steps of the kind have a name, under which they give results.
func (k StepKind) Marked() bool { return k == Examine || k == Converse || k == Study }

// String names the step and its place, for messages.
func (s Step) String() string {
	name := string(s.Kind)
	if s.Kind.Marked() {
		name += " " + strconv.Quote(s.Exam.Name)
	}
	if s.Place != "" {
		name += " on " + s.Place
	}
	return name
}

// A Correction replaces a lesson that was taught, and is verified.
type Correction struct {
	// Lesson is the id of the lesson to supersede.
	Lesson string `json:"lesson"`
	// Value is the new value of the lesson's claim. Summary is a whole new text.
	// One of them is set.
	Value   string `json:"value,omitempty"`
	Summary string `json:"summary,omitempty"`
}

// Trains reports whether a step changes the weights of an arm that has an adapter.
func (s Step) Trains() bool { return s.Kind == Train || s.Kind == Sleep || s.Kind == Live }

// RecipeOf returns the recipe by which the arm takes a step that trains.
func (a Arm) RecipeOf(step Step) training.Recipe {
	if step.Kind == Sleep {
		return a.Sleep
	}
	return a.Recipe
}

// Examining returns the arm with an exam on each part of a curriculum at the end
// of every phase, and in a [Baseline] phase before them.
func (a Arm) Examining(name string, parts []string) Arm {
	exams := make([]Step, len(parts))
	for i, part := range parts {
		ref := curriculum.Ref{Name: name, Part: part}
		exam := Exam{Name: ref.String(), Curriculum: ref, Wording: fact.HeldOut, Answer: a.Answer, Recall: a.Recall, Tools: a.Tools}
		exams[i] = Step{Kind: Examine, Exam: exam}
	}
	phases := []Phase{{Name: Baseline, Steps: exams}}
	for _, phase := range a.Phases {
		phases = append(phases, Phase{Name: phase.Name, Steps: slices.Concat(phase.Steps, exams)})
	}
	a.Phases = phases
	return a
}

// Skips returns why the arm leaves a step out, or "" if it takes it.
func (a Arm) Skips(step Step) string {
	switch {
	case step.Skip:
		return "the arm overrides it"
	case step.Kind == Train && a.LoRA == nil:
		return "the arm has no lora block"
	case step.Kind == Sleep && a.LoRA == nil && !a.Consolidate:
		return "the arm has no lora block, and does not consolidate"
	case step.Kind == Study && a.Web == nil:
		return "the arm has no web to search"
	case step.Kind == Consolidate && !a.Consolidate:
		return "the arm does not consolidate"
	}
	return ""
}

// NeedsModel reports whether any of the arm's steps runs a language model.
func (a Arm) NeedsModel() bool {
	for _, step := range a.Steps() {
		switch {
		case step.Trains() && a.LoRA != nil,
			step.Kind == Live && a.Life.Regime == life.Staged && a.Answer != episode.Safe,
			(step.Kind == Practice || step.Kind == Converse || step.Kind == Study) && a.Answer != episode.Safe,
			step.Kind == Examine && (step.Exam.Scores() || step.Exam.Answer != episode.Safe):
			return true
		}
	}
	return false
}

// Steps yields the steps that the arm takes, each with its phase's name.
func (a Arm) Steps() iter.Seq2[string, Step] {
	return func(yield func(string, Step) bool) {
		for _, phase := range a.Phases {
			for _, step := range phase.Steps {
				if a.Skips(step) == "" && !yield(phase.Name, step) {
					return
				}
			}
		}
	}
}
