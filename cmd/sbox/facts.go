package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/app"
	"sbox/domain/curriculum"
	"sbox/domain/fact"
)

var needsID = needs(math.MaxInt, "the id of a fact or a lesson")

func (p *program) factsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "facts",
		Short: "List and edit a box's facts",
		Long: `List and edit a box's facts. An ID is a fact's, or a lesson's for all of its facts.
Each edit prints the facts as they then stand, is journalled, and erases nothing.`,
		Example: "  sbox facts list\n  sbox facts correct velmite-color --value blue",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	byID := func(verb, short string, view func(io.Writer, []fact.Fact) error, do func(*app.Box, context.Context, []string) ([]fact.Fact, error)) *cobra.Command {
		return &cobra.Command{
			Use: verb + " ID...", Short: short, Example: "  sbox facts " + verb + " velmite-color", Args: needsID,
			RunE: func(command *cobra.Command, ids []string) error {
				return p.withBox(command.Context(), func(box *openBox) error {
					facts, err := do(box.Box, command.Context(), ids)
					return p.printFacts(view, facts, err)
				})
			},
		}
	}
	command.AddCommand(
		p.factsListCommand(),
		byID("show", "Show all that is known of facts", render.FactDetails, (*app.Box).Show),
		byID("history", "List facts with all that repeat, rival or correct them", render.Facts, (*app.Box).History),
		p.factsAboutCommand(),
		p.factsAddCommand(),
		byID("verify", "Say that you have checked facts", render.Facts, (*app.Box).Verify),
		p.factsCorrectCommand(),
		byID("retire", "Take facts out of use", render.Facts, (*app.Box).Retire),
		byID("restore", "Put retired or superseded facts back in use", render.Facts, (*app.Box).Restore),
		byID("keep", "Put superseded facts back in use, beside what superseded them", render.Facts, (*app.Box).Keep),
	)
	return command
}

// printFacts prints facts, unless getting them failed.
func (p *program) printFacts(view func(io.Writer, []fact.Fact) error, facts []fact.Fact, err error) error {
	switch {
	case err != nil:
		return err
	case len(facts) == 0:
		p.log.Info().Msg("no fact matches")
		return nil
	case p.json:
		return printEach(p, facts)
	}
	return view(p.stdout, facts)
}

func (p *program) factsListCommand() *cobra.Command {
	var filter app.FactFilter
	var all bool
	var statuses []string
	command := &cobra.Command{
		Use:     "list [TEXT]",
		Short:   "List the active facts, or those that hold a text",
		Example: "  sbox facts list --unverified\n  sbox facts list velmite --all",
		RunE: func(command *cobra.Command, args []string) error {
			for _, status := range statuses {
				if filter.Statuses = append(filter.Statuses, fact.Status(status)); !slices.Contains(fact.Statuses(), fact.Status(status)) {
					return usagef("--status must be among %s, and not %q", strings.Trim(fmt.Sprint(fact.Statuses()), "[]"), status)
				}
			}
			if filter.Text = strings.Join(args, " "); all {
				filter.Statuses = fact.Statuses()
			}
			return p.withBox(command.Context(), func(box *openBox) error {
				facts, err := box.Facts(command.Context(), filter)
				return p.printFacts(render.Facts, facts, err)
			})
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list facts of every status")
	command.Flags().StringSliceVar(&statuses, "status", nil, "list facts of these `statuses`: active, merged, superseded or retired")
	command.Flags().BoolVar(&filter.Unverified, "unverified", false, "list only facts that are not verified")
	command.MarkFlagsMutuallyExclusive("all", "status")
	return command
}

func (p *program) factsAboutCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "about NAME",
		Short:   "Show a concept's summary, and what it is linked to",
		Example: "  sbox facts about Velmite",
		Args:    needs(math.MaxInt, "a subject or a concept"),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withBox(command.Context(), func(box *openBox) error {
				concept, err := box.About(command.Context(), strings.Join(args, " "))
				if err != nil {
					return err
				}
				if len(concept.Cites)+len(concept.Neighbors) == 0 {
					p.log.Info().Msg("no active fact has that subject or concept; sbox facts list TEXT finds those that mention it")
				}
				return p.print(concept, func(w io.Writer) error { return render.Concept(w, concept) })
			})
		},
	}
}

