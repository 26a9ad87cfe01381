package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/adapters/workspace"
	"sbox/domain/episode"
	"sbox/domain/memory"
)

func (p *program) adaptersCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "adapters",
		Short:   "List, roll back, export and import the versions of a box's weights",
		Example: "  sbox adapters list --box my.box",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(p.listAdapters(), p.showAdapter(), p.rollBack(), p.exportAdapter(), p.importAdapter())
	return command
}

// An adapterRow is a version, with every fact that it has learned, itself or through its ancestors.
type adapterRow struct {
	memory.Adapter
	InUse   bool     `json:"in_use"`
	Learned []string `json:"learned"`
}

func rowOf(versions memory.Adapters, a memory.Adapter) adapterRow {
	return adapterRow{a, a.Version == versions.Current().Version, append([]string{}, slices.Sorted(maps.Keys(versions.Learned(a.Version)))...)}
}

// withVersions calls do with the box's versions.
func (p *program) withVersions(ctx context.Context, u use, do func(*openBox, memory.Adapters) error) error {
	return p.withBoxFor(ctx, u, func(box *openBox) error {
		versions, err := box.Adapters(ctx)
		if err != nil {
			return err
		}
		return do(box, versions)
	})
}

// chosenVersion returns the version that the only argument names, or else the one in use.
func chosenVersion(versions memory.Adapters, args []string) (memory.Adapter, error) {
	if len(versions) == 0 {
		return memory.Adapter{}, usagef("the box has no adapter yet; sbox sleep trains one")
	}
	if len(args) == 0 {
		return versions.Current(), nil
	}
	n, _ := strconv.ParseUint(args[0], 10, 64) // No version is 0.
	a, ok := versions.Get(n)
	if !ok {
		return a, usagef("the box has no adapter of version %q; sbox adapters list shows those that it has", args[0])
	}
	return a, nil
}

func (p *program) listAdapters() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the versions, oldest first", Example: "  sbox adapters list --json", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withVersions(command.Context(), use{}, func(_ *openBox, versions memory.Adapters) error {
				rows := make([]adapterRow, len(versions))
				for i, a := range versions {
					rows[i] = rowOf(versions, a)
				}
				if p.json {
					return printEach(p, rows)
				} else if len(rows) == 0 {
					p.log.Info().Msg("the box has no adapter yet; sbox sleep trains one")
					return nil
				}
				return writeVersions(os.Stdout, rows...)
			})
		},
	}
}

func writeVersions(w io.Writer, rows ...adapterRow) error {
	text := "version\tfrom\tmade by\tsteps\tfacts\tsha256\n"
	for _, row := range rows {
		from, digest := "base", fmt.Sprintf("%.12s", cmp.Or(row.Digest, "none"))
		if row.Parent > 0 {
			from = fmt.Sprint(row.Parent)
		}
		if row.InUse {
			digest += "  in use"
		}
		text += fmt.Sprintf("%d\t%s\t%s\t%d\t%d\t%s\n", row.Version, from, render.Printable(row.Phase), row.Steps, len(row.Learned), digest)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(table, text)
	return cmp.Or(err, table.Flush())
}

func (p *program) showAdapter() *cobra.Command {
	return &cobra.Command{
		Use: "show [VERSION]", Short: "Show the facts that a version was trained on", Example: "  sbox adapters show 2", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withVersions(command.Context(), use{}, func(box *openBox, versions memory.Adapters) error {
				a, err := chosenVersion(versions, args)
				if err != nil {
					return err
				}
				row := rowOf(versions, a)
				facts, err := box.FactsOf(command.Context(), row.Learned)
				if err != nil {
					return err
				}
				return p.print(row, func(w io.Writer) error {
					err := writeVersions(w, row)
					for i := 0; i < len(facts) && err == nil; i++ {
						_, err = fmt.Fprintf(w, "  %s  %-10s  %s\n", facts[i].ID, facts[i].Status, render.Printable(facts[i].Text))
					}
					return err
				})
			})
		},
	}
}

func (p *program) rollBack() *cobra.Command {
	return &cobra.Command{
		Use:   "rollback [VERSION]",
		Short: "Go back to an earlier version",
		Long: `Go back to the version before the one in use, or to the one named. Version 0 is the base
model. A rollback is itself a new version, so it loses nothing and can be undone.`,
		Example: "  sbox adapters rollback\n  sbox adapters rollback 0", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withVersions(command.Context(), use{}, func(box *openBox, versions memory.Adapters) error {
				target, err := versions.Previous(), error(nil)
				if len(args) > 0 && args[0] == "0" {
					target = memory.Adapter{}
				} else if len(args) > 0 || len(versions) == 0 {
					target, err = chosenVersion(versions, args)
				}
				if err != nil {
					return err
				}
				added, err := box.RollBack(command.Context(), target.Version)
				if err != nil {
					return err
				}
				weights := "the base model's weights"
				if target.Digest != "" {
					weights = fmt.Sprintf("the weights of version %d", target.Version)
				}
				return p.printf(rowOf(append(versions, added), added), "The box has %s again, as version %d.\n", weights, added.Version)
			})
		},
	}
}

func (p *program) exportAdapter() *cobra.Command {
	return &cobra.Command{
		Use: "export FOLDER [VERSION]", Short: "Write a version in PEFT's format", Example: "  sbox adapters export my-adapter",
		Args: needs(2, "a new folder, and perhaps a version"),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withVersions(command.Context(), use{mode: episode.Model}, func(box *openBox, versions memory.Adapters) error {
				a, err := chosenVersion(versions, args[1:])
				if err != nil {
					return err
				} else if a.Digest == "" {
					return usagef("version %d is the base model, with no adapter; name another", a.Version)
				}
				files, err := box.ExportAdapter(command.Context(), a, filesOf(cmp.Or(box.settings.Model, defaultModel)))
				if err == nil {
					err = workspace.WriteFolder(args[0], files)
				}
				if err != nil {
					return err
				}
				return p.printf(rowOf(versions, a), "Wrote version %d to %s.\n", a.Version, args[0])
			})
		},
	}
}

func (p *program) importAdapter() *cobra.Command {
	var trusted bool
	command := &cobra.Command{
		Use: "import FOLDER", Short: "Make an adapter in PEFT's format the next version", Example: "  sbox adapters import my-adapter",
		Args: needs(1, "the folder that holds adapter_config.json"),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withVersions(command.Context(), use{mode: episode.Model, makes: true}, func(box *openBox, versions memory.Adapters) error {
				source := filesOf(cmp.Or(box.settings.Model, defaultModel))
				if trusted {
					source = ""
				}
				added, err := box.ImportAdapter(command.Context(), args[0], source)
				if err != nil {
					return err
				}
				return p.printf(rowOf(append(versions, added), added), "Imported %s as version %d.\n", args[0], added.Version)
			})
		},
	}
	command.Flags().BoolVar(&trusted, "trust-base", false, "accept an adapter that knows the box's model by another name")
	return command
}
