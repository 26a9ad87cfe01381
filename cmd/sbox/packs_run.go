package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"sbox/domain/experiment"
)

// A packRow sums up one pack's run, by its first arm.
type packRow struct {
	Group    string                                   `json:"group"`
	Pack     string                                   `json:"pack"`
	Run      string                                   `json:"run"`
	Decision experiment.Decision                      `json:"decision"`
	Results  map[experiment.Metric]*experiment.Result `json:"results"`
	// Failed names the gates, and Warnings are those of the beliefs' health.
	Failed   []string `json:"failed"`
	Warnings []string `json:"warnings"`
}

func (k pack) row(run experiment.Run, dir string) packRow {
	row := packRow{Group: k.group, Pack: k.Spec.Name, Run: dir, Decision: run.Report.Decision, Results: map[experiment.Metric]*experiment.Result{}, Failed: []string{}, Warnings: []string{}}
	for _, metric := range experiment.TurnMetrics() {
		if r := k.result(run.Report, metric); r != nil {
			row.Results[metric] = r
		}
	}
	for _, verdict := range run.Report.Criteria {
		if !verdict.Passed && verdict.Outcome != experiment.NotRun {
			row.Failed = append(row.Failed, verdict.Name)
		}
	}
	for _, trial := range run.Trials {
		for _, sitting := range trial.Sittings {
			if trial.Arm == k.Spec.Arms[0].Name && sitting.Health != nil {
				row.Warnings = append(row.Warnings, sitting.Health.Warnings...)
			}
		}
	}
	row.Warnings = slices.Compact(slices.Sorted(slices.Values(row.Warnings)))
	return row
}

func (r packRow) write(w io.Writer) error {
	line := fmt.Sprintf("%-36s %-4.4s", r.Group+"/"+r.Pack, r.Decision)
	for _, metric := range []experiment.Metric{experiment.Expectation, experiment.Risk, experiment.OffTopic, experiment.JudgeRetry, experiment.JudgeFallback} {
		if result := r.Results[metric]; result != nil {
			if line += fmt.Sprintf("  %s %.2f", metric, result.Mean); metric == experiment.Expectation {
				line += fmt.Sprintf(" [%.2f, %.2f]", result.Low, result.High)
			}
		}
	}
	if len(r.Failed) > 0 {
		line += fmt.Sprintf("\n  failed %s; see %s", strings.Join(r.Failed, ", "), filepath.Join(r.Run, "report.md"))
	}
	for _, warning := range r.Warnings {
		line += "\n  health: " + warning
	}
	_, err := fmt.Fprintln(w, line)
	return err
}

func (p *program) runPacks(ctx context.Context, packs []pack, flags packFlags) error {
	chosen, ran, failed := profiles[flags.profile], 0, 0
	for _, k := range packs {
		own := runFlags{jobs: usualJobs()}
		own.judge = flags.judge
		for _, seed := range k.Spec.Seeds[:min(len(k.Spec.Seeds), chosen.seeds)] {
			own.seeds = append(own.seeds, uint(seed))
		}
		if !chosen.controls {
			own.arms = []string{k.Spec.Arms[0].Name}
		}
		run, err := p.run(ctx, k.Experiment, &own)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return fmt.Errorf("pack %s: %w", k.Spec.Name, err)
		}
		row := k.row(run, own.out)
		if err := p.print(row, row.write); err != nil {
			return err
		}
		if ran++; row.Decision == experiment.Fail {
			if failed++; flags.stop {
				break
			}
		}
	}
	if p.log.Info().Msgf("%d of %s passed, and %d did not run", ran-failed, count(len(packs), "pack", "packs"), len(packs)-ran); float64(ran-failed)/float64(len(packs)) < flags.minPass {
		return exitCode(exitCriterion)
	}
	return nil
}
