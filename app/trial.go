package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sbox/domain/cognition"
	"sbox/domain/event"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/procedure"
	"sbox/ports"
)

// A trial is one arm's life with one seed, being lived.
type trial struct {
	experiment.Trial
	lab      Lab
	spec     experiment.Spec
	arm      experiment.Arm
	base     base
	encoders Encoders
	// used has the records of its models.
	used    experiment.Lock
	openBox func() (ports.Box, error)
	// matched is what the arm that this one matches spent on learning, and matchedLives what its live steps did.
	matched      experiment.Spend
	matchedLives []experiment.Lived
	// voices are the models of its roles, by source, and spoken what they have spent on the step in hand.
	voices map[string]cognition.Model
	spoken speech
	// observe, if set, is told of each step once it is taken or skipped.
	observe func(experiment.StepPlan)

	clock   *life.Clock
	teacher *exam.Teacher
	corpus  *exam.Corpus
	box     ports.Box
	engine  *engine
	tally   *tally
	learner cognition.Learner
	// target is what the last training on feedback had the model write.
	target procedure.Target
	// desk is its chats' folder, and mistakes has what they have been wrong about.
	desk     ports.Desk
	mistakes map[string]bool
	// declaredLeft is the steps that the train steps still to come declare.
	declaredLeft int
}

// live takes every step. It leaves the box open, if it could be opened, even after
// a failure, so that its journal can be saved.
func (t *trial) live(ctx context.Context) error {
	library, err := t.spec.Library(t.Seed)
	if err != nil {
		return err
	}
	if t.corpus, err = exam.Review(t.spec, t.arm, library); err != nil {
		return err
	}
	t.clock, t.teacher, t.engine = life.NewClock(t.spec.Start), exam.NewTeacher(library), &engine{lab: t.lab}
	t.tally = &tally{meter: t.lab.Meter}
	for _, step := range t.arm.Steps() {
		t.declaredLeft += step.Regimen.Steps
	}
	if err := t.wake(ctx); err != nil {
		return err
	}
	if err := declare(ctx, t.learner.Memory, t.spec.Procedures); err != nil {
		return err
	}
	for _, phase := range t.arm.Phases {
		if err := memory.Record(ctx, t.learner.Memory, event.Phase, map[string]string{"phase": phase.Name}); err != nil {
			return err
		}
		for _, step := range phase.Steps {
			if err := t.take(ctx, phase.Name, step); err != nil {
				return fmt.Errorf("phase %s, %s: %w", phase.Name, step, err)
			}
		}
	}
	return nil
}

// wake makes the learner from what its box holds, and from nothing else.
func (t *trial) wake(ctx context.Context) (err error) {
	if t.box, err = t.openBox(); err != nil {
		return err
	}
	if t.learner, err = awaken(ctx, t.box, t.clock, t.arm.Faculties, t.tally.counting(t.encoders), t.lab.Progress); err != nil {
		return err
	}
	if t.base.Model == nil {
		return nil
	}
	t.learner.Model = t.engine.asModel(t.base.Info())
	return t.reload(ctx)
}

// reload attaches the adapter that the box has saved. No exam ever runs on one
// that is still in the trainer's hands.
func (t *trial) reload(ctx context.Context) error {
	model, calibrated, err := dressed(ctx, t.base.Model, t.learner.Memory, t.box.Adapters())
	if err == nil {
		t.engine.Model, t.learner.Threshold = model, max(calibrated, t.arm.Refusal.Threshold)
	}
	return err
}

func (t *trial) close() error {
	box := t.box
	if t.box = nil; box == nil {
		return nil
	}
	return box.Close()
}

// errSkipped wraps the reason for leaving a step out.
type errSkipped string

func (e errSkipped) Error() string { return string(e) }

