package render

import (
	"cmp"
	"slices"
	"strings"

	"sbox/domain/experiment"
	"sbox/domain/life"
)

// A study is a run with its results laid out for lookup.
type study struct {
	experiment.Run
	results map[experiment.Key]experiment.Result
	// Each of these is in the experiment's order.
	arms, phases ordered[string]
	seeds        ordered[life.Seed]
	metrics      ordered[experiment.Metric]
	exams        ordered[exam]
	// inMatrix has the exams that an accuracy matrix shows or sums up.
	inMatrix map[exam]bool
}

// An exam is one that is sat in a phase.
type exam struct{ phase, name string }

func examOf(key experiment.Key) exam { return exam{key.Phase, key.Exam} }

func (e exam) String() string { return e.phase + "." + e.name }

func (e exam) key(arm string, metric experiment.Metric) experiment.Key {
	return experiment.Key{Arm: arm, Phase: e.phase, Exam: e.name, Metric: metric}
}

// ordered is a set that keeps the order in which its members came.
type ordered[T comparable] struct {
	all   []T
	index map[T]int
}

func (o *ordered[T]) add(members ...T) {
	if o.index == nil {
		o.index = map[T]int{}
	}
	for _, member := range members {
		if _, ok := o.index[member]; !ok {
			o.index[member] = len(o.all)
			o.all = append(o.all, member)
		}
	}
}

// trialsOf falls back on the report's trials, which lack only their sittings.
func trialsOf(run experiment.Run) []experiment.Trial {
	if len(run.Trials) == 0 {
		return run.Report.Trials
	}
	return run.Trials
}

func newStudy(run experiment.Run) *study {
	run.Trials = trialsOf(run)
	s := &study{Run: run, results: map[experiment.Key]experiment.Result{}, inMatrix: map[exam]bool{}}
	for _, arm := range run.Manifest.Spec.Arms {
		if slices.Contains(run.Manifest.Arms, arm.Name) {
			s.arms.add(arm.Name)
		}
		for _, phase := range arm.Phases {
			s.phases.add(phase.Name)
		}
	}
	s.arms.add(run.Manifest.Arms...)
	s.seeds.add(run.Manifest.Seeds...)
	for _, m := range run.Report.Matrices {
		s.phases.add(m.Phases...)
		s.inMatrix[exam{experiment.Overall, m.Curriculum}] = true
		for _, phase := range m.Phases {
			for _, part := range m.Parts {
				s.inMatrix[exam{phase, experiment.Instance(m.Curriculum, part)}] = true
			}
		}
	}
	var exams []exam
	for _, result := range run.Report.Results {
		s.results[result.Key] = result
		s.arms.add(result.Arm)
		s.phases.add(result.Phase)
		s.seeds.add(result.Seeds...)
		s.metrics.add(result.Metric)
		exams = append(exams, examOf(result.Key))
	}
	slices.SortStableFunc(exams, func(a, b exam) int { return cmp.Compare(s.phases.index[a.phase], s.phases.index[b.phase]) })
	s.exams.add(exams...)
	for _, trial := range run.Trials {
		s.arms.add(trial.Arm)
		s.seeds.add(trial.Seed)
	}
	return s
}

// has reports whether any arm has a metric of an exam.
func (s *study) has(e exam, metric experiment.Metric) bool {
	return slices.ContainsFunc(s.arms.all, func(arm string) bool {
		_, ok := s.results[e.key(arm, metric)]
		return ok
	})
}

func (s *study) name() string {
	return cmp.Or(s.Report.Experiment, s.Manifest.Spec.Name, "Unnamed experiment")
}

func (s *study) question() string { return cmp.Or(s.Report.Question, s.Manifest.Spec.Question) }

func (s *study) decision() string {
	return cmp.Or(strings.ReplaceAll(string(s.Report.Decision), "_", " "), "none")
}

// progress says in a line how far the run got.
func (s *study) progress() string {
	finished := 0
	for _, trial := range s.Trials {
		if trial.Status == experiment.Finished {
			finished++
		}
	}
	return cmp.Or(string(s.Report.Status), "not started") + ": " + joined(", ",
		counted(len(s.arms.all), "arm"), counted(len(s.seeds.all), "seed"),
		count(finished)+" of "+counted(max(len(s.Trials), s.Manifest.Trials("")), "trial")+" finished", duration(s.Report.Seconds))
}
