package experiment

import (
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/life"
	"sbox/domain/score"
)

// layout returns an arm's matrix without its accuracies.
func (t *Table) layout(arm Arm) (Matrix, bool) {
	if t.spec.Matrix == "" || len(t.trials[arm.Name]) == 0 {
		return Matrix{}, false
	}
	// The library was made for this seed when the trial ran, so it can be again.
	library, err := t.spec.Library(t.trials[arm.Name][0].Seed)
	if err != nil {
		return Matrix{}, false
	}
	whole, _ := library.Get(curriculum.Ref{Name: t.spec.Matrix})
	m := Matrix{Arm: arm.Name, Curriculum: t.spec.Matrix, Parts: whole.Parts}
	for _, phase := range arm.Phases {
		m.Phases = append(m.Phases, phase.Name)
	}
	taughtIn := map[string]int{}
	for phase, step := range arm.Steps() {
		if step.Kind != Teach && step.Kind != Correct && step.Kind != Live {
			continue
		}
		given, _ := library.Get(step.Curriculum)
		for _, lesson := range given.Lessons {
			if _, ok := taughtIn[lesson.ID]; !ok {
				taughtIn[lesson.ID] = slices.Index(m.Phases, phase)
			}
		}
	}
	for _, key := range m.Parts {
		part, _ := library.Get(curriculum.Ref{Name: t.spec.Matrix, Part: key})
		first := -1
		for _, lesson := range part.Lessons {
			if i, ok := taughtIn[lesson.ID]; ok && (first < 0 || i < first) {
				first = i
			}
		}
		m.TaughtIn = append(m.TaughtIn, first)
	}
	return m, true
}

func (m Matrix) key(phase, part int) Key {
	return Key{m.Arm, m.Phases[phase], Instance(m.Curriculum, m.Parts[part]), Accuracy}
}

// Matrices returns the accuracy matrix of each arm that finished a trial.
func (t *Table) Matrices() []Matrix {
	var matrices []Matrix
	for _, arm := range t.spec.Arms {
		m, ok := t.layout(arm)
		if !ok {
			continue
		}
		for i := range m.Phases {
			row := make([]*float64, len(m.Parts))
			for j := range row {
				if result, ok := t.Result(m.key(i, j)); ok {
					row[j] = &result.Mean
				}
			}
			m.Accuracy = append(m.Accuracy, row)
		}
		matrices = append(matrices, m)
	}
	return matrices
}

// addTransfer adds the metrics that sum up an arm's matrix. Each is kept as
// observations of single facts, so that its interval covers facts as any other does.
func (t *Table) addTransfer(arm Arm) {
	m, ok := t.layout(arm)
	if !ok {
		return
	}
	last := len(m.Phases) - 1
	key := func(metric Metric) Key { return Key{arm.Name, Overall, m.Curriculum, metric} }
	for _, trial := range t.trials[arm.Name] {
		for j, taught := range m.TaughtIn {
			cell := func(i int) []score.Observation { return t.cell(m.key(i, j), trial.Seed) }
			t.add(key(ACC), score.Share, cell(last)...)
			for _, sitting := range trial.Sittings {
				if k := m.key(last, j); sitting.Phase == k.Phase && sitting.Exam == k.Exam {
					t.tally(key(ACC), sitting.Answers)
				}
			}
			if taught > 1 {
				t.add(key(ForwardTransfer), score.Change, less(cell(taught-1), cell(0))...)
			}
			// Nothing is taught after the newest parts, so they would only dilute what is lost.
			if taught < 0 || taught == slices.Max(m.TaughtIn) {
				continue
			}
			best := taught
			for i := taught; i < last; i++ {
				if total(cell(i)) > total(cell(best)) {
					best = i
				}
			}
			t.add(key(BackwardTransfer), score.Change, less(cell(last), cell(taught))...)
			t.add(key(Forgetting), score.Change, less(cell(best), cell(last))...)
		}
	}
}

// cell returns one seed's observations of a result, with weights that sum to one,
// so that every part counts alike.
func (t *Table) cell(key Key, seed life.Seed) []score.Observation {
	cell := slices.DeleteFunc(slices.Clone(t.samples[key].Observations), func(o score.Observation) bool { return o.Seed != seed })
	for i := range cell {
		cell[i].Weight = 1 / float64(len(cell))
	}
	return cell
}

func total(cell []score.Observation) (sum float64) {
	for _, o := range cell {
		sum += o.Weight * o.Value
	}
	return sum
}

// less returns observations whose weighted mean is a's less b's. It takes both at
// half the weight and twice the value, since a correction can change which
// questions a part has. It returns none if either exam is missing.
func less(a, b []score.Observation) []score.Observation {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	both := slices.Concat(a, b)
	for i := range both {
		both[i].Weight /= 2
		if both[i].Value *= 2; i >= len(a) {
			both[i].Value = -both[i].Value
		}
	}
	return both
}
