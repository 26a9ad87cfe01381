package main

import (
	"slices"

	"github.com/spf13/cobra"

	"sbox/adapters/material"
	"sbox/app"
	"sbox/domain/curriculum"
	"sbox/ports"
)

func (p *program) evalCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "eval",
		Example: "  sbox eval hellaswag hellaswag_val.jsonl",
		Short:   "Score the model on a benchmark",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("name a benchmark, as in: sbox eval hellaswag FILE")
		},
	}
	command.AddCommand(p.hellaSwagCommand())
	return command
}

func (p *program) hellaSwagCommand() *cobra.Command {
	var convention curriculum.Convention
	var limit int
	var rows bool
	command := &cobra.Command{
		Use:   "hellaswag FILE",
		Short: "Score the model on HellaSwag",
		Long: `Score the model's weights on a JSON Lines file of HellaSwag, in the dataset's layout or in
that of lm-evaluation-harness. With --box, the box's adapter is attached, and its memory is not used.

acc is how often the right ending is the likeliest. acc_norm allows for the endings' lengths:
in characters as the harness does, or in tokens with --convention nanogpt.`,
		Example: "  sbox eval hellaswag hellaswag_val.jsonl --limit 1000",
		Args:    needs(1, "one file of HellaSwag"),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			if !slices.Contains(curriculum.Conventions(), convention) {
				return usagef("--convention must be harness or nanogpt, and not %q", convention)
			} else if p.given("limit") && limit < 1 {
				return usagef("--limit must be positive")
			}
			data, err := p.readInput(ctx, args[0], largestData)
			if err != nil {
				return err
			}
			scenes, err := material.Reader{}.Scenes(args[0], data)
			if err != nil {
				return err
			} else if limit > 0 {
				scenes = scenes[:min(limit, len(scenes))]
			}
			return p.withSpeaker(ctx, func(model ports.Model, box *openBox) error {
				e, err := app.Evaluate(ctx, model, scenes, convention, p.console)
				if err == nil && box != nil {
					var taught []string
					taught, err = box.HellaSwagWarnings(ctx)
					e.Warnings = append(e.Warnings, taught...)
				}
				if err != nil {
					return err
				}
				for _, warning := range e.Warnings {
					p.warn(warning)
				}
				if rows {
					return printEach(p, e.Picks)
				}
				return p.printf(e, "acc       %.4f [%.4f, %.4f]\nacc_norm  %.4f [%.4f, %.4f]\nOver %s, in the %s convention, with 95%% intervals.\n",
					e.Acc, e.AccInterval[0], e.AccInterval[1], e.AccNorm, e.AccNormInterval[0], e.AccNormInterval[1], count(e.N, "scene", "scenes"), convention)
			})
		},
	}
	flags := command.Flags()
	flags.StringVar((*string)(&convention), "convention", string(curriculum.Harness), "whose `convention` to follow: harness or nanogpt")
	flags.IntVar(&limit, "limit", 0, "score only the first `n` rows")
	flags.BoolVar(&rows, "rows", false, "print each row's picks and log-probabilities as JSON, in place of the totals")
	return command
}
