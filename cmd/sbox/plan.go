package main

import (
	"io"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/adapters/workspace"
	"sbox/app"
)

func (p *program) planCommand() *cobra.Command {
	var flags experimentFlags
	command := &cobra.Command{
		Use:   "plan [FILE|FOLDER]",
		Short: "Show what a run would do and cost, without training",
		Long: `Show an experiment's trials and steps, with sample training rows and exam questions,
and estimate the time from a few seconds of the model's speed on this machine. The
model is downloaded if need be. Work that is shared or cached is counted once or not at all.`,
		Example: "  sbox plan experiments/retention.hcl --var steps=60",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			loaded, err := p.load(args, flags)
			if err != nil {
				return err
			}
			lab, open, err := p.lab(loaded, sharedCache())
			if err != nil {
				return err
			}
			defer closing(&err, open)
			plan, err := lab.Plan(command.Context(), app.PlanRequest{
				Spec: loaded.Spec, Selection: flags.selection(), Lock: workspace.NewLockFile(loaded.Dir, loaded.Spec.Name), NewBox: newScratch,
			})
			if err != nil {
				return err
			}
			return p.print(plan, func(w io.Writer) error { return render.Plan(w, plan) })
		},
	}
	flags.addVariables(command)
	flags.addSelection(command)
	return command
}
