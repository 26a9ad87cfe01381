package curriculum

import (
	"fmt"
	"slices"

	"sbox/domain/fact"
)

// A Task is an exercise that goes with a lesson. It is the world's, and is never stored in a box.
type Task struct {
	Lesson   string `json:"lesson"`
	Use      Use    `json:"use"`
	Question string `json:"question"`
	// Answers are the ways of being right. The first is trained on.
	Answers []string `json:"answers"`
	// Difficulty counts from 1.
	Difficulty int `json:"difficulty"`
	// Needs has the ids of the other lessons that the answer rests on.
	Needs []string `json:"needs,omitempty"`
}

// A Use says what a task is for.
type Use string

// The uses. Only practice is trained on. A life also asks tests and transfers, and the rest are kept for exams.
const (
	Practice Use = "practice"
	Test     Use = "test"
	Transfer Use = "transfer"
	// Wording puts what was practised in other words, and Instruction asks for something to be done that never was.
	Wording     Use = "wording"
	Instruction Use = "instruction"
	// Composition joins taught parts in a new way, and Concept asks about one that has no lesson.
	Composition Use = "composition"
	Concept     Use = "concept"
	Reasoning   Use = "reasoning"
	Planning    Use = "planning"
)

// Uses returns the uses, the default first.
func Uses() []Use {
	return []Use{Practice, Test, Transfer, Wording, Instruction, Composition, Concept, Reasoning, Planning}
}

// HeldOut reports whether no life ever asks a task of this use.
func (u Use) HeldOut() bool { return u != Practice && u != Test && u != Transfer }

// WithTasks returns the lessons, each with those of the tasks that name it. It fails if one names no lesson.
func WithTasks(lessons []Lesson, tasks []Task) ([]Lesson, error) {
	lessons = slices.Clone(lessons)
	at := map[string]int{}
	for i, l := range lessons {
		at[l.ID], lessons[i].Tasks = i, slices.Clip(l.Tasks)
	}
	for _, task := range tasks {
		for _, id := range append([]string{task.Lesson}, task.Needs...) {
			if _, ok := at[id]; !ok {
				return nil, fmt.Errorf("the task %q names the lesson %q, and there is none", task.Question, id)
			}
		}
		l := &lessons[at[task.Lesson]]
		l.Tasks = append(l.Tasks, task)
	}
	return lessons, nil
}

// Drilled returns the facts that a life asks about and trains on. In a lesson that has tasks to
// practise, that is only its own claim, since the rest explains the tasks.
func (l Lesson) Drilled() []fact.Fact {
	explains := slices.ContainsFunc(l.Tasks, func(t Task) bool { return t.Use == Practice })
	return slices.DeleteFunc(l.Facts(), func(f fact.Fact) bool { return explains && (!l.Structured() || f.Claim != l.Claim) })
}
