package render

import (
	"fmt"
	"slices"

	"sbox/domain/experiment"
	"sbox/domain/life"
)

// foldSize is how many answers a browser is asked to lay out at once.
const foldSize = 250

// An armAnswers has all that one arm said.
type armAnswers struct {
	Arm, Anchor string
	Tally       tally
	Exams       []*examAnswers
}

// An examAnswers has what one arm said in one exam, over all seeds.
type examAnswers struct {
	Exam, Anchor string
	Tally        tally
	answers      []answer
}

type answer struct {
	*experiment.Graded
	Seed life.Seed
	// Counts is false if the trial did not finish.
	Counts bool
}

// Mark is the answer's grade in a word.
func (a answer) Mark() string {
	switch {
	case a.Unscored:
		return "unscored"
	case a.Correct:
		return "right"
	}
	return "wrong"
}

// A tally counts answers as results do, and the rest apart.
type tally struct{ right, scored, others int }

func (t *tally) add(a answer) {
	if !a.Counts || a.Unscored {
		t.others++
		return
	}
	if t.scored++; a.Correct {
		t.right++
	}
}

func (t tally) String() string {
	return joined(", ", when(t.scored > 0, count(t.right)+" of "+count(t.scored)+" right"), when(t.others > 0, count(t.others)+" not counted"))
}

type fold struct {
	// Label is empty if the exam's answers all fit in one fold.
	Label   string
	Answers []answer
}

// Folds cuts the answers into runs of [foldSize].
func (e *examAnswers) Folds() []fold {
	var folds []fold
	for chunk := range slices.Chunk(e.answers, foldSize) {
		first := len(folds)*foldSize + 1
		label := fmt.Sprintf("Answers %s to %s", count(first), count(first+len(chunk)-1))
		folds = append(folds, fold{when(len(e.answers) > foldSize, label), chunk})
	}
	return folds
}

// answers groups every answer, and gives each group's anchor by its key without a
// metric. Anchors are numbers, since names may hold anything.
func (s *study) answers() ([]armAnswers, map[experiment.Key]string) {
	var arms []armAnswers
	anchors := map[experiment.Key]string{}
	for n, name := range s.arms.all {
		arm := armAnswers{Arm: name, Anchor: fmt.Sprint("answers-", n)}
		exams := map[exam]*examAnswers{}
		for _, trial := range s.Trials {
			if trial.Arm != name {
				continue
			}
			for _, sitting := range trial.Sittings {
				e := exam{sitting.Phase, sitting.Exam}
				if exams[e] == nil && len(sitting.Answers) > 0 {
					exams[e] = &examAnswers{Exam: e.String(), Anchor: fmt.Sprint(arm.Anchor, "-", len(arm.Exams))}
					arm.Exams = append(arm.Exams, exams[e])
					anchors[e.key(name, "")] = exams[e].Anchor
				}
				for i := range sitting.Answers {
					a := answer{&sitting.Answers[i], trial.Seed, trial.Status == experiment.Finished}
					exams[e].answers = append(exams[e].answers, a)
					exams[e].Tally.add(a)
					arm.Tally.add(a)
				}
			}
		}
		if len(arm.Exams) == 0 {
			continue
		}
		arms = append(arms, arm)
		for _, m := range s.Report.Matrices {
			anchors[exam{experiment.Overall, m.Curriculum}.key(name, "")] = arm.Anchor
		}
	}
	return arms, anchors
}