// take takes one step, charges it, and consolidates if that has fallen due.
func (t *trial) take(ctx context.Context, phase string, step experiment.Step) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t.engine.title = fmt.Sprintf("%s, seed %d: %s %s", t.Arm, t.Seed, phase, step.Kind)
	if step.Kind.Marked() {
		t.engine.title += " " + step.Exam.Name
	}
	start := t.lab.Meter.Read()
	done, err := t.dispatch(ctx, phase, step)
	if skipped, ok := errors.AsType[errSkipped](err); ok {
		t.Skipped = append(t.Skipped, experiment.Skipped{Phase: phase, Step: step.Kind, Reason: string(skipped)})
		done.Summary, err = "skipped: "+string(skipped), nil
	} else {
		if err == nil && step.Kind != experiment.Examine {
			err = errors.Join(consolidateIfDue(ctx, t.learner), t.learner.Memory.Embed(ctx))
		}
		t.charge(phase, step.Kind, between(start, t.lab.Meter.Read()))
	}
	if err != nil {
		return err
	}
	t.lab.Log.Debug().Msgf("%s: %s", t.engine.title, done.Summary)
	if done.Phase, done.Kind = phase, step.Kind; t.observe != nil {
		t.observe(done)
	}
	return nil
}

// charge enters a step's work in the ledger. The time that was not the encoders' or a role's is the learner's.
func (t *trial) charge(phase string, step experiment.StepKind, took experiment.Cost) {
	cost, cached := t.engine.take()
	searched := t.tally.take()
	others := searched.Plus(t.spoken.waited)
	took.Seconds, took.CPUSeconds = took.Seconds-others.Seconds, took.CPUSeconds-others.CPUSeconds
	t.Ledger.Charges = append(t.Ledger.Charges, experiment.Charge{Party: experiment.Learner, Phase: phase, Step: step, Cost: cost.Plus(took), Cached: cached})
	if searched.Tokens > 0 {
		t.Ledger.Charges = append(t.Ledger.Charges, experiment.Charge{Party: experiment.Embedder, Phase: phase, Step: step, Cost: searched})
	}
	if t.spoken.cost.Tokens > 0 {
		t.Ledger.Charges = append(t.Ledger.Charges, experiment.Charge{Party: experiment.Teacher, Phase: phase, Step: step, Cost: t.spoken.cost})
	}
	t.spoken = speech{}
}

func (t *trial) dispatch(ctx context.Context, phase string, step experiment.Step) (experiment.StepPlan, error) {
	if reason := t.arm.Skips(step); reason != "" {
		return experiment.StepPlan{}, errSkipped(reason)
	}
	switch step.Kind {
	case experiment.Teach, experiment.Correct:
		return t.teach(ctx, step)
	case experiment.Verify:
		return t.verify(ctx, step)
	case experiment.Practice:
		return t.practise(ctx, phase, step)
	case experiment.Feedback:
		return t.feedback(ctx, step)
	case experiment.Wait:
		t.clock.Wait(time.Duration(step.Hours * float64(time.Hour)))
		err := memory.Record(ctx, t.learner.Memory, event.Waited, map[string]float64{"hours": step.Hours})
		return summary("until %s", t.clock.Now().Format("2006-01-02 15:04")), err
	case experiment.Consolidate:
		return t.consolidate(ctx)
	case experiment.Sleep:
		return t.sleep(ctx, phase, step)
	case experiment.Train:
		return t.train(ctx, phase, step)
	case experiment.Live:
		return t.inhabit(ctx, phase, step)
	case experiment.Converse:
		return t.converse(ctx, phase, step)
	case experiment.Study:
		return t.study(ctx, phase, step.Exam)
	case experiment.Restart:
		return t.restart(ctx)
	case experiment.Examine:
		return t.examine(ctx, phase, step.Exam)
	}
	return experiment.StepPlan{}, errors.New("this release has no such step")
}

func summary(format string, args ...any) experiment.StepPlan {
	return experiment.StepPlan{Summary: fmt.Sprintf(format, args...)}
}
