package main

import (
	"io"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/adapters/workspace"
	"sbox/domain/experiment"
)

var reportViews = map[string]workspace.View{
	"text": render.Text, "markdown": render.Markdown, "html": render.HTML, "csv": render.ResultsCSV, "answers": render.AnswersCSV, "svg": render.SVG, "trace": render.Trace,
}

func (p *program) reportCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "report RUN",
		Short: "Print a run's report again",
		Long:  "Print the report of a run's folder, or of the latest run in runs/NAME.",
		Example: `  sbox report runs/first-life
  sbox report runs/first-life/1 --format markdown`,
		Args: needs(1, "a run's folder, such as runs/first-life"),
		RunE: func(_ *cobra.Command, args []string) error {
			view, ok := reportViews[format]
			if !ok {
				return usagef("--format must be text, markdown, html, csv, answers, svg or trace, and not %q", format)
			}
			run, err := workspace.LoadRun(args[0])
			if err != nil {
				return err
			}
			if run.Report.Status == experiment.Running {
				p.warn("this run is under way, here or on a fleet, or was killed, so its report is not made yet; sbox run --resume attaches to it or finishes it")
			}
			return p.print(run.Report, func(w io.Writer) error { return view(w, run) })
		},
	}
	command.Flags().StringVar(&format, "format", "text", "the `form`: text, markdown, html, csv (of results), answers (as CSV), svg (accuracy against compute) or trace (of a script's turns)")
	return command
}
