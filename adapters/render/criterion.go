package render

import (
	"slices"
	"strings"

	"sbox/domain/experiment"
)

const unequalCompute = "Unequal compute: the arms that it compares differ by more than 5% in learning FLOPs."

// A criterion is a verdict, ready to show.
type criterion struct {
	experiment.Verdict
	Figures, Gaps table
}

func (s *study) criteria() []criterion {
	criteria := make([]criterion, len(s.Report.Criteria))
	for i, verdict := range s.Report.Criteria {
		figures := table{Columns: slices.Concat(words("result", "mean"), numbers("", "stddev", "seeds"), words("right/answers")), Lead: 1}
		for _, result := range verdict.Results {
			mean := cell{Text: figure(result.Mean, 3), Interval: interval(result.Summary, 3), Key: result.Key}
			figures.Rows = append(figures.Rows, append([]cell{{Text: result.String()}, mean},
				cells(figure(result.StdDev, 3), count(result.N), strings.Join(split(result), ", "))...))
		}
		criteria[i] = criterion{verdict, figures.trimmed(), differences(verdict.Differences)}
	}
	return criteria
}

// nameOfB is its arm alone where the rest is as in A.
func nameOfB(c experiment.Comparison) string {
	return c.B.Arm + when(resultName(c.A) != resultName(c.B), "."+resultName(c.B))
}

func differences(comparisons []experiment.Comparison) table {
	t := table{Lead: 2, Columns: slices.Concat(words("result", "baseline"), numbers("", "its mean", "baseline's"),
		words("difference"), numbers("", "level", "seeds"), words("finding", "compute"))}
	for _, c := range comparisons {
		t.Rows = append(t.Rows, slices.Concat(
			cells(c.A.String(), nameOfB(c)),
			[]cell{
				{Text: figure(c.MeanA, 3), Key: c.A}, {Text: figure(c.MeanB, 3), Key: c.B},
				{Text: signed(c.Mean), Interval: interval(c.Summary, 3)},
			},
			cells(percent(c.Level), count(c.N), string(c.Finding), when(c.UnequalCompute, "unequal"))))
	}
	return t.trimmed()
}

func signed(value float64) string {
	text := figure(value, 3)
	return when(value > 0 && text != figure(0, 3), "+") + text
}
