package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sbox/domain/experiment"
	"sbox/domain/score"
	"sbox/ports"
)

// A CompareRequest says which results to set side by side.
type CompareRequest struct {
	// With one run, arms are compared with the Baseline arm, by default the first.
	// With two, each result of the second is compared with the same in the first.
	Runs     []experiment.Run
	Baseline string
	// Arms, Phases and Exams narrow the results. Metrics default to accuracy, and
	// to what stands for it in a text's exam and in a matrix.
	Arms, Phases, Exams []string
	Metrics             []experiment.Metric
	// Margin is the largest difference that counts as none.
	Margin float64
}

// Compare returns paired differences. Their intervals are widened by Bonferroni's
// rule, so that all of them together hold with 95% confidence.
func Compare(request CompareRequest) ([]experiment.Comparison, error) {
	first, last := request.Runs[0], request.Runs[len(request.Runs)-1]
	before := experiment.Tabulate(first.Manifest.Spec, first.Trials)
	after := before
	baseline := ""
	if len(request.Runs) > 1 {
		after = experiment.Tabulate(last.Manifest.Spec, last.Trials)
	}
	if len(request.Runs) == 1 || request.Baseline != "" {
		arms, err := first.Manifest.Spec.Select([]string{cmp.Or(request.Baseline, first.Manifest.Arms[0])})
		if err != nil {
			return nil, ports.Invalid(err)
		}
		i := slices.IndexFunc(arms, func(a experiment.Arm) bool {
			return request.Baseline == "" || experiment.Names(request.Baseline, a.Name)
		})
		baseline = arms[i].Name
	}
	if _, err := last.Manifest.Spec.Select(request.Arms); err != nil {
		return nil, ports.Invalid(err)
	}
	if err := request.check(after.Keys()); err != nil {
		return nil, ports.Invalid(err)
	}

	var pairs [][2]experiment.Key
	for _, a := range after.Keys() {
		b := a
		b.Arm = cmp.Or(baseline, a.Arm)
		if !request.wants(a) || after == before && a == b {
			continue
		}
		if _, ok := after.CompareWith(a, before, b, score.Level, 0); !ok {
			continue
		}
		if a.Metric.PerToken() && last.Manifest.Tokenizer(a.Arm) != first.Manifest.Tokenizer(b.Arm) {
			if len(request.Metrics) > 0 {
				return nil, ports.Invalid(fmt.Errorf("%s cannot be compared across models with different tokenizers", a.Metric))
			}
			continue
		}
		pairs = append(pairs, [2]experiment.Key{a, b})
	}
	if len(pairs) == 0 {
		return nil, ports.Invalid(errors.New("there is nothing to compare: no two results have the same phase, exam and metric, and a seed in common"))
	}
	comparisons := make([]experiment.Comparison, len(pairs))
	for i, pair := range pairs {
		comparisons[i], _ = after.CompareWith(pair[0], before, pair[1], 1-(1-score.Level)/float64(len(pairs)), request.Margin)
	}
	return comparisons, nil
}

// check names each phase, exam and metric of the request that no result has.
func (r CompareRequest) check(keys []experiment.Key) error {
	var phases, exams, metrics, wanted []string
	add := func(names *[]string, name string) {
		if !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
	}
	for _, key := range keys {
		add(&phases, key.Phase)
		add(&exams, key.Exam)
		add(&metrics, string(key.Metric))
	}
	for _, metric := range r.Metrics {
		add(&wanted, string(metric))
	}
	return errors.Join(unknown("phase", r.Phases, phases), unknown("exam", r.Exams, exams), unknown("metric", wanted, metrics))
}

func unknown(kind string, typed, names []string) error {
	for _, t := range typed {
		if !slices.ContainsFunc(names, func(name string) bool { return experiment.Names(t, name) }) {
			return fmt.Errorf("there is no %s %q; the %ss are %s", kind, t, kind, strings.Join(names, ", "))
		}
	}
	return nil
}

func (r CompareRequest) wants(key experiment.Key) bool {
	among := func(names []string, name string) bool {
		return len(names) == 0 || slices.ContainsFunc(names, func(n string) bool { return experiment.Names(n, name) })
	}
	metrics := r.Metrics
	if len(metrics) == 0 {
		metrics = []experiment.Metric{experiment.Accuracy, experiment.Perplexity, experiment.ACC, experiment.ACCNorm, experiment.Forgetting}
	}
	return among(r.Arms, key.Arm) && among(r.Phases, key.Phase) && among(r.Exams, key.Exam) && slices.Contains(metrics, key.Metric)
}
