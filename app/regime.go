package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/training"
	"sbox/domain/tutor"
	"sbox/ports"
)

// A stretch is a trial's live step, being taken.
type stretch struct {
	*trial
	phase string
	step  experiment.Step
	tutor *tutor.Tutor
	lived experiment.Lived
	// whole is all its trainings as one, with the steps of the last.
	whole candidate
}

// inhabit takes a live step in the arm's regime.
func (t *trial) inhabit(ctx context.Context, phase string, step experiment.Step) (experiment.StepPlan, error) {
	world, err := t.teacher.World(step.Curriculum)
	if err == nil {
		_, _, err = t.teacher.Give(step)
	}
	if err != nil {
		return experiment.StepPlan{}, err
	}
	s := &stretch{trial: t, phase: phase, step: step, tutor: tutor.New(world, t.arm.Life)}
	if t.arm.Life.Regime == life.Staged {
		err = s.staged(ctx)
	} else {
		err = s.static(ctx, world)
	}
	if err != nil && !errors.Is(err, errBudgetSpent) {
		return experiment.StepPlan{}, err
	}
	s.lived.Phase, s.lived.Spend = phase, t.engine.spent.Spend
	t.Lives = append(t.Lives, s.lived)
	done := summary("nothing is trained")
	if s.whole.steps != nil {
		s.whole.record.Unreached = 0 // A lesson that one night misses has others.
		done = t.trained(s.whole)
	}
	if l := s.lived; l.Stage != "" {
		done.Summary = fmt.Sprintf("%d days to %s, with %d lessons given and %d questions; %s", l.Days, l.Stage, l.Taught, l.Questions, done.Summary)
	}
	return done, nil
}

func (s *stretch) spent() experiment.Spend { return s.Ledger.Learning().Plus(s.engine.spent).Spend }

// target returns what the trial will have spent once this step matches the other arm's.
func (s *stretch) target() experiment.Spend {
	return s.Ledger.Learning().Spend.Plus(s.matchedLives[len(s.Lives)].Spend)
}

func (s *stretch) record(ctx context.Context, made candidate) error {
	s.lived.Nights = append(s.lived.Nights, made.steps)
	s.whole.record, s.whole.steps = s.whole.record.Plus(made.record), made.steps
	return s.reload(ctx)
}

func (s *stretch) staged(ctx context.Context) error {
	b, err := biography(ctx, s.learner.Memory)
	if err != nil {
		return err
	}
	b = cmp.Or(b, life.NewBiography(s.Seed, s.clock.Now()))
	b.Age = max(b.Age, int(s.clock.Now().Sub(b.Born)/life.Day))
	_, s.tutor.Lenient = s.base.Model.(understudy)
	s.tutor.Voices = map[life.Role]ports.Model{}
	for role, source := range s.arm.Life.Models {
		if voice := s.voices[source]; voice != nil {
			s.tutor.Voices[role] = speaker{&engine{Model: voice, lab: s.lab, title: s.engine.title + ", " + string(role)}, &s.spoken}
		}
	}
	budget, title := s.arm.Budget, s.engine.title
	if budget.Match != "" {
		budget = budget.Until(s.target())
	}
	c := course{
		tutor: s.tutor, span: s.step.Span, learner: &s.learner, trained: func(made candidate) error { return s.record(ctx, made) },
		affords: func() int {
			s.engine.title = fmt.Sprintf("%s, day %d", title, b.Age+1)
			if s.arm.Answer == episode.Safe {
				return math.MaxInt
			}
			return budget.Affords(s.spent(), s.question(), 2*s.arm.Life.Effort)
		},
		lived: func(r tutor.Report) error {
			s.lab.Log.Debug().Msgf("%s: %s, %d lessons, %d mastered, %d of %d right", s.engine.title, r.Stage, r.Lessons, r.Mastered, r.Right, r.Questions)
			s.clock.Wait(life.Day)
			return nil
		},
	}
	if s.arm.LoRA != nil {
		c.coach = func(b *life.Biography) (coach, error) {
			night := s.coach(s.phase, s.step)
			night.occasion = fmt.Sprint(", night ", b.Age)
			night.allow = func(declared int, _ experiment.Spend) experiment.Allowance {
				return budget.Allow(s.spent(), experiment.Spend{}, declared, declared)
			}
			return night, nil
		}
	}
	lived, err := c.take(ctx, b)
	lived.Nights = s.lived.Nights
	s.lived = lived
	return err
}

// static tells the learner the whole world, and trains it for as much as the matched life spent.
func (s *stretch) static(ctx context.Context, world curriculum.World) error {
	if _, err := s.learner.Memory.Teach(ctx, world.Lessons(), true); err != nil {
		return err
	}
	if s.arm.Consolidate {
		if _, err := s.consolidate(ctx); err != nil {
			return err
		}
	}
	if s.arm.LoRA == nil {
		return nil
	}
	c := s.coach(s.phase, s.step)
	if s.arm.Life.Regime == life.Shuffled {
		return s.shuffled(ctx, c)
	}
	c.allow = func(declared int, _ experiment.Spend) experiment.Allowance {
		return s.arm.Budget.Allow(s.spent(), s.target(), declared, declared)
	}
	made, err := c.study(ctx, s.tutor.Everything(), new([]string))
	if err != nil {
		return err
	}
	return s.record(ctx, made)
}

func (s *stretch) shuffled(ctx context.Context, c coach) error {
	for _, steps := range s.arm.Reshuffled(s.matchedLives, len(s.Lives), s.Seed) {
		syllabus, err := consolidate.PrepareStudy(ctx, c.memory, c.frame, training.Recipe{}, nil)
		if !errors.Is(err, consolidate.ErrNothingToLearn) {
			return err
		}
		made, err := c.begin(ctx, syllabus)
		if err != nil {
			return err
		}
		spend, err := c.spending(steps, map[training.Example]training.Size{})
		if err == nil && s.spent().Plus(spend).Exceeds(s.arm.Budget.Cap) {
			err = errBudgetSpent
		}
		if err == nil {
			made, err = c.run(ctx, made, steps, spend)
		}
		if made.record.Declared = len(steps); err == nil {
			err = c.extend(ctx, &made)
		}
		if err == nil {
			err = s.record(ctx, made)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A speaker is a role's model, whose work is counted apart from the learner's.
type speaker struct {
	*engine
	total *speech
}

// A speech is what roles' models have spent. Waited is the part of its time that the trial's clock has seen.
type speech struct{ cost, waited experiment.Cost }

func (s speaker) Generate(ctx context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	start := s.lab.Meter.Read()
	completions, err := s.engine.Generate(ctx, prompts)
	cost, _ := s.take()
	waited := between(start, s.lab.Meter.Read())
	s.total.cost, s.total.waited = s.total.cost.Plus(cost).Plus(waited), s.total.waited.Plus(waited)
	return completions, err
}
