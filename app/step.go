package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/memory"
	"sbox/domain/training"
)

// samples is how many rows or questions a step shows of itself.
const samples = 3

const errBudgetSpent errSkipped = "the budget is spent"

func (t *trial) teach(ctx context.Context, step experiment.Step) (experiment.StepPlan, error) {
	lessons, verified, err := t.teacher.Give(step)
	if err != nil {
		return experiment.StepPlan{}, err
	}
	learned, err := t.learner.Memory.Teach(ctx, lessons, verified)
	standing := "verified"
	if !verified {
		standing = "unverified"
	}
	return summary("%d %s lessons: %d facts, with %d merged and %d superseded",
		len(lessons), standing, learned.Facts, learned.Merged, learned.Superseded), err
}

func (t *trial) verify(ctx context.Context, step experiment.Step) (experiment.StepPlan, error) {
	lessons, err := t.teacher.Vouch(step)
	if err != nil {
		return experiment.StepPlan{}, err
	}
	learned, err := t.learner.Memory.Verify(ctx, lessons)
	return summary("%d facts of %d lessons", learned.Verified, len(lessons)), err
}

func (t *trial) practise(ctx context.Context, phase string, step experiment.Step) (experiment.StepPlan, error) {
	turns, err := t.teacher.Practice(step.Curriculum, t.Seed.Stream("practice", phase, step.Curriculum.String()))
	if err != nil {
		return experiment.StepPlan{}, err
	}
	affordable := len(turns)
	if t.arm.Answer != episode.Safe {
		if affordable = t.arm.Budget.Affords(t.Ledger.Learning().Spend, t.question(), len(turns)); affordable == 0 && len(turns) > 0 {
			return experiment.StepPlan{}, errBudgetSpent
		}
	}
	if affordable < len(turns) {
		reason := fmt.Sprintf("%s after %d of %d questions", errBudgetSpent, affordable, len(turns))
		t.Skipped = append(t.Skipped, experiment.Skipped{Phase: phase, Step: step.Kind, Reason: reason})
	}
	_, err = t.learner.Converse(ctx, turns[:affordable])
	return summary("%d questions, with feedback", affordable), err
}

// question returns the most that one can cost.
func (t *trial) question() experiment.Spend {
	frame := t.arm.Prompt
	return forward(t.engine.Info(), training.Size{Tokens: frame.Budget + frame.MaxTokens, Targets: frame.MaxTokens})
}

func (t *trial) restart(ctx context.Context) (experiment.StepPlan, error) {
	if err := t.close(); err != nil {
		return experiment.StepPlan{}, err
	}
	if err := t.wake(ctx); err != nil {
		return experiment.StepPlan{}, err
	}
	return summary("the box is closed and opened again"), memory.Record(ctx, t.learner.Memory, event.Restarted, struct{}{})
}

// examinee returns the learner as an exam has it answer.
func (t *trial) examinee(e experiment.Exam) cognition.Learner {
	learner := t.learner
	learner.Answer, learner.Recall, learner.Tools = e.Answer, e.Recall, e.Tools
	return learner
}

func (t *trial) paper(ctx context.Context, e experiment.Exam) (exam.Paper, error) {
	if e.Feedback {
		return exam.Strict(ctx, t.examinee(e), e.Variants, t.target, t.Seed)
	}
	return t.teacher.Set(e, t.spec.Papers)
}

func (t *trial) examine(ctx context.Context, phase string, e experiment.Exam) (experiment.StepPlan, error) {
	learner := t.examinee(e)
	if e.Text != "" {
		sitting, err := exam.Read(ctx, learner, phase, e, t.spec.Papers[e.Text].Text)
		t.Sittings = append(t.Sittings, sitting)
		return summary("%s: %d passages of %s", e.Name, len(sitting.Passages), e.Text), err
	} else if e.HellaSwag != "" {
		sitting, err := exam.Choose(ctx, learner, phase, e, t.spec.Papers, t.corpus)
		t.Sittings = append(t.Sittings, sitting)
		return summary("%s: %d scenes of %s", e.Name, len(sitting.Picks), e.HellaSwag), err
	}
	paper, err := t.paper(ctx, e)
	if err != nil {
		return experiment.StepPlan{}, err
	}
	if e.DropTrained {
		paper = t.corpus.Unseen(paper)
	}
	sitting, err := exam.Sit(ctx, learner, phase, e.Name, paper, t.corpus)
	if err == nil && e.Feedback {
		err = t.probe(ctx, e, paper, &sitting)
	}
	if err != nil {
		return experiment.StepPlan{}, err
	}
	t.Sittings = append(t.Sittings, sitting)
	done := summary("%s: %d questions", e.Name, len(paper.Items))
	for i := range min(samples, len(paper.Items)) {
		item := paper.Items[i*(len(paper.Items)-1)/max(1, min(samples, len(paper.Items))-1)]
		wanted := strings.Join(item.Answers, " | ")
		if item.Unanswerable() {
			wanted = episode.Refusal
		} else if wanted == "" {
			wanted = "(cites " + item.Lesson + ")"
		}
		done.Samples = append(done.Samples, experiment.Sample{Prompt: item.Question, Answer: wanted})
	}
	return done, nil
}

