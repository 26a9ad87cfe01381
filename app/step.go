package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sbox/domain/consolidate"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/memory"
	"sbox/domain/training"
	"sbox/ports"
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
		frame := t.arm.Prompt
		each := forward(t.engine.Info(), training.Size{Tokens: frame.Budget + frame.MaxTokens, Targets: frame.MaxTokens})
		if affordable = t.arm.Budget.Affords(t.Ledger.Learning().Spend, each, len(turns)); affordable == 0 && len(turns) > 0 {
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

func (t *trial) restart(ctx context.Context) (experiment.StepPlan, error) {
	if err := t.close(); err != nil {
		return experiment.StepPlan{}, err
	}
	if err := t.wake(ctx); err != nil {
		return experiment.StepPlan{}, err
	}
	return summary("the box is closed and opened again"), memory.Record(ctx, t.learner.Memory, event.Restarted, struct{}{})
}

func (t *trial) examine(ctx context.Context, phase string, e experiment.Exam) (experiment.StepPlan, error) {
	learner := t.learner
	learner.Answer, learner.Recall = e.Answer, e.Recall
	if e.Text != "" {
		sitting, err := exam.Read(ctx, learner, phase, e, t.spec.Papers[e.Text].Text)
		t.Sittings = append(t.Sittings, sitting)
		return summary("%s: %d passages of %s", e.Name, len(sitting.Passages), e.Text), err
	}
	paper, err := t.teacher.Set(e, t.spec.Papers)
	if err != nil {
		return experiment.StepPlan{}, err
	}
	sitting, err := exam.Sit(ctx, learner, phase, e.Name, paper, t.corpus)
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

func (t *trial) train(ctx context.Context, phase string, step experiment.Step) (experiment.StepPlan, error) {
	allowance := t.arm.Budget.Allow(t.Ledger.Learning().Spend, t.matched, step.Regimen.Steps, t.declaredLeft)
	t.declaredLeft -= step.Regimen.Steps
	syllabus, err := consolidate.Prepare(ctx, t.learner.Memory, t.arm.Prompt)
	if err != nil {
		return experiment.StepPlan{}, err
	}
	spend, err := t.price(syllabus)
	if err != nil {
		return experiment.StepPlan{}, err
	}
	// The stream is the same in every arm, so arms are paired and can share work.
	schedule := func(n int) []training.Step {
		regimen := step.Regimen
		regimen.Steps = n
		return training.Schedule(regimen, t.arm.Replay, syllabus.Fresh, syllabus.Old, t.Seed.Stream("schedule", phase))
	}
	length := allowance.Steps(step.Regimen.Steps, func(n int) experiment.Spend { return spend(schedule(n)) })
	if length == 0 {
		return experiment.StepPlan{}, errBudgetSpent
	}
	steps := schedule(length)

	start := ports.TrainingStart{LoRA: *t.arm.LoRA, Optimizer: step.Regimen.Optimizer, Seed: t.Seed.Stream("adapter").Uint64()}
	if start.Adapter, err = savedAdapter(ctx, t.learner.Memory, t.box.Adapters()); err != nil {
		return experiment.StepPlan{}, err
	}
	result, err := t.engine.train(ctx, start, steps, spend(steps))
	if err != nil {
		return experiment.StepPlan{}, err
	}
	adapter, err := t.box.Adapters().Put(ctx, result.State)
	if err != nil {
		return experiment.StepPlan{}, err
	}
	record, err := syllabus.Adopt(ctx, t.learner.Memory, phase, adapter, steps)
	record.Declared, record.Losses, record.Capped = step.Regimen.Steps, result.Losses, length < step.Regimen.Steps && t.arm.Budget.Match == ""
	t.Trainings = append(t.Trainings, record)

	done := summary("%d steps: %d rows of %d new facts and %d rows of %d old", record.Steps, record.NewRows, record.NewFacts, record.OldRows, record.OldFacts)
	for _, row := range steps[0].Rows[:min(samples, len(steps[0].Rows))] {
		done.Samples = append(done.Samples, experiment.Sample{Prompt: row.Prompt, Answer: row.Answer})
	}
	return done, errors.Join(err, t.reload(ctx))
}

// price measures a syllabus's rows, and returns what any steps made of them would
// spend. It names the lesson of a row that the model cannot be trained on.
func (t *trial) price(syllabus consolidate.Syllabus) (func([]training.Step) experiment.Spend, error) {
	trainer, err := ability[ports.Trainer](t.engine.Model, "train")
	if err != nil {
		return nil, err
	}
	sizes := map[training.Example]training.Size{}
	for _, facts := range [][][]training.Row{syllabus.Fresh, syllabus.Old} {
		for _, rows := range facts {
			for _, row := range rows {
				if sizes[row.Example], err = trainer.Measure(row.Example); err != nil {
					return nil, fmt.Errorf("lesson %q cannot be trained on: %w", row.Lesson, err)
				}
			}
		}
	}
	shape := t.engine.Info().Shape
	return func(steps []training.Step) experiment.Spend {
		spend := experiment.Spend{Steps: int64(len(steps))}
		for _, step := range steps {
			for _, row := range step.Rows {
				spend.Tokens += int64(sizes[row.Example].Tokens)
				spend.FLOPs += shape.Step(sizes[row.Example])
			}
		}
		return spend
	}, nil
}
