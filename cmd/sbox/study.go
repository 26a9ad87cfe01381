package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/domain/life"
	"sbox/domain/source"
)

func (p *program) studyCommand() *cobra.Command {
	var flags webFlags
	var stage string
	var searches int
	var again, review, export bool
	command := &cobra.Command{
		Use:   "study TOPIC",
		Short: "Have a box learn about a topic or a question from the web, or from a folder",
		Long: `Search, read, verify what independent sources agree on, teach that with exercises, and schedule
their review. The web is off until --search names an engine. The box remembers that, with
--trust, --allow, --agree, --pages and --teacher; "none" clears one.`,
		Example: `  sbox study tides --search ./papers
  sbox study "How deep is Lake Baikal?" --search searxng:http://localhost:8888
  sbox study tides --search wikipedia --trust en.wikipedia.org
  sbox study --review
  sbox study --export > studied.jsonl`,
		RunE: func(command *cobra.Command, args []string) error {
			ctx, topic := command.Context(), source.Topic(strings.TrimSpace(strings.Join(args, " ")))
			switch {
			case export:
				return p.exportStudied(ctx, topic)
			case topic == "" && !review && !flags.given(p):
				return usagef("give a topic or a question, as in: sbox study tides --search ./papers")
			case topic != "" && review:
				return usagef("--review takes no topic")
			case topic != "" && topic.Check() != nil:
				return usagef("%w", topic.Check())
			case stage != "" && !slices.Contains(life.Stages(), life.Stage(stage)):
				return usagef("--stage must be one of %v, and not %q", life.Stages(), stage)
			case searches < 0:
				return usagef("--searches must not be negative")
			}
			if _, err := flags.over(p, source.DefaultSettings()); err != nil {
				return err
			} else if !p.given("search") && !p.hasBox() && !review {
				return errWebOff
			}
			return p.withBoxFor(ctx, use{makes: !review, embeds: true, searches: true}, func(box *openBox) error {
				before := box.web()
				if err := box.rememberWeb(flags); err != nil {
					return err
				} else if topic == "" {
					return box.review(ctx, review)
				}
				student, err := box.student(ctx)
				if err != nil {
					return err
				}
				student.Budget, student.Again, student.Stage = searches, again || !slices.Equal(before.Search, box.web().Search) || !slices.Equal(before.Trust, box.web().Trust), life.Stage(stage)
				report, err := student.Study(ctx, topic)
				if err == nil {
					err = p.print(report, func(w io.Writer) error { return render.Study(w, report) })
				}
				if err == nil && report.Failed {
					return exitCode(exitFailure)
				}
				return errors.Join(err, box.Embed(ctx))
			})
		},
	}
	flags.add(command)
	command.Flags().StringVar(&stage, "stage", "", "the `stage` to adapt the lessons to (default that of the box's life, or adulthood)")
	command.Flags().IntVar(&searches, "searches", 10, "make at most `n` searches; each engine takes one")
	command.Flags().BoolVar(&again, "again", false, "search even for what the box knows")
	command.Flags().BoolVar(&review, "review", false, "set the exercises that have fallen due, with no topic")
	command.Flags().BoolVar(&export, "export", false, "print the verified lessons, of the topic or of all, as a curriculum")
	command.MarkFlagsMutuallyExclusive("review", "export")
	return command
}

func (b *openBox) review(ctx context.Context, wanted bool) error {
	p := b.models.program
	if !wanted {
		return p.printf(b.web(), "The box searches: %s\n", render.Printable(strings.Join(append(b.web().Search, "nothing")[:max(1, len(b.web().Search))], ", ")))
	}
	done, err := b.Student(b.web(), nil).Review(ctx)
	if len(done) == 0 && err == nil {
		p.log.Info().Msg("no review is due")
	}
	for _, e := range done {
		err = errors.Join(err, p.printf(e, "%s\n", render.Printable(render.Exercise(e))))
	}
	return err
}

func (p *program) exportStudied(ctx context.Context, topic source.Topic) error {
	return p.withBox(ctx, func(box *openBox) error {
		rows, err := box.Studied(ctx, topic)
		if err == nil && len(rows) == 0 {
			return errors.New(strings.TrimSuffix("no study has verified a lesson on "+string(topic), " on "))
		}
		return errors.Join(err, printEach(p, rows))
	})
}

func (p *program) sourcesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sources [URL]",
		Short: "List the pages that a box has read, or show one with its claims",
		Long:  "List the pages that a box has read. With a URL, or part of one, show each claim and its passage.\n--json also has the snapshots, the earlier ones included.",
		Example: `  sbox sources
  sbox sources --json en.wikipedia.org`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withBox(command.Context(), func(box *openBox) error {
				records, err := box.Sources(command.Context())
				records = slices.DeleteFunc(records, func(r source.Record) bool { return len(args) > 0 && !strings.Contains(r.URL, args[0]) })
				if slices.SortFunc(records, func(a, b source.Record) int { return strings.Compare(a.URL, b.URL) }); len(records) == 0 && err == nil {
					p.log.Info().Msgf("the box has read no %spage; sbox study reads some", strings.Repeat("such ", len(args)))
				}
				for _, r := range records {
					text := fmt.Sprintf("%s\n  %s; published %s, retrieved %s; licence %s; SHA-256 %.12s; %s, %s\n", r.URL, r.Title, known(dayOf(r.Published)), r.Retrieved.Format(time.RFC3339),
						known(r.License), r.SHA256, count(len(r.Claims), "claim", "claims"), count(len(r.Earlier), "earlier snapshot", "earlier snapshots"))
					for i := 0; len(args) > 0 && i < len(r.Claims); i++ {
						text += fmt.Sprintf("  - %s\n      %q\n", r.Claims[i].Text, r.Claims[i].Passage)
					}
					err = errors.Join(err, p.printf(r, "%s", render.Printable(text)))
				}
				return err
			})
		},
	}
}
