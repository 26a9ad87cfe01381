package life

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A Biography is how far a life has come. It names lessons and fields, and holds no lesson's words.
type Biography struct {
	Seed Seed      `json:"seed"`
	Born time.Time `json:"born"`
	// Age counts the days that have passed.
	Age   int   `json:"age"`
	Stage Stage `json:"stage"`
	// Complete is true once the last stage has ended.
	Complete bool `json:"complete,omitempty"`
	// Offered counts the world's lessons in each stage, as they last were.
	Offered map[Stage]int `json:"offered"`
	// Lessons has those that were given, by id. Barred has digests of the ids of those that
	// were purged, which the life never gives again.
	Lessons map[string]*Progress `json:"lessons"`
	Barred  []string             `json:"barred,omitempty"`
	Ties    map[Role]*Tie        `json:"ties"`
	// Preferences are by field, each from 0 to 1.
	Preferences    map[string]float64 `json:"preferences"`
	Specialization string             `json:"specialization,omitempty"`
	Goals          []Goal             `json:"goals,omitempty"`
	// Wages are effort that was earned for the next day.
	Wages int `json:"wages,omitempty"`
	// Night has the turns that each lesson is owed in the weights.
	Night map[string]int `json:"night,omitempty"`
	// Current is the account of the stage under way, and Summaries are those of the earlier ones.
	Current   Summary   `json:"current"`
	Summaries []Summary `json:"summaries,omitempty"`
}

// NewBiography returns that of a life that begins.
func NewBiography(seed Seed, born time.Time) *Biography {
	b := &Biography{Seed: seed, Born: born, Offered: map[Stage]int{}, Lessons: map[string]*Progress{}, Ties: map[Role]*Tie{}, Preferences: map[string]float64{}}
	for _, role := range Roles() {
		b.Ties[role] = &Tie{Bond: 0.5}
	}
	b.Enter(Infancy)
	return b
}

// Enter begins a stage today.
func (b *Biography) Enter(stage Stage) {
	b.Stage, b.Current = stage, Summary{Stage: stage, From: b.Age, Activities: map[Activity]int{}, Mistakes: map[Diagnosis]int{}}
}

// Today returns the logical time.
func (b *Biography) Today() time.Time { return b.Born.AddDate(0, 0, b.Age) }

// Progress is how one lesson stands.
type Progress struct {
	Stage Stage `json:"stage"`
	// Given and Checked are the days on which it was taught, and last tested or reviewed.
	Given   int `json:"given"`
	Checked int `json:"checked"`
	// Passed is true once its test was, and Lapsed while its last review was failed.
	Passed bool `json:"passed,omitempty"`
	Lapsed bool `json:"lapsed,omitempty"`
	// Failures counts the checks that were failed since one was passed. SetAside is true if they are too many.
	Failures int  `json:"failures,omitempty"`
	SetAside bool `json:"set_aside,omitempty"`
	// Closed is true if the lesson was revised or retired, or has nothing to ask.
	Closed bool `json:"closed,omitempty"`
	// Level is the greatest difficulty that it is practised at.
	Level int `json:"level"`
	Asked int `json:"asked"`
	Right int `json:"right"`
	// Missed has the numbers of the exercises whose last answer was wrong.
	Missed []int `json:"missed,omitempty"`
	// Words are what roles have said of it, until that is checked.
	Words []Word `json:"words,omitempty"`
	Card  Card   `json:"card"`
}

// Tested reports whether the life has given a lesson, and whether its test was passed. A role's statement of a lesson stands as that does.
func (b *Biography) Tested(lesson string) (given, passed bool) {
	for _, role := range Roles() {
		lesson = strings.TrimSuffix(lesson, role.Telling(""))
	}
	p := b.Lessons[lesson]
	return p != nil, p != nil && p.Passed
}

// Mastered reports whether the lesson's test was passed, and it has not been lost since.
func (p *Progress) Mastered() bool { return p != nil && p.Passed && !p.Lapsed }

// A Word is a role's statement of a lesson.
type Word struct {
	Role  Role `json:"role"`
	False bool `json:"false,omitempty"`
}

// A Tie is a relationship with a role.
type Tie struct {
	// Bond is from 0 to 1. Ended is true once it has fallen too low, which is for good.
	Bond  float64 `json:"bond"`
	Ended bool    `json:"ended,omitempty"`
	// Kept and Broken count the role's statements and promises that turned out good and bad.
	Kept   int `json:"kept"`
	Broken int `json:"broken"`
	// Hearsay has what it has said of lessons that are yet to be given: true for a falsehood.
	Hearsay map[string]bool `json:"hearsay,omitempty"`
}