// coach returns one for a step that trains, whose declared steps it takes from those that are left.
func (t *trial) coach(phase string, step experiment.Step) coach {
	recipe, spent, budget := t.arm.RecipeOf(step), t.Ledger.Learning().Spend, t.arm.Budget
	if t.arm.Lives() { // Its live steps alone are matched.
		budget.Match = ""
	}
	t.declaredLeft -= step.Regimen.Steps
	return coach{
		engine: t.engine, base: t.base.Model, memory: t.learner.Memory, blobs: t.box.Adapters(), frame: t.arm.Prompt, seed: t.Seed, phase: phase,
		lora: *t.arm.LoRA, recipe: recipe, regimen: step.Regimen, drill: step.Drill, text: t.spec.Papers[recipe.Anchor.Text].Text,
		allow: func(declared int, more experiment.Spend) experiment.Allowance {
			return budget.Allow(spent.Plus(more), t.matched, declared, declared+t.declaredLeft)
		},
	}
}

func (t *trial) train(ctx context.Context, phase string, step experiment.Step) (experiment.StepPlan, error) {
	c := t.coach(phase, step)
	if step.Drill != nil {
		t.target = step.Drill.Target
	}
	made, err := c.train(ctx)
	if err == nil {
		err = c.keep(ctx, &made)
	}
	if err != nil {
		return experiment.StepPlan{}, err
	}
	return t.trained(made), t.reload(ctx)
}

func (t *trial) sleep(ctx context.Context, phase string, step experiment.Step) (experiment.StepPlan, error) {
	if t.arm.Consolidate {
		if done, err := t.consolidate(ctx); err != nil || t.arm.LoRA == nil {
			return done, err
		}
	}
	made, err := t.coach(phase, step).sleep(ctx, t.learner.Threshold, step.Tolerance)
	if errors.Is(err, consolidate.ErrNothingToLearn) {
		return summary("there is nothing new to train on"), nil
	} else if err != nil {
		return experiment.StepPlan{}, err
	}
	return t.trained(made), t.reload(ctx)
}

func (t *trial) consolidate(ctx context.Context) (experiment.StepPlan, error) {
	done, err := consolidate.Distil(ctx, t.learner.Memory)
	return summary("%d episodes into %d facts, with %d merged and %d superseded", done.Episodes, done.Facts, done.Merged, done.Superseded), err
}

// trained records a training, and shows a few rows of facts and one of each other kind.
func (t *trial) trained(made candidate) experiment.StepPlan {
	record := made.record
	record.Capped = record.Capped && t.arm.Budget.Match == ""
	t.Trainings = append(t.Trainings, record)
	var rows []string
	if record.NewRows+record.OldRows > 0 {
		rows = []string{fmt.Sprintf("%d rows of %d new facts and %d rows of %d old", record.NewRows, record.NewFacts, record.OldRows, record.OldFacts)}
	}
	for _, kind := range slices.Sorted(maps.Keys(record.OtherRows)) {
		rows = append(rows, fmt.Sprintf("%d %s", record.OtherRows[kind], kind))
	}
	done := summary("%d steps: %s", record.Steps, strings.Join(rows, ", "))
	shown := map[training.Kind]int{}
	for _, row := range made.steps[len(made.steps)-1].Rows { // The last step has every kind.
		if shown[row.Kind]++; !row.Anchor && (shown[row.Kind] == 1 || row.Kind == "" && shown[row.Kind] <= samples) {
			done.Samples = append(done.Samples, experiment.Sample{Prompt: row.Prompt, Answer: row.Answer})
		}
	}
	return done
}
