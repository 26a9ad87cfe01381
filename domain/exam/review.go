package exam

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
)

// mostLeaks bounds how many leaked questions are named for one exam.
const mostLeaks = 10

// Review goes through an arm's life on paper, and returns all that it is taught or
// trained on. It fails if a step could not be taken, if an exam has no question,
// or if a question stands in that text and its exam does not declare so.
func Review(spec experiment.Spec, arm experiment.Arm, library *curriculum.Library) (*Corpus, error) {
	var drilled []fact.Form
	drills := false
	for _, step := range arm.Steps() {
		if step.Drill != nil {
			drills = true
		} else if forms := arm.RecipeOf(step).Forms; step.Trains() && len(forms) > 0 {
			drilled = append(drilled, forms...)
		} else if step.Trains() || step.Kind == experiment.Practice {
			drilled = append(drilled, fact.Questions)
		}
	}
	drilled = slices.Compact(slices.Sorted(slices.Values(drilled)))
	corpus := &Corpus{}
	corpus.Add(arm.Prompt.Preamble, "the prompt's preamble")
	corpus.Add(arm.Prompt.Primer, "the prompt's primer")
	teacher := NewTeacher(library)
	var heldOut []experiment.Step
	var papers []Paper
	for _, step := range arm.Steps() {
		var err error
		switch step.Kind {
		case experiment.Teach, experiment.Correct:
			var lessons []curriculum.Lesson
			lessons, _, err = teacher.Give(step)
			for _, lesson := range lessons {
				corpus.addLesson(lesson, drilled)
			}
		case experiment.Live:
			var world curriculum.World
			if world, err = teacher.World(step.Curriculum); err == nil {
				corpus.addWorld(world, drilled)
				_, _, err = teacher.Give(step)
			}
		case experiment.Verify:
			_, err = teacher.Vouch(step)
		case experiment.Practice:
			_, err = teacher.Practice(step.Curriculum, life.Seed(0).Stream())
		case experiment.Feedback:
			for _, q := range spec.Papers[step.File].Questions {
				if drills {
					corpus.Add(q.Text, fmt.Sprintf("question %s of %s, which gets feedback", q.ID, step.File))
				}
			}
		case experiment.Converse:
			for _, line := range spec.Papers[step.Exam.Script].Lines {
				corpus.Add(strings.Join(append([]string{line.Say, line.Correction}, line.Or...), "\n"), fmt.Sprintf("line %s of %s", line.ID, step.Exam.Script))
			}
		case experiment.Examine:
			if step.Exam.Text != "" || step.Exam.Feedback {
				continue
			}
			var paper Paper
			if step.Exam.HellaSwag != "" {
				_, paper = scenesOf(step.Exam, spec.Papers)
			} else {
				paper, err = teacher.Set(step.Exam, spec.Papers)
			}
			if step.Exam.Wording != fact.Trained {
				heldOut, papers = append(heldOut, step), append(papers, paper)
			}
		default:
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step, err)
		}
	}
	var leaks []error
	for i, paper := range papers {
		if step := heldOut[i]; !step.Exam.DropTrained {
			leaks = append(leaks, corpus.leaks(step, paper))
		} else if len(corpus.Unseen(paper).Items) == 0 {
			leaks = append(leaks, fmt.Errorf("%s: every question is taught or trained on, so drop_trained leaves none", step))
		}
	}
	return corpus, errors.Join(leaks...)
}

// Unseen returns a paper without the questions that the corpus holds.
func (c *Corpus) Unseen(paper Paper) Paper {
	paper.Items = slices.DeleteFunc(slices.Clone(paper.Items), func(item Item) bool {
		_, found := c.find(item.Question)
		return found
	})
	return paper
}

func (c *Corpus) leaks(step experiment.Step, paper Paper) error {
	var named string
	count := 0
	for _, item := range paper.Items {
		if origin, found := c.find(item.Question); found {
			if count++; count <= mostLeaks {
				named += fmt.Sprintf("\n  question %s, %q, is in %s", item.ID, item.Question, origin)
			}
		}
	}
	if count == 0 {
		return nil
	}
	if count > mostLeaks {
		named += fmt.Sprintf("\n  and %d more", count-mostLeaks)
	}
	remedy := `Reword these questions, leave them out with drop_trained = true, or set wording = "trained" if the exam is meant to test trained wording`
	if step.Exam.HellaSwag != "" {
		remedy = "Teach another split, or leave these scenes out with drop_trained = true"
	}
	return fmt.Errorf("%s: leakage: the learner would be taught or trained on what it is asked:%s\n%s", step, named, remedy)
}
