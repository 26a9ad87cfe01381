package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sbox/app"
	"sbox/domain/pretraining"
)

type pretrainFlags struct {
	experimentFlags
	out             string
	until           int
	resume, batches bool
}

func (p *program) pretrainCommand() *cobra.Command {
	var flags pretrainFlags
	command := &cobra.Command{
		Use:   "pretrain [FILE|FOLDER]",
		Short: "Train a GPT-2 from nothing",
		Long: `Train a GPT-2 of any size by the recipe in a pretrain block, into a folder that both
sbox and Transformers load. An interrupted run is saved, and --resume then gives the
same bytes as if it had not stopped.`,
		Example: `  sbox pretrain experiments/pretraining/small.hcl
  sbox pretrain experiments/pretraining/small.hcl --var data=book.txt --out models/book --resume`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if flags.until < 0 {
				return usagef("--until must not be negative")
			} else if p.model != "" || p.box != "" || p.precision != "" && p.precision != "float32" {
				return usagef("a pretraining makes a new model, in float32, so it takes no --model, --box or --precision")
			}
			loaded, err := p.loadPretraining(args, flags.experimentFlags)
			if err != nil {
				return err
			}
			if steps := loaded.Recipe.Train.Steps; !p.given("until") || flags.until > steps {
				flags.until = steps
			}
			if flags.out == "" {
				flags.out = filepath.Join("models", loaded.Recipe.Name)
			}
			return p.withPretrainer(command.Context(), loaded, flags, func(t *app.Pretrainer) error { return p.pretrain(command.Context(), t, flags) })
		},
	}
	flags.addVariables(command)
	command.Flags().StringVar(&flags.out, "out", "", "the model's `folder` (default models/NAME)")
	command.Flags().BoolVar(&flags.resume, "resume", false, "go on from the folder's checkpoint, if it has one")
	command.Flags().IntVar(&flags.until, "until", 0, "stop once so many `steps` are done; 0 writes the untrained model (default all)")
	command.Flags().BoolVar(&flags.batches, "batches", false, "print each step's rows of tokens as JSON, and train on none")
	return command
}

// pretrained sums up a pretraining. Its speed is that of the steps of this command.
type pretrained struct {
	Folder          string                  `json:"folder"`
	Parameters      int64                   `json:"parameters"`
	Done            int                     `json:"steps_done"`
	Steps           int                     `json:"steps"`
	Epoch           int                     `json:"epoch"`
	Loss            *float64                `json:"loss"`
	Evaluation      *pretraining.Evaluation `json:"evaluation"`
	TokensPerSecond *float64                `json:"tokens_per_second"`
}

func (p *program) pretrain(ctx context.Context, t *app.Pretrainer, flags pretrainFlags) error {
	if flags.batches {
		return t.Batches(ctx, flags.until, func(step int, rows [][]int) error {
			return p.printJSON(map[string]any{"step": step, "learning_rate": t.Recipe.Train.Rate(step - 1), "rows": rows})
		})
	}
	info := t.Session.Model().Info()
	p.log.Info().Msgf("%s has %d parameters, and trains on %s from step %d", t.Recipe.Name, info.Parameters, info.Device, t.Done())
	if err := t.Run(ctx, flags.until); errors.Is(err, context.Canceled) {
		p.log.Info().Msgf("stopped after step %d; the same command with --resume goes on", t.Done())
		return err
	} else if err != nil {
		return err
	}
	result := pretrained{Folder: flags.out, Parameters: info.Parameters, Done: t.Done(), Steps: t.Recipe.Train.Steps, Epoch: t.Position.Epoch + 1}
	if t.Done() > 0 {
		result.Loss = &t.Losses[t.Done()-1]
	}
	if n := len(t.Evaluations); n > 0 {
		result.Evaluation = &t.Evaluations[n-1]
	}
	if t.Seconds > 0 {
		result.TokensPerSecond = new(float64(t.Tokens) / t.Seconds)
	}
	return p.print(result, result.write)
}

func (r pretrained) write(w io.Writer) error {
	lines := []string{fmt.Sprintf("%d of %s are done, in epoch %d of the data.", r.Done, count(r.Steps, "step", "steps"), r.Epoch)}
	figure := func(format string, value *float64) {
		if value != nil {
			lines = append(lines, fmt.Sprintf(format, *value))
		}
	}
	figure("  loss             %.4f", r.Loss)
	if e := r.Evaluation; e != nil && e.Step == r.Done {
		figure("  validation loss  %.4f", e.Loss)
		figure("  HellaSwag acc    %.4f", e.Acc)
		figure("  acc_norm         %.4f", e.AccNorm)
	}
	figure("  tokens a second  %.0f", r.TokensPerSecond)
	_, err := fmt.Fprintf(w, "%s\nThe model is in %s, which --model takes.\n", strings.Join(lines, "\n"), r.Folder)
	return err
}
