package main

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/ports"
)

func (p *program) generateCommand() *cobra.Command {
	var prompt ports.Prompt
	command := &cobra.Command{
		Use:   "generate TEXT",
		Short: "Continue a text with the model",
		Long: `Continue a text, or standard input for "-", and print the continuation. With --box, the
box's model and adapter write it. Under --json, each token comes with its log-probability.`,
		Example: `  sbox generate "The lighthouse keeper" --max-tokens 20
  sbox generate "Once" --temperature 0.8 --seed 7 --json`,
		Args: needs(math.MaxInt, `a text, or "-" for standard input`),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if prompt.MaxTokens < 1 || prompt.TopK < 0 || !(prompt.Temperature >= 0) || math.IsInf(prompt.Temperature, 0) {
				return usagef("--max-tokens must be positive, and --temperature and --top-k not negative")
			}
			if prompt.Text, err = textArgument(command.Context(), args); err != nil {
				return err
			}
			var completions []ports.Completion
			err = p.withSpeaker(command.Context(), func(model ports.Model) (err error) {
				completions, err = model.Generate(command.Context(), []ports.Prompt{prompt})
				return err
			})
			if err != nil {
				return err
			}
			lines := strings.Split(completions[0].Text, "\n")
			for i, line := range lines {
				lines[i] = render.Printable(line)
			}
			return p.printf(completions[0], "%s\n", strings.Join(lines, "\n"))
		},
	}
	flags := command.Flags()
	flags.IntVar(&prompt.MaxTokens, "max-tokens", 32, "the most `tokens` to write")
	flags.Float64Var(&prompt.Temperature, "temperature", 0, "sample at this `temperature`; 0 takes the likeliest token")
	flags.IntVar(&prompt.TopK, "top-k", 0, "sample among only the `k` likeliest tokens")
	flags.Uint64Var(&prompt.Seed, "seed", 0, "the `seed` to sample from")
	flags.StringArrayVar(&prompt.Stop, "stop", nil, "stop at this `text`; may be repeated")
	return command
}

// withSpeaker calls do with the model of the box that --box names, or else with a model alone.
func (p *program) withSpeaker(ctx context.Context, do func(ports.Model) error) (err error) {
	if p.box != "" {
		return p.withBoxFor(ctx, use{mode: episode.Model, makes: true}, func(box *openBox) error { return do(box.Model()) })
	}
	open := &models{program: p}
	defer closing(&err, open)
	model, _, err := open.load(ctx, app.ModelChoice{Source: cmp.Or(anchored(p.model), defaultModel), Precision: experiment.Precision(p.precision)})
	if err != nil {
		return err
	}
	return do(model)
}

// textArgument returns the arguments as one text, or standard input for "-".
func textArgument(ctx context.Context, args []string) (string, error) {
	if len(args) > 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	data, err := readInput(ctx, "-")
	return string(data), err
}
