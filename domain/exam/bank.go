package exam

import (
	"fmt"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/score"
)

// An Exercise is an item that a world has on one of its lessons.
type Exercise struct {
	Item
	// Task is nil for one that is made from Fact.
	Task *curriculum.Task
	Fact fact.Fact
}

// A Bank makes a world's exercises.
type Bank struct {
	// values has those of each relation, and answers all that finally hold for each question.
	values, answers map[string][]string
	drilled         map[*curriculum.Unit][]fact.Fact
}

// NewBank returns a world's.
func NewBank(world curriculum.World) Bank {
	b := Bank{map[string][]string{}, map[string][]string{}, map[*curriculum.Unit][]fact.Fact{}}
	for _, u := range world.Units {
		b.drilled[u] = u.Drilled()
		for _, f := range b.drilled[u] {
			if relation := words.Key(f.Relation); f.Structured() && !slices.Contains(b.values[relation], f.Value) {
				b.values[relation] = append(b.values[relation], f.Value)
			}
			if _, answer := f.Ask(fact.Trained); u.RevisedBy == nil && answer != "" {
				b.answers[asking(f)] = append(b.answers[asking(f)], answer)
			}
		}
	}
	return b
}

// Rivals returns the values that a claim's relation has elsewhere in the world, and that its unit never has.
func (b Bank) Rivals(u *curriculum.Unit) []string {
	var own []string
	for u.Revises != nil {
		u = u.Revises
	}
	relation := words.Key(u.Relation)
	for ; u != nil; u = u.RevisedBy {
		own = append(own, u.Value)
	}
	return without(b.values[relation], own)
}

// Exercises returns a unit's for a use. Its facts are put in the trained templates for practice,
// the development ones for a test, and the held-out ones for [curriculum.Wording].
func (b Bank) Exercises(u *curriculum.Unit, use curriculum.Use) (exercises []Exercise) {
	add := func(e Exercise) {
		e.ID, e.About = fmt.Sprintf("%s/%s/%d", u.ID, use, len(exercises)+1), u.ID
		exercises = append(exercises, e)
	}
	wording, asked := map[curriculum.Use]fact.Wording{curriculum.Practice: fact.Trained, curriculum.Test: fact.Development, curriculum.Wording: fact.HeldOut}[use]
	for _, f := range b.drilled[u] {
		questions, _ := f.Ask(wording)
		for i := 0; asked && i < len(questions); i++ {
			add(b.asking(u, f, questions[i]))
		}
	}
	for i, task := range u.Tasks {
		if task.Use == use {
			add(Exercise{Task: &u.Tasks[i], Item: Item{exact: true, Key: score.Key{Question: task.Question, Answers: task.Answers}}})
		}
	}
	return exercises
}

// Informal returns a unit's facts in loose words.
func (b Bank) Informal(u *curriculum.Unit) (exercises []Exercise) {
	for _, f := range b.drilled[u] {
		for _, drill := range f.Drills(fact.Paraphrases) {
			exercises = append(exercises, b.asking(u, f, drill.Question))
		}
	}
	return exercises
}

func (b Bank) asking(u *curriculum.Unit, f fact.Fact, question string) Exercise {
	_, answer := f.Ask(fact.Trained)
	now := truth{Fact: f}
	for old := u.Revises; old != nil; old = old.Revises {
		now.outdated = append(now.outdated, b.drilled[old]...)
	}
	key := score.Key{Question: question, Answers: []string{answer}, Lesson: u.ID, Outdated: now.outdatedAnswers(), Rivals: b.values[words.Key(f.Relation)]}
	if u.RevisedBy == nil {
		key.Answers = append(key.Answers, without(b.answers[asking(f)], key.Answers)...)
	}
	return Exercise{Fact: f, Item: Item{Key: key}}
}
