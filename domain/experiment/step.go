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

// An Exam measures a learner and leaves no trace in it. One of Curriculum, File,
// Text, HellaSwag and Feedback is set.
type Exam struct {
	Name string `json:"name"`
	// Curriculum is asked about in the templates of Wording.
	Curriculum curriculum.Ref `json:"curriculum,omitzero"`
	// Tasks, if set, has the curriculum asked about as a world, in at most Limit questions, unless that is zero.
	Tasks TaskSet `json:"tasks,omitempty"`
	Limit int     `json:"limit,omitempty"`
	// Reverse asks for each subject by its value.
	Reverse bool `json:"reverse,omitempty"`
	// Columns, if set, has each lesson's own columns give the question, in place of templates.
	Columns Columns `json:"columns,omitzero"`
	// Unknown adds so many questions like the curriculum's, of UnknownKind, that have no
	// answer. With OnlyUnknown, it asks no others.
	UnknownKind Stranger `json:"unknown_kind,omitempty"`
	Unknown     int      `json:"unknown,omitempty"`
	OnlyUnknown bool     `json:"only_unknown,omitempty"`
	// File names a paper of questions.
	File string `json:"file,omitempty"`
	// About narrows the paper to the questions on a curriculum's lessons, and Unknown of those that have no answer.
	About curriculum.Ref `json:"about,omitzero"`
	// DropTrained leaves out a question that stands in taught or trained text, which is otherwise a leak.
	DropTrained bool `json:"drop_trained,omitempty"`
	// Wording is [fact.Trained] for an exam whose questions may have been taught
	// or trained on. Otherwise that is a leak.
	Wording fact.Wording `json:"wording,omitempty"`
	// Text names a paper of general text, of which the first Tokens are scored.
	Text   string `json:"text,omitempty"`
	Tokens int    `json:"tokens,omitempty"`
	// HellaSwag names a paper of scenes, of which the first Limit are put, unless that is zero.
	HellaSwag  string                `json:"hellaswag,omitempty"`
	Convention curriculum.Convention `json:"convention,omitempty"`
	// Script names the paper of a converse step, which is marked as an exam is, though it leaves its traces.
	Script string `json:"script,omitempty"`
	// Inquiry is that of a study step, of which the same holds.
	Inquiry *Inquiry `json:"inquiry,omitempty"`
	// Feedback asks about the replay buffer, with so many Variants of each result.
	Feedback bool `json:"feedback,omitempty"`
	Variants int  `json:"variants,omitempty"`
	// Answer, Recall and Tools are the arm's, unless the exam sets its own.
	Answer episode.Mode `json:"answer,omitempty"`
	Recall bool         `json:"recall,omitempty"`
	Tools  bool         `json:"tools,omitempty"`
}

// Scores reports whether the model is given texts to score, and answers nothing.
func (e Exam) Scores() bool { return e.Text != "" || e.HellaSwag != "" }

// Columns name those of a lesson that make a question. One of Question and Opening is set.
type Columns struct {
	Question string `json:"question,omitempty"`
	// Opening is a text to continue, which must go on with the answer.
	Opening string `json:"opening,omitempty"`
	Answer  string `json:"answer,omitempty"`
	// Rival is a wrong answer, for [Preference].
	Rival string `json:"rival,omitempty"`
}

// A Stranger is a kind of question that has no answer.
type Stranger string

// The kinds of stranger.
const (
	// UnknownSubject asks about an invented name. It is the default.
	UnknownSubject Stranger = "subject"
	// NearMiss asks about a taught name with one letter changed.
	NearMiss Stranger = "near_miss"
	// OtherRelation asks about a taught subject what was taught only of others.
	OtherRelation Stranger = "relation"
	// NewRelation asks about a taught subject what was taught of none.
	NewRelation Stranger = "new_relation"
)

// Strangers returns the kinds of stranger, the default first.
func Strangers() []Stranger { return []Stranger{UnknownSubject, NearMiss, OtherRelation, NewRelation} }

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
