package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sbox/domain/experiment"
	"sbox/domain/training"
)

// trainings has the counts of each arm's train steps, or their sums if whole is
// true. It leaves out trials that did not finish, as results do.
func (s *study) trainings(whole bool) table {
	t := table{Title: "Trained on", Note: "in each trial; a range is over seeds", Lead: 2, Columns: slices.Concat(
		words("arm", "phase"), numbers("", "steps", "declared"), numbers("facts", "new", "old", "unreached"),
		numbers("rows", "new", "old", "refusals", "anchors", "solved", "synthetic", "tasks"), numbers("", "last loss", "threshold"), words("budget", "check"), []column{{Group: "old rows", Name: "by phase"}})}
	for _, arm := range s.arms.all {
		var steps [][]experiment.Training // by train step, then seed
		for _, trial := range s.Trials {
			if trial.Arm != arm || trial.Status != experiment.Finished || len(trial.Trainings) == 0 {
				continue
			}
			if whole {
				trial.Trainings = []experiment.Training{sum(trial.Trainings)}
			}
			for i, step := range trial.Trainings {
				if i == len(steps) {
					steps = append(steps, nil)
				}
				steps[i] = append(steps[i], step)
			}
		}
		for _, seeds := range steps {
			t.add(append([]string{arm}, s.training(seeds)...)...)
		}
	}
	return t.trimmed()
}

// sum gives old facts as they were last, since each training meets them again.
func sum(trainings []experiment.Training) experiment.Training {
	if len(trainings) == 1 {
		return trainings[0]
	}
	last := trainings[len(trainings)-1]
	total := experiment.Training{Phase: "all " + count(len(trainings)), OldFacts: last.OldFacts, Losses: last.Losses, Threshold: last.Threshold, OtherRows: map[training.Kind]int{}}
	for _, t := range trainings {
		total.Declared += t.Declared
		total.Steps += t.Steps
		total.NewFacts += t.NewFacts
		total.Unreached += t.Unreached
		total.NewRows += t.NewRows
		total.OldRows += t.OldRows
		for kind, rows := range t.OtherRows {
			total.OtherRows[kind] += rows
		}
		if total.Check == nil || t.Check != nil && !t.Check.Kept {
			total.Check = t.Check
		}
		total.Capped = total.Capped || t.Capped
	}
	return total
}

// training describes one train step over seeds.
func (s *study) training(seeds []experiment.Training) []string {
	var steps, declared, newFacts, oldFacts, unreached, newRows, oldRows, refusals, anchors, solved, synthetic, tasks []int
	var losses, thresholds []float64
	var kept training.Tally
	byPhase, capped := map[string][]int{}, false
	for i, t := range seeds {
		steps, declared = append(steps, t.Steps), append(declared, t.Declared)
		newFacts, oldFacts, unreached = append(newFacts, t.NewFacts), append(oldFacts, t.OldFacts), append(unreached, t.Unreached)
		newRows, oldRows = append(newRows, t.NewRows), append(oldRows, t.OldRows)
		losses = append(losses, t.Losses[max(0, len(t.Losses)-1):]...)
		capped, thresholds = capped || t.Capped, append(thresholds, t.Threshold)
		other := t.OtherRows
		refusals = append(refusals, other[training.UnknownName]+other[training.NearMiss]+other[training.UntaughtRelation]+other[training.Dropped])
		solved, synthetic = append(solved, other[training.Solved]), append(synthetic, other[training.Synthetic])
		anchors, tasks = append(anchors, other[training.GeneralText]+other[training.Neighbor]), append(tasks, other[training.Task])
		if t.Check != nil {
			if kept.Of++; t.Check.Kept {
				kept.Right++
			}
		}
		for phase, rows := range t.OldRowsByPhase {
			if byPhase[phase] == nil {
				byPhase[phase] = make([]int, len(seeds))
			}
			byPhase[phase][i] = rows
		}
	}
	var origins []string
	for _, phase := range slices.SortedFunc(maps.Keys(byPhase), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.phases.index[a], s.phases.index[b]), cmp.Compare(a, b))
	}) {
		origins = append(origins, phase+" "+span(byPhase[phase], count))
	}
	short := func(value float64) string { return figure(value, 3) }
	return []string{
		seeds[0].Phase, span(steps, count), when(!slices.Equal(steps, declared), span(declared, count)),
		span(newFacts, count), span(oldFacts, count), when(slices.Max(unreached) > 0, span(unreached, count)),
		span(newRows, count), span(oldRows, count), when(slices.Max(refusals) > 0, span(refusals, count)), when(slices.Max(anchors) > 0, span(anchors, count)),
		when(slices.Max(solved) > 0, span(solved, count)), when(slices.Max(synthetic) > 0, span(synthetic, count)), when(slices.Max(tasks) > 0, span(tasks, count)),
		span(losses, short), when(slices.Max(thresholds) > 0, span(thresholds, short)),
		when(capped, "capped"), when(kept.Of > 0, fmt.Sprintf("%d of %d kept", kept.Right, kept.Of)), strings.Join(origins, ", "),
	}
}