// Trust is the chance that the role's next word is good. It starts as if three had been, and one not.
func (t Tie) Trust() float64 { return float64(t.Kept+3) / float64(t.Kept+t.Broken+4) }

// A Goal is to master a field, or else some lessons.
type Goal struct {
	Field   string   `json:"field,omitempty"`
	Lessons []string `json:"lessons,omitempty"`
	Set     int      `json:"set"`
	Reached bool     `json:"reached,omitempty"`
}

// An Activity is a kind of event in a life.
type Activity string

// The activities.
const (
	Instruction  Activity = "lesson"
	Reading      Activity = "reading"
	Research     Activity = "research"
	Test         Activity = "test"
	Review       Activity = "review"
	TransferTask Activity = "transfer"
	Correction   Activity = "correction"
	Conversation Activity = "conversation"
	Project      Activity = "project"
	Career       Activity = "career"
	Planning     Activity = "goal"
	Parting      Activity = "parting"
)

// A Diagnosis says why an answer was wrong.
type Diagnosis string

// The diagnoses. Unlearned is what is left when no other fits.
const (
	Stale               Diagnosis = "stale"
	Confused            Diagnosis = "confused"
	MissingPrerequisite Diagnosis = "missing_prerequisite"
	Forgot              Diagnosis = "forgot"
	Unlearned           Diagnosis = "unlearned"
)

// A Summary is the account of a stage, from one day to another.
type Summary struct {
	Stage Stage `json:"stage"`
	From  int   `json:"from"`
	To    int   `json:"to"`
	// Standing is that of the stage's lessons at its end or, for reflection, of all.
	Standing
	Activities map[Activity]int  `json:"activities"`
	Questions  int               `json:"questions"`
	Right      int               `json:"right"`
	Mistakes   map[Diagnosis]int `json:"mistakes"`
}

// A Standing counts lessons. Those that are closed are in no count.
type Standing struct {
	Lessons  int `json:"lessons"`
	Taught   int `json:"taught"`
	Mastered int `json:"mastered"`
	SetAside int `json:"set_aside"`
	// Due counts those whose test or review is due.
	Due int `json:"due"`
}

// Standing returns that of a stage's lessons or, for reflection, of all.
func (b *Biography) Standing(stage Stage) (s Standing) {
	for offered, n := range b.Offered {
		if offered == stage || stage == Reflection {
			s.Lessons += n
		}
	}
	for _, p := range b.Lessons {
		switch {
		case p.Stage != stage && stage != Reflection:
		case p.Closed:
			s.Lessons--
		default:
			s.Taught++
			s.Mastered += count(p.Mastered())
			s.SetAside += count(p.SetAside)
			s.Due += count(!p.SetAside && !p.Card.Due.After(b.Today()))
		}
	}
	return s
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func bar(lesson string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(lesson))) }

// Bars reports whether a lesson was purged.
func (b *Biography) Bars(lesson string) bool {
	return len(b.Barred) > 0 && slices.Contains(b.Barred, bar(lesson))
}

// Purge takes out some lessons, which it bars, and any field that holds something to be erased.
func (b *Biography) Purge(lessons []string, erased func(field string) bool) {
	for _, id := range lessons {
		// A lesson goes with a role's statement of it, if that is all that the learner has.
		for _, role := range Roles() {
			if told, ok := strings.CutSuffix(id, role.Telling("")); ok && (b.Lessons[told] == nil || role != Friend && slices.Contains(b.Lessons[told].Words, Word{role, true})) {
				lessons = append(lessons, told)
			}
		}
	}
	for _, id := range lessons {
		if p := b.Lessons[id]; p != nil {
			b.Offered[p.Stage]--
		}
		b.Barred = append(b.Barred, bar(id))
		delete(b.Lessons, id)
		delete(b.Night, id)
		for _, tie := range b.Ties {
			delete(tie.Hearsay, id)
		}
	}
	maps.DeleteFunc(b.Preferences, func(field string, _ float64) bool { return erased(field) })
	b.Goals = slices.DeleteFunc(b.Goals, func(g Goal) bool { return erased(g.Field) })
	for i, g := range b.Goals {
		b.Goals[i].Lessons = slices.DeleteFunc(g.Lessons, b.Bars)
	}
	if erased(b.Specialization) {
		b.Specialization = ""
	}
}
