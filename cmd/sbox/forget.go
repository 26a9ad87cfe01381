package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/domain/fact"
	"sbox/domain/memory"
)

// mostUnasked is how many facts are forgotten without --yes, since a text may match more than
// was meant.
const mostUnasked = 10

type forgetFlags struct{ purge, dryRun, yes bool }

// tooMany refuses to forget many facts by a text, unless that was confirmed.
func (f forgetFlags) tooMany(target memory.Target, facts []fact.Fact) error {
	if f.yes || f.dryRun || len(facts) <= mostUnasked || len(target.Texts) == 0 && !f.purge {
		return nil
	}
	return usagef("that matches %d facts, so nothing was done; see them with --dry-run, and go ahead with --yes", len(facts))
}

func (p *program) forgetCommand() *cobra.Command {
	var flags forgetFlags
	command := &cobra.Command{
		Use:   "forget ID|TEXT...",
		Short: "Take facts out of use, or erase them for good",
		Long: `Forget the facts that an ID names, or that hold a TEXT in any letter case. They are retired,
and sbox facts restore brings them back.

With --purge they are erased, which cannot be undone. The words go from the store's files,
the journal and the indexes, with every answer that drew on them or holds the TEXT, and
adapters that were trained on them are withdrawn. Only the box is cleared: its exports, a
run's reports and the work cache stay as they are.`,
		Example: `  sbox forget velmite-color
  sbox forget "tango42" --purge --dry-run`,
		Args: needs(math.MaxInt, "the id of a fact or a lesson, or a text in quotes"),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			return p.withBox(ctx, func(box *openBox) error {
				target, err := box.Target(ctx, args)
				switch {
				case err != nil:
					return err
				case len(target.Texts) > 1:
					return usagef("%q and %q are not ids; give one text at a time, in quotes", target.Texts[0], target.Texts[1])
				case flags.purge:
					return p.purge(ctx, box, target, flags)
				}
				return p.retire(ctx, box, target, flags)
			})
		},
	}
	command.Flags().BoolVar(&flags.purge, "purge", false, "erase, for good")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show what would be forgotten, and change nothing")
	command.Flags().BoolVar(&flags.yes, "yes", false, fmt.Sprintf("go ahead even if more than %d facts match", mostUnasked))
	return command
}

const noMatch = "nothing in the box has that id or holds that text"

func (p *program) retire(ctx context.Context, box *openBox, target memory.Target, flags forgetFlags) error {
	facts, err := box.Matching(ctx, target)
	if err == nil {
		err = flags.tooMany(target, facts)
	}
	switch {
	case err != nil:
		return err
	case len(facts) == 0:
		return usagef("no fact has that id or holds that text")
	case !flags.dryRun:
		facts, err = box.Retire(ctx, fact.IDs(facts))
	}
	return p.printFacts(render.Facts, facts, err)
}

type purgeRow struct {
	DryRun   bool     `json:"dry_run"`
	Facts    []string `json:"facts"`
	Episodes int      `json:"episodes"`
	Events   int      `json:"events"`
	Adapters []uint64 `json:"adapters"`
}

func (p *program) purge(ctx context.Context, box *openBox, target memory.Target, flags forgetFlags) error {
	var refusal error
	purged, err := box.Purge(ctx, target, func(would memory.Purged) bool {
		if refusal = flags.tooMany(target, would.Facts); len(would.Facts)+would.Episodes+would.Sources+len(would.Events) == 0 {
			refusal = usagef(noMatch)
		}
		return refusal == nil && !flags.dryRun
	})
	if err != nil {
		return err
	} else if refusal != nil {
		return refusal
	}
	if !flags.dryRun {
		defer p.warnOfNamesake(ctx, box, target, purged.Facts)
	}
	row := purgeRow{flags.dryRun, fact.IDs(purged.Facts), purged.Episodes, len(purged.Events), purged.Adapters}
	return p.print(row, func(w io.Writer) error {
		verb := "Purged"
		if flags.dryRun {
			if verb = "Would purge"; len(purged.Facts) > 0 {
				if err := render.Facts(w, purged.Facts); err != nil {
					return err
				}
			}
		}
		_, err := fmt.Fprintf(w, "%s %s, %s, the payloads of %s, and %s.\n", verb, count(len(row.Facts), "fact", "facts"),
			count(row.Episodes, "episode", "episodes"), count(row.Events, "event", "events"), count(len(row.Adapters), "adapter", "adapters"))
		return err
	})
}

// warnOfNamesake says if the id of the one lesson that was purged is still in the box as a
// text, which may be what was meant.
func (p *program) warnOfNamesake(ctx context.Context, box *openBox, target memory.Target, purged []fact.Fact) {
	if len(target.IDs) != 1 || !slices.ContainsFunc(purged, func(f fact.Fact) bool { return f.Source.Lesson == target.IDs[0] }) {
		return
	}
	left, err := box.Purge(ctx, memory.Target{Texts: target.IDs}, func(memory.Purged) bool { return false })
	if err == nil && len(left.Facts)+left.Episodes+len(left.Events) > 0 {
		p.log.Warn().Msgf("%q was taken as a lesson's id, and is still in the box as a text; the same command again purges that, and --dry-run shows what it would take", target.IDs[0])
	}
}

func (p *program) consolidateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "consolidate",
		Short: "Merge, link and sum up what a box has been told",
		Long: `Put facts in the place of the episodes that wait, link concepts, retire the losing side of
each contradiction, and write summaries. A box that sbox teach made does this by itself.`,
		Example: "  sbox consolidate --box my.box",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withBox(command.Context(), func(box *openBox) error {
				done, err := box.Consolidate(command.Context())
				if err != nil {
					return err
				}
				p.showConflicts(done.Contradictions)
				return p.printf(done, "Consolidated %s: %s, %d merged, %d superseded, %s, %s and %s.\n", count(done.Episodes, "episode", "episodes"),
					count(done.Facts, "fact", "facts"), done.Merged, done.Superseded, count(len(done.Contradictions), "contradiction", "contradictions"),
					count(done.Links, "link", "links"), count(done.Summaries, "summary", "summaries"))
			})
		},
	}
}
