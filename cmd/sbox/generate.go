package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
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
	var chat bool
	var system string
	command := &cobra.Command{
		Use:   "generate TEXT",
		Short: "Continue a text with the model",
		Long: `Continue a text, or standard input for "-", and print the continuation as it is written. With
--box, the box's model and adapter write it. Under --json, each token comes with its log-probability.`,
		Example: `  sbox generate "The lighthouse keeper" --max-tokens 20
  sbox generate "Once" --temperature 0.8 --seed 7 --json
  sbox generate "Why is the sea salty?" --chat --model HuggingFaceTB/SmolLM2-135M-Instruct`,
		Args: needs(math.MaxInt, `a text, or "-" for standard input`),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if prompt.MaxTokens < 1 || prompt.TopK < 0 || !(prompt.Temperature >= 0) || math.IsInf(prompt.Temperature, 0) {
				return usagef("--max-tokens must be positive, and --temperature and --top-k not negative")
			}
			if prompt.Text, err = p.textArgument(command.Context(), args); err != nil {
				return err
			}
			if chat || command.Flags().Changed("system") {
				if prompt.Messages = []ports.Message{{Role: ports.FromUser, Content: prompt.Text}}; system != "" {
					prompt.Messages = slices.Insert(prompt.Messages, 0, ports.Message{Role: ports.FromSystem, Content: system})
				}
			}
			return p.withSpeaker(command.Context(), func(model ports.Model, _ *openBox) error {
				if !p.given("max-tokens") {
					prompt.MaxTokens = min(prompt.MaxTokens, max(1, model.Info().Context/2))
				}
				return p.generate(command.Context(), model, prompt)
			})
		},
	}
	flags := command.Flags()
	flags.IntVar(&prompt.MaxTokens, "max-tokens", 32, "the most `tokens` to write")
	flags.Float64Var(&prompt.Temperature, "temperature", 0, "sample at this `temperature`; 0 takes the likeliest token")
	flags.IntVar(&prompt.TopK, "top-k", 0, "sample among only the `k` likeliest tokens")
	flags.Uint64Var(&prompt.Seed, "seed", 0, "the `seed` to sample from")
	flags.StringArrayVar(&prompt.Stop, "stop", nil, "stop at this `text`; may be repeated")
	flags.BoolVar(&chat, "chat", false, "give the text as a user's message, through the model's chat template")
	flags.StringVar(&system, "system", "", "a system `message` to put before it; implies --chat")
	return command
}

func (p *program) generate(ctx context.Context, model ports.Model, prompt ports.Prompt) (err error) {
	streamer, streams := model.(ports.Streamer)
	if p.json || !streams {
		completions, err := model.Generate(ctx, []ports.Prompt{prompt})
		if err != nil {
			return err
		}
		return p.printf(completions[0], "%s\n", render.Printable(completions[0].Text))
	}
	begun := false
	show := func(piece string) {
		if begun = true; err == nil {
			_, err = fmt.Fprint(os.Stdout, render.Printable(piece))
		}
	}
	_, failure := streamer.Stream(ctx, prompt, show)
	if begun || failure == nil {
		show("\n")
	}
	return errors.Join(failure, err)
}

// withSpeaker calls do with the model of the box that --box names, or else with a model alone and no box.
func (p *program) withSpeaker(ctx context.Context, do func(ports.Model, *openBox) error) (err error) {
	if p.box != "" {
		return p.withBoxFor(ctx, use{mode: episode.Model, makes: p.model != ""}, func(box *openBox) error { return do(box.Model(), box) })
	}
	open := &models{program: p}
	defer closing(&err, open)
	model, _, err := open.load(ctx, app.ModelChoice{Source: cmp.Or(anchored(p.model), defaultModel), Precision: experiment.Precision(p.precision)})
	if err != nil {
		return err
	}
	return do(model, nil)
}

// textArgument returns the arguments as one text, or standard input for "-".
func (p *program) textArgument(ctx context.Context, args []string) (string, error) {
	if len(args) > 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	data, err := p.readInput(ctx, "-", largestText)
	return string(data), err
}
