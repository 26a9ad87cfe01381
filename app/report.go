package app

import (
	"fmt"
	"slices"
	"strings"

	"sbox/domain/experiment"
)

// remarks are what a reader should know. A warning keeps a run from a plain pass.
type remarks struct {
	warnings, notes []string
}

// outlines returns trials without their answers and nights.
func outlines(trials []experiment.Trial) []experiment.Trial {
	trials = append([]experiment.Trial{}, trials...)
	for i := range trials {
		t := &trials[i]
		t.Sittings, t.Lives = nil, slices.Clone(t.Lives)
		for j := range t.Lives {
			t.Lives[j].Nights = nil
		}
	}
	return trials
}

// report sums up a run's trials, and decides.
func (l Lab) report(run experiment.Run, status experiment.Status, earlier remarks) experiment.Report {
	spec := run.Manifest.Spec
	table := experiment.Tabulate(spec, run.Trials)
	report := experiment.Report{
		Header: experiment.ReportHeader(), Experiment: spec.Name, Question: spec.Question, Status: status,
		Criteria: []experiment.Verdict{}, Results: table.Results(), Matrices: table.Matrices(), Curves: table.Curves(), Costs: table.Bills(),
		Trials: outlines(run.Trials),
	}
	for _, criterion := range spec.Criteria {
		report.Criteria = append(report.Criteria, l.judge(criterion, table, run))
	}
	warnings, notes := run.Remarks()
	report.Warnings = append(append([]string{}, earlier.warnings...), warnings...)
	report.Notes = append(append([]string{}, earlier.notes...), notes...)
	report.Decision = report.Decide()
	return report
}

// judge gives a criterion's verdict. It is scored only on arms whose trials all
// finished, so that a crash cannot pick the seeds.
func (l Lab) judge(criterion experiment.Criterion, table *experiment.Table, run experiment.Run) experiment.Verdict {
	verdict := experiment.Verdict{
		Name: criterion.Name, Description: criterion.Description, Soft: criterion.Soft, Condition: criterion.Condition,
		Outcome: experiment.Unscored, Results: []experiment.Result{},
	}
	judgement, err := l.Judge.Judge(criterion, table)
	if err != nil {
		verdict.Reason = err.Error()
		return verdict
	}
	var leftOut, unfinished, missing []string
	tokenizers := map[string]bool{}
	for _, key := range judgement.Used {
		if key.Metric.PerToken() {
			tokenizers[run.Manifest.Tokenizer(key.Arm)] = true
		}
		result, ok := table.Result(key)
		switch {
		case !slices.Contains(run.Manifest.Arms, key.Arm):
			leftOut = append(leftOut, key.Arm)
		case table.Finished(key.Arm) < run.Manifest.Trials(key.Arm):
			unfinished = append(unfinished, key.Arm)
		case !ok:
			missing = append(missing, key.String())
		default:
			verdict.Results = append(verdict.Results, result)
		}
	}
	list := func(names []string) string { return strings.Join(slices.Compact(names), ", ") }
	switch {
	case len(unfinished) > 0:
		verdict.Reason = fmt.Sprintf("not every trial of %s finished", list(unfinished))
	case len(missing) > 0:
		verdict.Reason = fmt.Sprintf("no answer counted towards %s", list(missing))
	case len(leftOut) > 0:
		verdict.Outcome, verdict.Reason = experiment.NotRun, fmt.Sprintf("the run left out %s", list(leftOut))
	case len(tokenizers) > 1:
		verdict.Reason = "its losses are those of models with different tokenizers, which do not compare; give each model a criterion of its own"
	case !judgement.Known:
		verdict.Reason = "the results that it compares share no seed"
	default:
		verdict.Outcome, verdict.Passed = experiment.Unmet, judgement.Holds
		if judgement.Holds {
			verdict.Outcome = experiment.Met
		}
		verdict.Differences, verdict.UnequalCompute = judgement.Differences, table.UnequalCompute(judgement.Used)
	}
	return verdict
}
