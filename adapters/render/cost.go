package render

import (
	"slices"

	"sbox/domain/experiment"
)

// costs has what each arm's learner spent.
func (s *study) costs() table {
	t := table{Title: "Cost", Note: "the learner's, for an average trial; cached work is charged in full", Lead: 1, Columns: slices.Concat(
		words("arm"), numbers("learning", "steps", "tokens", "FLOPs", "time"), numbers("exams", "tokens", "FLOPs", "time"),
		numbers("", "CPU"), numbers("peak", "RAM"), numbers("", "storage"))}
	for _, b := range s.Report.Costs {
		t.add(b.Arm, count(b.Learning.Steps), count(b.Learning.Tokens), flops(b.Learning.FLOPs), duration(b.Learning.Seconds),
			count(b.Exams.Tokens), flops(b.Exams.FLOPs), duration(b.Exams.Seconds),
			duration(b.Learning.CPUSeconds+b.Exams.CPUSeconds), size(b.PeakMemoryBytes), size(b.StorageBytes))
	}
	return t
}

// helperCosts has what was spent for a learner by others, where anything was.
func (s *study) helperCosts() table {
	t := table{Title: "Cost of the embedder and teacher", Note: "for an average trial", Lead: 2,
		Columns: append(words("arm", "party"), numbers("", "tokens", "FLOPs", "time", "CPU")...)}
	for _, b := range s.Report.Costs {
		add := func(party experiment.Party, c experiment.Cost) {
			if c != (experiment.Cost{}) {
				t.add(b.Arm, string(party), count(c.Tokens), flops(c.FLOPs), duration(c.Seconds), duration(c.CPUSeconds))
			}
		}
		add(experiment.Embedder, b.Embedder)
		add(experiment.Teacher, b.Teacher)
	}
	return t
}
