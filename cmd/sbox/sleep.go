package main

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/inmem"
	"sbox/adapters/render"
	"sbox/adapters/system"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/training"
)

const mostSteps = 1_000_000

// boxLab keeps what is made of a box's records out of the shared cache, which a purge does not reach.
func (p *program) boxLab() app.Lab {
	return app.Lab{Cache: inmem.NewCache(), Meter: system.Meter{}, Progress: p.console, Log: p.log}
}

func usualSleep() app.SleepOptions {
	return app.SleepOptions{
		LoRA: training.DefaultLoRA(training.DefaultRank), Recipe: training.SleepRecipe(), Regimen: training.SleepRegimen(), Tolerance: training.DefaultTolerance(), Seed: 1,
	}
}

// mastery returns what the box's life requires of a lesson before it reaches the weights.
func (b *openBox) mastery() (required app.Mastery) {
	switch life := b.settings.Life; {
	case life == nil || !life.RequireMastery:
		return required
	case life.World.Source == workspace.Own:
		return app.OfAll
	}
	return app.OfGiven
}

func (p *program) sleepCommand() *cobra.Command {
	options := usualSleep()
	var retrain bool
	command := &cobra.Command{
		Use:   "sleep",
		Short: "Consolidate, and train the box's weights on its verified facts",
		Long: `Consolidate, then train the box's adapter on the verified facts that it has not learned, and
to refuse what it was never taught. The new adapter is kept only if it has learned them, and
old facts and general text have held up. If it is not kept, the exit code is 3.`,
		Example: `  sbox sleep --box my.box
  sbox ask --box my.box --mode model --no-recall "What is the color of Velmite?"`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			r, t := options.Regimen, options.Tolerance
			if r.Steps < 0 || r.Steps > mostSteps || p.given("steps") && r.Steps == 0 || !(r.LearningRate > 0) || math.IsInf(r.LearningRate, 0) {
				return usagef("--steps must be from 1 to %d, and --learning-rate a number above 0", mostSteps)
			}
			if !(t.Learning >= 0 && t.Learning <= 1 && t.Forgetting >= 0 && t.Forgetting <= 1 && t.Perplexity >= 0) {
				return usagef("--min-learning and --max-forgetting must be from 0 to 1, and --max-perplexity-rise not negative")
			}
			if retrain {
				options.Recipe.Replay.Policy = training.Retrain
			}
			return p.withBoxFor(command.Context(), use{mode: episode.Model, local: true}, func(box *openBox) error {
				options.Mastery = box.mastery()
				slept, err := p.boxLab().Sleep(command.Context(), box.Box, options)
				if err != nil {
					return err
				}
				p.showConflicts(slept.Consolidated.Contradictions)
				if err := p.print(slept, func(w io.Writer) error { return writeSlept(w, slept) }); err != nil {
					return err
				}
				if slept.Training != nil && !slept.Training.Check.Kept {
					return exitCode(exitCriterion)
				}
				return nil
			})
		},
	}
	flags := command.Flags()
	flags.IntVar(&options.Regimen.Steps, "steps", 0, "train for so many `steps` (default: by the number of facts)")
	flags.Float64Var(&options.Regimen.LearningRate, "learning-rate", options.Regimen.LearningRate, "the highest learning `rate`")
	flags.Uint64Var((*uint64)(&options.Seed), "seed", 1, "the `seed` of the rows and their order")
	flags.BoolVar(&retrain, "retrain", false, "begin a new adapter, and train it on every verified fact")
	flags.Float64Var(&options.Tolerance.Learning, "min-learning", options.Tolerance.Learning, "the least `share` of new facts that must be answered")
	flags.Float64Var(&options.Tolerance.Forgetting, "max-forgetting", options.Tolerance.Forgetting, "the greatest `share` of old facts that may be lost")
	flags.Float64Var(&options.Tolerance.Perplexity, "max-perplexity-rise", options.Tolerance.Perplexity, "the greatest `share` by which perplexity may exceed the base model's")
	return command
}

func writeSlept(w io.Writer, slept app.Slept) error {
	const mostNamed = 10
	t, other := slept.Training, ""
	if n := len(slept.Withheld); n > 0 {
		names := render.Printable(strings.Join(slept.Withheld[:min(n, mostNamed)], ", "))
		if other = "other "; n > mostNamed {
			names += fmt.Sprintf(" and %d more", n-mostNamed)
		}
		if _, err := fmt.Fprintf(w, "This box's life requires mastery, so %s with no passed test stayed out: %s. sbox live sets the tests.\n", count(n, "lesson", "lessons"), names); err != nil {
			return err
		}
	}
	if slept.Remote {
		_, err := fmt.Fprintln(w, "Consolidated. No weights changed: the model is on a server, and cannot be trained from here.")
		return err
	} else if t == nil {
		_, err := fmt.Fprintf(w, "Consolidated. The weights are unchanged: there is no %sverified fact that they have not learned.\n", other)
		return err
	}
	lines := []string{fmt.Sprintf("Trained for %s on %s and %d old.", count(t.Steps, "step", "steps"), count(t.NewFacts, "new fact", "new facts"), t.OldFacts)}
	tally := func(name, verb string, n training.Tally, more string) {
		if n.Of > 0 {
			lines = append(lines, fmt.Sprintf("  %-14s %d of %d %s%s", name, n.Right, n.Of, verb, more))
		}
	}
	tally("new facts", "right", t.Check.New, "")
	tally("old facts", "right", t.Check.Old, fmt.Sprintf(", %d before", t.Check.OldBefore.Right))
	tally("unknown names", "refused", t.Check.Unknown, "")
	lines = append(lines, fmt.Sprintf("  %-14s perplexity %+.1f%% on the base model's", "general text", 100*t.Check.PerplexityRise))
	if t.Unreached > 0 {
		lines = append(lines, fmt.Sprintf("The steps had no room for %s.", count(t.Unreached, "fact", "facts")))
	}
	if t.Check.Kept {
		lines = append(lines, fmt.Sprintf("Kept as version %d; sbox adapters rollback undoes that.", slept.Version))
	} else {
		lines = append(lines, "Not kept: "+strings.Join(t.Check.Failures, "; ")+".", "The weights are as they were. Try more --steps, another --seed, or --retrain.")
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}
