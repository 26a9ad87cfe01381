package experiment

import (
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/life"
	"sbox/domain/training"
)

// A Span bounds a live step. With neither bound, it goes on until only reviews are left.
type Span struct {
	Days    int `json:"days,omitempty"`
	Lessons int `json:"max_lessons,omitempty"`
}

// A TaskSet is what an exam asks of a world: the tasks of a [curriculum.Use], or one of the sets below.
type TaskSet string

// Corrections are the facts that were revised, which no other set has. Dialogues ask about a fact twice.
const (
	Corrections TaskSet = "correction"
	Dialogues   TaskSet = "dialogue"
)

// TaskSets returns them all.
func TaskSets() (sets []TaskSet) {
	for _, use := range curriculum.Uses() {
		sets = append(sets, TaskSet(use))
	}
	return append(sets, Corrections, Dialogues)
}

// Lived is what one live step did.
type Lived struct {
	Phase string `json:"phase"`
	Days  int    `json:"days"`
	// Stage, Complete, Standing and Specialization are as the step left them. Only a staged life has them.
	Stage    life.Stage `json:"stage,omitempty"`
	Complete bool       `json:"complete,omitempty"`
	life.Standing
	Specialization string `json:"specialization,omitempty"`
	// Stalled is true if too little of the stage could be mastered to leave it.
	Stalled   bool           `json:"stalled,omitempty"`
	Questions int            `json:"questions"`
	Ended     []life.Summary `json:"ended,omitempty"`
	// Spend is all that the learner spent, on questions too.
	Spend Spend `json:"spend"`
	// Nights has the steps of each training. They are left out of a [Report]'s trials.
	Nights [][]training.Step `json:"nights,omitempty"`
}

// Lives reports whether the arm takes a live step.
func (a Arm) Lives() bool {
	for _, step := range a.Steps() {
		if step.Kind == Live {
			return true
		}
	}
	return false
}

// Voices returns the models that the arm's roles speak with.
func (a Arm) Voices() (models []string) {
	for _, role := range a.Life.Roles {
		if model := a.Life.Models[role]; model != "" && a.Life.Regime == life.Staged && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	var others []string
	if a.Chat != nil {
		others = []string{a.Chat.Helper, a.Chat.Judge}
	}
	if a.Web != nil {
		others = append(others, a.Web.Teacher)
	}
	for _, model := range others {
		if model != "" && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	return models
}

// Reshuffled returns the nights of the arm's nth live step, given what the arm that it matches did
// in each. They have the same steps and rates, and the rows are dealt at random over all the live
// steps that no other training comes between.
func (a Arm) Reshuffled(matched []Lived, n int, seed life.Seed) (nights [][]training.Step) {
	var runs []int
	run := 0
	for _, step := range a.Steps() {
		if step.Kind == Live {
			runs = append(runs, run)
		} else if step.Trains() {
			run++
		}
	}
	var rows []training.Row
	first := 0
	for i, lived := range matched {
		for _, step := range slices.Concat(lived.Nights...) {
			if runs[i] == runs[n] {
				if rows = append(rows, step.Rows...); i < n {
					first = len(rows)
				}
			}
		}
	}
	seed.Stream("reshuffle").Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for _, night := range matched[n].Nights {
		night = slices.Clone(night)
		for i, step := range night {
			night[i].Rows, first = rows[first:][:len(step.Rows)], first+len(step.Rows)
		}
		nights = append(nights, night)
	}
	return nights
}
