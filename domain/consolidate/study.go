package consolidate

import (
	"context"
	"errors"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/training"
)

// An Assignment is a lesson of a life, to train on.
type Assignment struct {
	// Lesson has the tasks to train on, and Facts the ids of the facts.
	Lesson curriculum.Lesson
	Facts  []string
	// Turns is 0 for a lesson that is only replayed.
	Turns int
}

// FullTurns give each fact of a lesson a regimen's exposures.
const FullTurns = 3

// PrepareStudy returns the syllabus of some assignments. Only what rests on a verified, active
// fact has rows. It fails with [ErrNothingToLearn].
func PrepareStudy(ctx context.Context, m *memory.Memory, frame prompt.Frame, recipe training.Recipe, assignments []Assignment) (Syllabus, error) {
	s, err := Prepare(ctx, m, frame, recipe)
	if err != nil && !errors.Is(err, ErrNothingToLearn) {
		return s, err
	}
	byFact := map[string][]training.Row{}
	for _, rows := range slices.Concat(s.Fresh, s.Old) {
		if rows[0].Kind == "" {
			byFact[rows[0].Fact] = rows
		}
	}
	s.Fresh, s.Old, s.studied = nil, nil, true
	err = m.View(ctx, func(v memory.View) error {
		for _, a := range assignments {
			held, fault, err := v.Holds(a.Lesson.ID, fact.Moment{Today: m.Now()})
			if err != nil {
				return err
			}
			var shares [][]training.Row
			if fault == "" {
				shares = taskRows(a.Lesson, held, frame)
			}
			for _, id := range a.Facts {
				if rows := byFact[id]; rows != nil {
					shares = append(shares, rows)
				}
			}
			if s.Fresh = append(s.Fresh, slices.Repeat(shares, a.Turns)...); a.Turns == 0 {
				s.Old = append(s.Old, slices.Repeat(shares, FullTurns)...)
			}
		}
		return nil
	})
	if err == nil && len(s.Fresh) == 0 {
		err = ErrNothingToLearn
	}
	return s, err
}

// taskRows deals a lesson's tasks into shares, each of which weighs as much as a fact. The rows
// name the facts by which the lesson holds, so that a purge of one withdraws the adapter.
func taskRows(lesson curriculum.Lesson, held []fact.Fact, frame prompt.Frame) [][]training.Row {
	const tasksEach, mostShares = 16, 4
	shares := make([][]training.Row, min(mostShares, (len(lesson.Tasks)+tasksEach-1)/tasksEach))
	for i, task := range lesson.Tasks {
		row := training.Row{Kind: training.Task, Fact: held[i%len(held)].ID, Lesson: lesson.ID, Example: frame.Example(task.Question, task.Answers[0])}
		shares[i%len(shares)] = append(shares[i%len(shares)], row)
	}
	return shares
}
