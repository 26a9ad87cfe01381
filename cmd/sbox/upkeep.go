package main

import (
	"github.com/spf13/cobra"

	"sbox/adapters/workspace"
	"sbox/domain/memory"
)

func (p *program) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check",
		Short:   "Verify a box, and rebuild its text index",
		Long:    "Verify a box's journal, facts and adapters, and rebuild its text index. Damage gives exit code 1.",
		Example: "  sbox check --box my.box",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withBox(command.Context(), func(box *openBox) error {
				census, err := box.Check(command.Context())
				if err != nil {
					return err
				}
				return p.printCensus("The box is sound", census)
			})
		},
	}
}

func (p *program) printCensus(opening string, c memory.Census) error {
	return p.printf(c, "%s: %s, %s, %s, %s and %s.\n", opening, count(c.Lessons, "lesson", "lessons"), count(c.Facts, "fact", "facts"),
		count(c.Episodes, "episode", "episodes"), count(c.Adapters, "adapter", "adapters"), count(c.Events, "event", "events"))
}

func (p *program) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "export [FILE]",
		Short:   "Write all of a box to one portable file",
		Long:    "Write a box's settings, records, journal and adapters as JSON Lines, to a new file or to standard output.",
		Example: "  sbox export backup.jsonl --box my.box",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withBox(command.Context(), func(box *openBox) error {
				snapshot, err := box.Export(command.Context())
				if err != nil {
					return err
				}
				file, err := workspace.Export{Settings: box.settings, Snapshot: snapshot}.Encode()
				if err != nil {
					return err
				}
				if len(file) > largestExport {
					p.log.Warn().Msgf("sbox import takes at most %d MB, so keep a copy of the box's folder too", largestExport>>20)
				}
				if len(args) == 0 || args[0] == "-" {
					_, err = p.stdout.Write(file)
					return err
				}
				if err := workspace.Create(args[0], file); err != nil {
					return err
				}
				keepPrivate(args[0], 0o600)
				return p.printf(map[string]any{"file": args[0], "bytes": len(file)}, "Wrote %s.\n", args[0])
			})
		},
	}
}

func (p *program) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "import FILE",
		Short:   "Fill a new box from an export",
		Long:    `Fill a new or empty box from what sbox export wrote, in a file or on standard input for "-".`,
		Example: "  sbox import backup.jsonl --box copy.box",
		Args:    needs(1, "one file that sbox export wrote"),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := p.readInput(command.Context(), args[0], largestExport)
			if err != nil {
				return err
			}
			export, err := workspace.DecodeExport(args[0], file)
			if err != nil {
				return err
			}
			return p.withBoxFor(command.Context(), use{makes: true}, func(box *openBox) error {
				census, err := box.Import(command.Context(), export.Snapshot)
				if err != nil {
					return err
				}
				// The box keeps its own kinds of storage, and any model that was just chosen.
				settings, own := p.chosen(export.Settings), box.settings.Memory
				settings.Memory.Store, settings.Memory.Text, settings.Memory.Vectors = own.Store, own.Text, own.Vectors
				if err := workspace.WriteSettings(box.dir, settings); err != nil {
					return err
				}
				return p.printCensus("Imported", census)
			})
		},
	}
}
