package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/life"
)

// A Unit is what has been made of one topic.
type Unit struct {
	Topic   Topic      `json:"topic"`
	Stage   life.Stage `json:"stage"`
	Studied time.Time  `json:"studied"`
	// Explanation is made of verified claims, and Examples are the sources' own passages for those.
	Explanation string     `json:"explanation"`
	Examples    []Citation `json:"examples"`
	Exercises   []Exercise `json:"exercises"`
	Findings    []Finding  `json:"findings"`
}

// An Exercise is a question on one verified lesson.
type Exercise struct {
	Lesson   string `json:"lesson"`
	Question string `json:"question"`
	Answer   string `json:"answer"`
	// Feedback is said after a wrong answer.
	Feedback string `json:"feedback"`
	// Said and Correct are of the last try, and Review says when the next is due.
	Said    string    `json:"said"`
	Correct bool      `json:"correct"`
	Review  life.Card `json:"review"`
}

// Reach returns how many claims a stage is taught on one topic, and the most words in each.
func Reach(stage life.Stage) (claims, length int) {
	reach := [][2]int{{3, 8}, {5, 14}, {10, 22}, {20, 32}, {50, longestClaim}}
	at := reach[max(0, min(stage.Rank(), len(reach)-1))]
	return at[0], at[1]
}

// Suits reports whether the finding is short enough for a stage.
func (f Finding) Suits(stage life.Stage) bool {
	_, length := Reach(stage)
	return len(words.Of(f.Claim)) <= length
}

// NewID returns the id of a lesson for the finding as its pages now stand.
func (f Finding) NewID() string {
	all := f.Claim + string(f.Verdict)
	for _, c := range f.Citations {
		all += c.SHA256
	}
	return "web-" + digest(all)[:12]
}

// Taught returns the finding as a lesson, with its first exercise.
func (f Finding) Taught(topic Topic, stage life.Stage, s Settings) curriculum.Lesson {
	first := f.Citations[max(0, slices.IndexFunc(f.Citations, func(c Citation) bool { return s.trusts(c.URL) }))]
	l := curriculum.Lesson{ID: f.Lesson, Summary: f.Claim, SourceURL: first.URL, License: cmp.Or(first.License, "unknown"), Concepts: []string{topic.Name()}, Stage: string(stage)}
	if questions, answer := l.Facts()[0].Ask(fact.Trained); len(questions) > 0 {
		l.Question, l.Answer = questions[0], answer
	}
	return l
}

// Compose gives the unit an explanation, examples and exercises for its verified lessons. An exercise that it had keeps its reviews.
func (u *Unit) Compose(lessons []curriculum.Lesson) {
	const mostExplained, mostExamples = 8, 3
	earlier := u.Exercises
	u.Examples, u.Exercises = []Citation{}, []Exercise{}
	var told []string
	for _, l := range lessons {
		f := u.Findings[slices.IndexFunc(u.Findings, func(f Finding) bool { return f.Lesson == l.ID })]
		if f.Restates != "" {
			continue
		}
		// What the topic is comes first.
		if told = append(told, l.Summary); strings.Contains(l.Summary, " is a") {
			told = append([]string{l.Summary}, told[:len(told)-1]...)
		}
		if len(u.Examples) < mostExamples {
			u.Examples = append(u.Examples, f.example())
		}
		e := Exercise{Lesson: l.ID, Question: l.Question, Answer: l.Answer, Feedback: fmt.Sprintf("The answer is %s. %s (%s)", l.Answer, l.Summary, l.SourceURL)}
		if at := slices.IndexFunc(earlier, func(e Exercise) bool { return e.Lesson == l.ID }); at >= 0 {
			e = earlier[at]
		}
		// A question that two facts answer tests neither.
		if e.Question != "" && !slices.ContainsFunc(lessons, func(other curriculum.Lesson) bool { return other.Question == l.Question && other.Answer != l.Answer }) {
			u.Exercises = append(u.Exercises, e)
		}
	}
	u.Explanation = strings.Join(told[:min(len(told), mostExplained)], " ")
}

// example returns the fullest of the finding's passages.
func (f Finding) example() Citation {
	return slices.MaxFunc(f.Citations, func(a, b Citation) int { return len(a.Passage) - len(b.Passage) })
}

// A Row is a lesson of a unit, as a line of an ordinary curriculum.
type Row struct {
	curriculum.Lesson
	Explanation string `json:"explanation"`
	Example     string `json:"example"`
	Feedback    string `json:"feedback,omitempty"`
	Review      string `json:"review,omitempty"`
	// Sources has every URL that states it.
	Sources string `json:"sources"`
}

// Row returns that of one of the unit's lessons. What that corrected is not in the curriculum.
func (u Unit) Row(f Finding, l curriculum.Lesson) Row {
	l.Supersedes = ""
	row := Row{Lesson: l, Explanation: u.Explanation, Example: f.example().Passage}
	for _, c := range f.Citations {
		row.Sources = strings.TrimSpace(row.Sources + " " + c.URL)
	}
	if at := slices.IndexFunc(u.Exercises, func(e Exercise) bool { return e.Lesson == l.ID }); at >= 0 {
		row.Feedback, row.Review = u.Exercises[at].Feedback, u.Exercises[at].Review.Due.Format(time.DateOnly)
	}
	return row
}

// A Report is what one study did.
type Report struct {
	Topic Topic `json:"topic"`
	// Known is true if the box knew it already, and Answer is then what it said to a question.
	Known  bool   `json:"known"`
	Answer string `json:"answer,omitempty"`
	// Searches counts those made, and Unfunded those that the budget had no room for.
	Searches int `json:"searches"`
	Unfunded int `json:"unfunded,omitempty"`
	// Hits counts the results. Read has the URLs that were retrieved, Changed those that said something else before, and Instructing those that gave orders.
	Hits        int      `json:"hits"`
	Read        []string `json:"read"`
	Changed     []string `json:"changed,omitempty"`
	Instructing []string `json:"instructing,omitempty"`
	Faults      []*Fault `json:"faults"`
	// Failed is true if searches were made, and each ended in a fault with no result.
	Failed bool `json:"failed,omitempty"`
	// Verified counts the claims that are newly so. Withdrawn has those that no longer are, since their sources have changed.
	Verified  int      `json:"verified"`
	Withdrawn []string `json:"withdrawn,omitempty"`
	// Set has the exercises that were, since they were new or due.
	Set []Exercise `json:"set,omitempty"`
	// Unit is nil if no page was on the topic.
	Unit *Unit `json:"unit,omitempty"`
}