// span writes the least and the most of some values, or the one that they share.
func span[T cmp.Ordered](values []T, write func(T) string) string {
	if len(values) == 0 {
		return ""
	}
	least, most := write(slices.Min(values)), write(slices.Max(values))
	return least + when(least != most, "–"+most)
}

// failures has the trials that did not finish.
func (s *study) failures() table {
	t := table{Title: "Failed trials", Note: "they give no results", Columns: words("arm", "seed", "status", "error"), Lead: 2}
	for _, trial := range s.Trials {
		if trial.Status != experiment.Finished {
			t.add(trial.Arm, fmt.Sprint(trial.Seed), string(trial.Status), trial.Error)
		}
	}
	return t
}

// skips has a row for each kind of step that arms left out in the same phases and
// for the same reason.
func (s *study) skips() table {
	type skip struct{ arm, step, reason, phases string }
	var byArm, rows grouped[skip, string]
	for _, trial := range s.Trials {
		for _, skipped := range trial.Skipped {
			byArm.add(skip{arm: trial.Arm, step: string(skipped.Step), reason: skipped.Reason}, skipped.Phase)
		}
	}
	for _, key := range byArm.keys.all {
		rows.add(skip{step: key.step, reason: key.reason, phases: strings.Join(byArm.of(key), ", ")}, key.arm)
	}
	t := table{Title: "Skipped steps", Columns: words("step", "arms", "phases", "reason"), Lead: 1}
	for _, key := range rows.keys.all {
		t.add(key.step, strings.Join(rows.of(key), ", "), key.phases, key.reason)
	}
	return t
}

// unexamined has the lessons about which an exam could make no question.
func (s *study) unexamined() table {
	var lessons grouped[exam, string]
	var arms grouped[exam, string]
	for _, trial := range s.Trials {
		for _, sitting := range trial.Sittings {
			if len(sitting.Unexamined) > 0 {
				lessons.add(exam{sitting.Phase, sitting.Exam}, sitting.Unexamined...)
				arms.add(exam{sitting.Phase, sitting.Exam}, trial.Arm)
			}
		}
	}
	t := table{Title: "Unexamined lessons", Note: "no question could be made about them", Lead: 1,
		Columns: slices.Concat(words("exam", "arms"), numbers("", "count"), words("lessons"))}
	for _, e := range lessons.keys.all {
		t.add(e.String(), strings.Join(arms.of(e), ", "), count(len(lessons.of(e))), strings.Join(lessons.of(e), ", "))
	}
	return t
}

// grouped is an ordered set for each of an ordered set of keys.
type grouped[K, V comparable] struct {
	keys ordered[K]
	sets []ordered[V]
}

func (g *grouped[K, V]) add(key K, members ...V) {
	if g.keys.add(key); len(g.sets) < len(g.keys.all) {
		g.sets = append(g.sets, ordered[V]{})
	}
	g.sets[g.keys.index[key]].add(members...)
}

func (g *grouped[K, V]) of(key K) []V { return g.sets[g.keys.index[key]].all }
