package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/life"
	"sbox/domain/procedure"
	"sbox/domain/training"
)

type markRow struct {
	Episode  string `json:"episode"`
	Correct  bool   `json:"correct"`
	Buffered bool   `json:"buffered"`
}

func (p *program) feedbackCommand() *cobra.Command {
	var correct, wrong bool
	command := &cobra.Command{
		Use:   "feedback [ID]",
		Short: "Mark an answer as correct or wrong",
		Long: `Mark an answer, or change its mark. A procedure's result is in the replay buffer for as long
as it is marked correct. ID is one that sbox ask --json or --file printed. Without one, the
last answer is marked.`,
		Example: `  sbox ask "What force gives 3 kg an acceleration of 4 m/s²?" && sbox feedback --correct
  sbox feedback list --synthetic 3
  sbox feedback train`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if correct == wrong {
				return usagef("give one of --correct and --wrong")
			}
			return p.withBox(command.Context(), func(box *openBox) error {
				e, err := box.Judge(command.Context(), strings.Join(args, ""), correct)
				if err != nil {
					return err
				}
				outcome := "wrong. It is not in the replay buffer."
				if e.Solved() {
					outcome = "correct. It is in the replay buffer."
				} else if correct {
					outcome = "correct. Only a procedure's result enters the replay buffer."
				}
				return p.printf(markRow{e.ID, correct, e.Solved()}, "Marked %q as %s\n", e.Said.Text, outcome)
			})
		},
	}
	command.Flags().BoolVar(&correct, "correct", false, "the answer is right")
	command.Flags().BoolVar(&wrong, "wrong", false, "the answer is wrong")
	command.AddCommand(p.feedbackListCommand(), p.feedbackTrainCommand())
	return command
}

// drillFlags say what rows are made of the replay buffer.
type drillFlags struct {
	procedure.Drill
	seed life.Seed
}

func (d *drillFlags) add(command *cobra.Command, synthetic int) {
	flags := command.Flags()
	flags.IntVar(&d.Synthetic, "synthetic", synthetic, "add `n` variants of each result")
	flags.StringVar((*string)(&d.Target), "target", string(procedure.Answer), "`what` the model is to write: answer, steps or call")
	flags.Uint64Var((*uint64)(&d.seed), "seed", 1, "the `seed` of the variants")
}

func (d *drillFlags) check() error {
	const most = 10_000
	if d.Synthetic < 0 || d.Synthetic > most || !slices.Contains(procedure.Targets(), d.Target) {
		return usagef("--synthetic must be from 0 to %d, and --target answer, steps or call", most)
	}
	return nil
}

func (p *program) feedbackListCommand() *cobra.Command {
	var drill drillFlags
	command := &cobra.Command{
		Use:     "list",
		Short:   "List the replay buffer, with the rows that a training makes of it",
		Example: "  sbox feedback list --synthetic 3",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := drill.check(); err != nil {
				return err
			}
			return p.withBox(command.Context(), func(box *openBox) error {
				buffer, err := box.Buffer(command.Context(), drill.Drill, drill.seed)
				if err == nil && len(buffer) == 0 {
					p.log.Info().Msg("the replay buffer is empty; sbox feedback --correct adds a procedure's result")
				}
				for i := 0; i < len(buffer) && err == nil; i++ {
					err = p.print(buffer[i], func(w io.Writer) error { return writeBuffered(w, buffer[i]) })
				}
				return err
			})
		},
	}
	drill.add(command, 0)
	return command
}

func writeBuffered(w io.Writer, b app.Buffered) error {
	lines := []string{fmt.Sprintf("%s  %s = %s", b.Episode, b.Chain, b.Result().Text)}
	for _, row := range b.Rows {
		lines = append(lines, fmt.Sprintf("  %-9s  %s", row.Kind, strings.ReplaceAll(row.Prompt+row.Answer, "\n", " ")))
	}
	if len(b.Rows) == 0 {
		lines = append(lines, "  not trained on: its lesson or its formula no longer gives it")
	}
	_, err := fmt.Fprintln(w, render.Printable(strings.Join(lines, "\n")))
	return err
}

func (p *program) feedbackTrainCommand() *cobra.Command {
	var drill drillFlags
	options := app.SleepOptions{LoRA: training.DefaultLoRA(training.DefaultRank), Recipe: training.SleepRecipe(), Regimen: training.SleepRegimen()}
	options.Recipe.Replay = training.Replay{Ratio: 0.5, Hold: training.HoldExposures}
	command := &cobra.Command{
		Use:     "train",
		Short:   "Train the box's weights on the replay buffer",
		Example: "  sbox feedback train --box my.box",
		Long: `Continue the box's adapter on the replay buffer, with replay of the facts that it has learned.
Unlike a sleep, this has no check; sbox adapters rollback undoes it.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := drill.check(); err != nil {
				return err
			} else if steps := options.Regimen.Steps; steps < 1 || steps > mostSteps {
				return usagef("--steps must be from 1 to %d", mostSteps)
			}
			options.Seed = drill.seed
			return p.withBoxFor(command.Context(), use{mode: episode.Model}, func(box *openBox) error {
				done, err := p.boxLab().Drill(command.Context(), box.Box, drill.Drill, options)
				if err != nil {
					return err
				}
				t := done.Training
				return p.printf(map[string]any{"training": t, "version": done.Version},
					"Trained for %s on %d rows of results and %d synthetic ones.\nKept as version %d; sbox adapters rollback undoes that.\n",
					count(t.Steps, "step", "steps"), t.OtherRows[training.Solved], t.OtherRows[training.Synthetic], done.Version)
			})
		},
	}
	drill.add(command, 100)
	command.Flags().IntVar(&options.Regimen.Steps, "steps", training.DefaultRegimen().Steps, "train on the buffer for so many `steps`")
	return command
}
