package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"sbox/adapters/material"
	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
)

func (p *program) teachCommand() *cobra.Command {
	var verify bool
	var options ports.LessonOptions
	command := &cobra.Command{
		Use:   "teach FILE",
		Short: "Teach a box a file of lessons",
		Long: `Teach a box the lessons in a JSONL, JSON, CSV, TSV, Markdown or text file, or on standard
input for "-". A bad file teaches nothing, and teaching a lesson again changes nothing.
Safe answers come only from verified lessons; teach a file again with --verify to verify it.`,
		Example: `  sbox teach curricula/intro.jsonl --verify
  sbox teach notes.md --verify --source notes.md --license private`,
		Args: needs(1, "one file of lessons"),
		RunE: func(command *cobra.Command, args []string) error {
			data, err := p.readInput(command.Context(), args[0], largestData)
			if err != nil {
				return err
			}
			lessons, err := material.Reader{}.Lessons(args[0], data, options)
			if err != nil {
				return err
			}
			return p.withBoxFor(command.Context(), use{makes: true, embeds: true}, func(box *openBox) error {
				learned, err := box.Teach(command.Context(), lessons, verify)
				if err != nil {
					return err
				}
				p.showConflicts(learned.Conflicts)
				p.showGaps(learned.Gaps)
				if options.SourceURL != "" && learned.Lessons > 0 {
					if err := p.showLeftOver(command.Context(), box, options.SourceURL, lessons); err != nil {
						return err
					}
				}
				if !verify && learned.Facts > 0 {
					p.log.Info().Msg("these facts are unverified, so safe answers will not use them; teach the file again with --verify once you have checked it")
				}
				err = p.printf(learned, "Taught %s (%d known already): %s, %d newly verified, %d merged, %d superseded.\n",
					count(learned.Lessons, "lesson", "lessons"), learned.Known, count(learned.Facts, "fact", "facts"),
					learned.Verified, learned.Merged, learned.Superseded)
				// The lessons are kept by now. If this is cut short, the next search finishes it.
				return errors.Join(err, box.Embed(command.Context()))
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&verify, "verify", false, "say that you have reviewed the lessons' sources")
	flags.StringVar(&options.SourceURL, "source", "", "the source `URL` of lessons that give none")
	flags.StringVar(&options.License, "license", "", "the `license` of lessons that give none")
	flags.StringToStringVar(&options.Map, "map", nil, "the file's own name for a key, as `key=column`; may be repeated")
	flags.BoolVar(&options.HellaSwag, "hellaswag", false, "say that the file is HellaSwag, and teach each scene with its right ending")
	return command
}

func (p *program) showLeftOver(ctx context.Context, box *openBox, source string, lessons []curriculum.Lesson) error {
	const mostShown = 5
	facts, err := box.LeftOver(ctx, source, lessons)
	for _, f := range facts[:min(len(facts), mostShown)] {
		p.log.Warn().Msgf("%q has the same source and is not in this file; if it no longer holds: sbox facts retire %s", f.Text, f.ID)
	}
	if rest := len(facts) - mostShown; rest > 0 {
		p.log.Warn().Msgf("and %d more; sbox facts list has them all", rest)
	}
	return err
}

func (p *program) showConflicts(conflicts []memory.Conflict) {
	const mostShown = 10
	for _, c := range conflicts[:min(len(conflicts), mostShown)] {
		remedy := "to undo that: sbox facts restore " + c.Fact
		if c.Reason != fact.Contradicted {
			remedy += "; if both hold: sbox facts keep " + c.Fact
		}
		p.log.Warn().Msgf("%q gives way to %q (%s); %s", c.Lost, c.Won, c.Reason, remedy)
	}
	if rest := len(conflicts) - mostShown; rest > 0 {
		p.log.Warn().Msgf("and %d more; see sbox facts list --status superseded,retired", rest)
	}
}
