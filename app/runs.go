package app

import (
	"fmt"
	"slices"

	"sbox/domain/experiment"
	"sbox/ports"
)

// A Gallery shows runs, finished or not.
type Gallery struct{ Runs ports.Runs }

// List returns them, the latest first.
func (g Gallery) List(w Window) (Page[ports.RunEntry], error) {
	entries, err := g.Runs.List()
	if err != nil {
		return Page[ports.RunEntry]{}, err
	}
	return newest(entries, w, nil)
}

// A Showing is a run's report. While it runs, that has the results of the trials that have finished, and no verdicts.
type Showing struct {
	ports.RunEntry
	Arms   []string          `json:"arms"`
	Report experiment.Report `json:"report"`
}

// Show returns a run's.
func (g Gallery) Show(id string) (Showing, error) {
	entry, run, err := g.Runs.Load(id)
	if report := &run.Report; err == nil && entry.Status == experiment.Running {
		table := experiment.Tabulate(run.Manifest.Spec, run.Trials)
		report.Results, report.Curves, report.Costs, report.Criteria, report.Warnings = table.Results(), table.Curves(), table.Bills(), nil, nil
		report.Matrices, report.Trials, report.Decision = table.Matrices(), outlines(run.Trials), ""
	}
	return Showing{entry, run.Manifest.Arms, run.Report}, err
}

// Cases returns what one of a run's results is a mean of: with a value, only the cases that have that.
func (g Gallery) Cases(id string, key experiment.Key, value *float64, w Window) (Page[experiment.Case], error) {
	_, run, err := g.Runs.Load(id)
	if err == nil && !slices.Contains(run.Manifest.Spec.Keys(), key) {
		err = fmt.Errorf("result %s: %w", key, ports.ErrNotFound)
	}
	if err != nil {
		return Page[experiment.Case]{}, err
	}
	trials := slices.DeleteFunc(run.Trials, func(t experiment.Trial) bool { return t.Arm != key.Arm })
	return inOrder(slices.DeleteFunc(experiment.Tabulate(run.Manifest.Spec, trials).Behind(key), func(c experiment.Case) bool { return value != nil && c.Value != *value }), w)
}

// Compare is [Compare], of one run or two.
func (g Gallery) Compare(request CompareRequest, ids ...string) ([]experiment.Comparison, error) {
	for _, id := range ids {
		_, run, err := g.Runs.Load(id)
		if err != nil {
			return nil, err
		}
		request.Runs = append(request.Runs, run)
	}
	return Compare(request)
}