func (p *program) factsAddCommand() *cobra.Command {
	var lesson curriculum.Lesson
	var verify bool
	var validFrom string
	var confidence float64
	command := &cobra.Command{
		Use:   "add [TEXT]",
		Short: "Teach a sentence, or a subject, relation and value",
		Example: `  sbox facts add "The color of Velmite is green." --verify
  sbox facts add --subject Oda --relation "works at" --value Brill --verify
  sbox facts add "Light the kiln" --step "Open the flue" --step "Strike a match"`,
		RunE: func(command *cobra.Command, args []string) error {
			lesson.Summary = strings.TrimSpace(strings.Join(args, " "))
			if !lesson.Structured() && (lesson.Summary == "" || lesson.Claim != fact.Claim{}) {
				return usagef("give a sentence, or all of --subject, --relation and --value")
			}
			if len(lesson.Steps) > 0 && (lesson.Structured() || slices.ContainsFunc(lesson.Steps, func(step string) bool { return strings.TrimSpace(step) == "" })) {
				return usagef("each --step needs a text, and they go with a goal in place of --subject, --relation and --value")
			}
			if !(confidence >= 0 && confidence <= 1) {
				return usagef("--confidence must be from 0 to 1")
			}
			if _, err := endOf("valid-from", validFrom); err != nil {
				return err
			}
			if lesson.ValidFrom, _ = fact.ParseDate(validFrom); command.Flag("confidence").Changed {
				lesson.Confidence = &confidence
			}
			return p.withBoxFor(command.Context(), use{makes: true}, func(box *openBox) error {
				facts, conflicts, err := box.Add(command.Context(), lesson, verify)
				p.showConflicts(conflicts)
				return p.printFacts(render.Facts, facts, err)
			})
		},
	}
	flags := command.Flags()
	flags.BoolVar(&verify, "verify", false, "say that you have checked it")
	flags.StringVar(&lesson.Subject, "subject", "", "what the fact is about")
	flags.StringVar(&lesson.Relation, "relation", "", "what it says of the subject, such as color")
	flags.StringVar(&lesson.Value, "value", "", "the relation's value")
	flags.BoolVar(&lesson.Multiple, "multiple", false, "the relation may have other values too")
	flags.StringArrayVar(&lesson.Steps, "step", nil, "one `step` of doing what TEXT names; may be repeated")
	flags.StringVar(&validFrom, "valid-from", "", "the `time` from which it holds, such as 2031 or 2031-05-17")
	flags.Float64Var(&confidence, "confidence", 0, "how sure the source is, from 0 to 1 (default 0.9)")
	flags.StringVar(&lesson.SourceURL, "source", curriculum.OperatorURL, "the source's `URL`")
	flags.StringVar(&lesson.License, "license", "unspecified", "the source's `license`")
	return command
}

func (p *program) factsCorrectCommand() *cobra.Command {
	var value string
	command := &cobra.Command{
		Use:   "correct ID [TEXT]",
		Short: "Supersede a fact with a verified sentence or value",
		Example: `  sbox facts correct velmite-color "The color of Velmite is blue."
  sbox facts correct velmite-color --value blue`,
		Args: needsID,
		RunE: func(command *cobra.Command, args []string) error {
			text, value := strings.TrimSpace(strings.Join(args[1:], " ")), strings.TrimSpace(value)
			if (text == "") == (value == "") {
				return usagef("give the whole new sentence or --value, and not both")
			}
			return p.withBox(command.Context(), func(box *openBox) error {
				facts, err := box.Correct(command.Context(), args[0], value, text)
				return p.printFacts(render.Facts, facts, err)
			})
		},
	}
	command.Flags().StringVar(&value, "value", "", "the new `value` of a structured fact")
	return command
}
