package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/experiment"
)

func (p *program) compareCommand() *cobra.Command {
	var request app.CompareRequest
	var metrics []string
	command := &cobra.Command{
		Use:   "compare RUN [RUN]",
		Short: "Compare a run's arms, or two runs",
		Long: `Give paired differences: of each arm from a baseline arm in one run, or of each result
in a second run from the same in the first. Intervals are widened so that all of them
together hold with 95% confidence, so narrow the comparison to what you mean to test.`,
		Example: `  sbox compare runs/retention/1 --baseline 'replay[0]' --phase second --exam old
  sbox compare runs/retention/1 runs/retention/2 --metric stale --margin 0.05`,
		Args: needs(2, "one or two runs' folders, such as runs/first-life/1"),
		RunE: func(_ *cobra.Command, args []string) error {
			if !(request.Margin >= 0) {
				return usagef("--margin must not be negative")
			}
			for _, metric := range metrics {
				request.Metrics = append(request.Metrics, experiment.Metric(metric))
			}
			for _, path := range args {
				run, err := workspace.LoadRun(path)
				if err != nil {
					return err
				}
				if run.Report.Status != experiment.Finished {
					p.log.Warn().Msgf("the run in %s did not finish; only its finished trials count", path)
				}
				request.Runs = append(request.Runs, run)
			}
			comparisons, err := app.Compare(request)
			if err != nil {
				return err
			}
			if len(args) == 2 {
				for _, change := range request.Runs[0].Manifest.Inputs().Changes(request.Runs[1].Manifest.Inputs(), "the first run") {
					p.log.Warn().Msg(change)
				}
				p.log.Info().Msgf("the arms are from %s, and their baselines from %s", args[1], args[0])
			}
			if slices.ContainsFunc(comparisons, func(c experiment.Comparison) bool { return c.Finding == experiment.Inconclusive }) {
				p.log.Info().Msg("an inconclusive interval narrows with more facts or seeds, and with fewer comparisons: see --phase, --exam and --arm")
			}
			if !p.json {
				return render.Comparisons(os.Stdout, comparisons)
			}
			return printEach(p, comparisons)
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.Baseline, "baseline", "", "the `arm` to compare with (default the first, or the same arm in the first run)")
	flags.StringArrayVar(&request.Arms, "arm", nil, "compare only this `arm`; may be repeated")
	flags.StringArrayVar(&request.Phases, "phase", nil, "compare only in this `phase`; may be repeated")
	flags.StringArrayVar(&request.Exams, "exam", nil, "compare only this `exam`; may be repeated")
	flags.StringSliceVar(&metrics, "metric", nil, "the `metrics` to compare (default accuracy, perplexity, acc and forgetting)")
	flags.Float64Var(&request.Margin, "margin", 0, "the largest `difference` that counts as none")
	return command
}
