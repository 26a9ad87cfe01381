package app

import (
	"context"
	"fmt"
	"slices"

	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/domain/source"
	"sbox/domain/study"
	"sbox/ports"
)

// Student returns the box's learner with some engines. Its budget, stage and teacher are the caller's to set.
func (b *Box) Student(settings source.Settings, engines []ports.Engine) *study.Student {
	return &study.Student{Learner: b.learner, Settings: settings, Engines: engines}
}

// Sources returns the record of each page that the box has read.
func (b *Box) Sources(ctx context.Context) (records []source.Record, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) (err error) {
		records, err = v.Sources()
		return err
	})
	return records, err
}

// Studied is [study.Curriculum].
func (b *Box) Studied(ctx context.Context, topic source.Topic) (rows []source.Row, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) (err error) {
		rows, err = study.Curriculum(v, topic)
		return err
	})
	return rows, err
}

// student returns nil for an arm with no web.
func (t *trial) student(ctx context.Context) *study.Student {
	web := t.arm.Web
	if web == nil {
		return nil
	}
	s := &study.Student{Learner: t.learner, Settings: *web, Teacher: t.hire(ctx, web.Teacher, ", teacher")}
	for _, name := range web.Search {
		if pages := t.spec.Papers[name].Pages; pages != nil {
			s.Engines = append(s.Engines, study.Shelf{Label: name, Pages: pages})
		} else {
			s.Engines = append(s.Engines, replayed{t.lab.snapshots, name, web.Allow, &t.Snapshots})
		}
	}
	return s
}

// study sets the reviews that are due, and then takes each topic. A search that fails outright fails the trial, whose results would mean nothing.
func (t *trial) study(ctx context.Context, phase string, e experiment.Exam) (_ experiment.StepPlan, err error) {
	s, done := t.student(ctx), experiment.Studied{Reports: []source.Report{}, Misled: map[string]bool{}}
	s.Budget, s.Again, s.Stage = e.Inquiry.Searches, e.Inquiry.Again, e.Inquiry.Stage
	if done.Exercises, err = s.Review(ctx); err != nil {
		return experiment.StepPlan{}, err
	}
	verified := 0
	for _, topic := range e.Inquiry.Topics {
		r, err := s.Study(ctx, topic)
		if err == nil && r.Failed {
			err = r.Faults[0]
		}
		if err != nil {
			return experiment.StepPlan{}, fmt.Errorf("study %s: %w", topic, err)
		} else if r.Unfunded > 0 {
			t.Skipped = append(t.Skipped, experiment.Skipped{Phase: phase, Step: experiment.Study, Reason: fmt.Sprintf("no search is left for %q", topic)})
		}
		done.Reports, done.Exercises, verified = append(done.Reports, r), append(done.Exercises, r.Set...), verified+r.Verified
	}
	err = t.learner.Memory.View(ctx, func(v memory.View) error {
		facts, err := v.Facts()
		for _, claim := range e.Inquiry.Untrue {
			done.Misled[claim] = slices.ContainsFunc(facts, func(f fact.Fact) bool { return f.Trusted() && source.Backs(f.Statement(), claim) })
		}
		return err
	})
	t.Sittings = append(t.Sittings, experiment.Sitting{Phase: phase, Exam: e.Name, Studied: &done})
	return summary("%s: %d topics, %d searches and %d claims verified", e.Name, len(done.Reports), e.Inquiry.Searches-s.Budget, verified), err
}
