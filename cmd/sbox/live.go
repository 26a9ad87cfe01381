package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/training"
	"sbox/domain/tutor"
)

// liveFlags are what the command line says of a box's life.
type liveFlags struct {
	worldFlags
	workspace.Life
	span    experiment.Span
	without []string
	verify  bool
}

func (p *program) liveCommand() *cobra.Command {
	var f liveFlags
	command := &cobra.Command{
		Use:   "live",
		Short: "Move a box's life on, from where it stopped",
		Long: `Take a box through days of lessons, tests, reviews and work, and train its weights each night.
It goes on until only reviews are left, or as far as --max-lessons or --days allow.

The world is the box's own verified lessons or, in an empty box, an invented one. The box
remembers the world and the ways of living in it. Ctrl-C loses at most the day or night in hand.`,
		Example: `  sbox live --box pupil.box --size small --max-lessons 10
  sbox status --box pupil.box
  sbox live --box my.box --world lessons.jsonl --tasks tasks.csv --verify`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			settings, err := p.lifeSettings(f)
			if err != nil {
				return err
			}
			// A bad file makes no box.
			world, err := readWorld(settings.World, f.seed)
			if err != nil {
				return err
			}
			speaks := use{mode: settings.Mode, makes: true, embeds: !settings.NoRecall, searches: !settings.NoRecall, trains: !settings.NoTrain}
			return p.withBoxFor(ctx, speaks, func(box *openBox) error {
				if world, err = p.boxWorld(ctx, box, &settings.World, world, f.seed); err != nil {
					return err
				}
				box.settings.Life = &settings
				if err := workspace.WriteSettings(box.dir, box.settings); err != nil {
					return err
				}
				options := app.LiveOptions{World: world, Ways: life.DefaultWays(), Span: f.span, Seed: f.seed, Lived: p.printDay}
				if options.Ways.Without, options.Ways.RequireMastery = settings.Without, settings.RequireMastery; !settings.NoTrain {
					options.Nights = &app.SleepOptions{LoRA: training.DefaultLoRA(training.DefaultRank), Recipe: training.NightRecipe(), Regimen: training.NightRegimen()}
				}
				lived, err := p.boxLab().Live(ctx, box.Box, options)
				if err != nil {
					return err
				}
				return p.print(livedRow{Lived: lived}, func(w io.Writer) error { return writeLived(w, lived) })
			})
		},
	}
	flags := command.Flags()
	flags.IntVar(&f.span.Lessons, "max-lessons", 0, "stop once `n` new lessons have been given and tested")
	flags.IntVar(&f.span.Days, "days", 0, "live `n` days")
	flags.StringVar(&f.world.Source, "world", "", "a `file` of lessons, or "+workspace.Invented+", or "+workspace.Own+" for the box's lessons")
	flags.BoolVar(&f.verify, "verify", false, "say that you have reviewed the sources of --world's file")
	f.add(command)
	flags.StringVar((*string)(&f.Mode), "mode", string(episode.Hybrid), "`how` the learner answers: safe, hybrid or model")
	flags.BoolVar(&f.NoRecall, "no-recall", false, "answer from the weights alone")
	flags.BoolVar(&f.NoTrain, "no-train", false, "leave the weights alone")
	flags.BoolVar(&f.RequireMastery, "require-mastery", false, "train on a lesson only once its test is passed")
	flags.StringSliceVar(&f.without, "without", nil, fmt.Sprintf("switch `parts` off, among %v", life.Parts()))
	return command
}

// lifeSettings returns the box's, with whatever the command line gives in their place.
func (p *program) lifeSettings(f liveFlags) (workspace.Life, error) {
	s := workspace.Life{Mode: f.Mode}
	if dir, err := p.boxDir(); err == nil {
		// Opening the box reports what is wrong with its settings.
		if settings, _ := workspace.ReadSettings(dir); settings.Life != nil {
			s = *settings.Life
		}
	}
	for name, set := range map[string]func(){
		"mode": func() { s.Mode = f.Mode }, "no-recall": func() { s.NoRecall = f.NoRecall }, "no-train": func() { s.NoTrain = f.NoTrain },
		"require-mastery": func() { s.RequireMastery = f.RequireMastery },
		"without":         func() { s.Without = nil },
	} {
		if p.given(name) {
			set()
		}
	}
	for _, part := range f.without {
		s.Without = append(s.Without, life.Part(part))
	}
	if p.given("no-recall") && s.NoRecall && !p.given("mode") {
		s.Mode = episode.Model
	}
	unknown := slices.IndexFunc(s.Without, func(part life.Part) bool { return !slices.Contains(life.Parts(), part) })
	switch {
	case p.given("max-lessons") && f.span.Lessons < 1 || p.given("days") && f.span.Days < 1:
		return s, usagef("--max-lessons and --days must be at least 1")
	case f.span.Days > mostDays:
		return s, usagef("--days must be at most %d", mostDays)
	case !slices.Contains(episode.Modes(), s.Mode):
		return s, usagef("--mode must be safe, hybrid or model, and not %q", s.Mode)
	case unknown >= 0:
		return s, usagef("--without takes %v, and not %q", life.Parts(), s.Without[unknown])
	case s.NoRecall && s.Mode != episode.Model:
		return s, usagef("--no-recall goes only with --mode model; --no-recall=false undoes an earlier one")
	case s.RequireMastery && (s.NoRecall || slices.Contains(s.Without, life.Mastery)):
		return s, usagef("with --require-mastery a lesson must pass its test before it reaches the weights, which takes mastery and recall")
	}
	var err error
	if s.World, err = f.over(s.World, p.given); err == nil && p.given("world") && s.World.IsFile() && !f.verify {
		err = usagef("a life is taught and marked by its world; give --verify once you have reviewed the sources of %s", f.world.Source)
	}
	return s, err
}

func (p *program) printDay(r tutor.Report) error {
	for _, id := range r.Closed {
		p.log.Warn().Msgf("lesson %q has been corrected or retired in the box, so the life asks about it no more", id)
	}
	return p.print(r, func(w io.Writer) error {
		text := ""
		for _, summary := range r.Ended {
			text += render.Stage(summary) + "\n"
		}
		_, err := fmt.Fprintf(w, "Day %d, %s: %s, %d newly mastered, %d of %d answers right.\n%s", r.Day, r.Stage, count(r.Lessons, "new lesson", "new lessons"), r.Mastered, r.Right, r.Questions, text)
		return err
	})
}

// A livedRow leaves out what only a trial has.
type livedRow struct {
	experiment.Lived
	Phase *string `json:"phase,omitempty"`
	Spend *int    `json:"spend,omitempty"`
}

func writeLived(w io.Writer, l experiment.Lived) error {
	next := map[bool]string{true: "The life is complete, and only reviews are left."}[l.Complete]
	if l.Stalled {
		next = fmt.Sprintf("The life has stalled: too little of %s could be mastered. Try another --mode, or go on --without mastery.", l.Stage)
	}
	_, err := fmt.Fprintf(w, "Lived %s: %d of %s given, and %d mastered. %s\n",
		count(l.Days, "day", "days"), l.Taught, count(l.Lessons, "lesson", "lessons"), l.Mastered, cmp.Or(next, "sbox live goes on from here."))
	return err
}
