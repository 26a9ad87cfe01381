package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sbox/adapters/hcl"
	"sbox/adapters/render"
	"sbox/app"
	"sbox/domain/procedure"
)

func (p *program) proceduresCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "procedures",
		Short: "List a box's procedures, and declare formulas of your own",
		Long:  "A procedure gives exact answers to sbox ask, for as long as its lesson is verified and in force.",
		Example: `  sbox teach curricula/expanded.jsonl --verify
  sbox procedures list
  sbox procedures add ohm.hcl`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(&cobra.Command{
		Use:     "list",
		Short:   "List the procedures, with their lessons and their inputs",
		Example: "  sbox procedures list --box my.box",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return p.withBox(command.Context(), func(box *openBox) error {
				all, err := box.Procedures(command.Context())
				return cmp.Or(err, p.printProcedures(all))
			})
		},
	}, &cobra.Command{
		Use:     "add FILE",
		Short:   "Declare the formulas of an HCL file, each in the place of any of its name",
		Example: "  sbox procedures add ohm.hcl",
		Args:    needs(1, "one HCL file of procedure blocks"),
		RunE: func(command *cobra.Command, args []string) error {
			formulas, err := hcl.LoadProcedures(args[0])
			if err != nil {
				return err
			}
			return p.withBoxFor(command.Context(), use{makes: true}, func(box *openBox) error {
				if err := box.Declare(command.Context(), formulas); err != nil {
					return err
				}
				all, err := box.Procedures(command.Context())
				return cmp.Or(err, p.printProcedures(slices.DeleteFunc(all, func(listed app.Procedure) bool {
					return !slices.ContainsFunc(formulas, func(f procedure.Formula) bool { return f.Name == listed.Name })
				})))
			})
		},
	}, &cobra.Command{
		Use:     "remove NAME",
		Short:   "Take a declared formula away",
		Example: "  sbox procedures remove ohm",
		Args:    needs(1, "the name of one procedure"),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withBox(command.Context(), func(box *openBox) error {
				if err := box.Withdraw(command.Context(), args[0]); err != nil {
					return err
				}
				return p.printf(map[string]string{"removed": args[0]}, "Removed %s.\n", args[0])
			})
		},
	})
	return command
}

func (p *program) printProcedures(all []app.Procedure) error {
	if p.json {
		for _, listed := range all {
			if err := p.print(listed, nil); err != nil {
				return err
			}
		}
		return nil
	}
	return p.print(nil, func(w io.Writer) error {
		out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintln(out, "procedure\tlesson\tusable\tvariables")
		for _, listed := range all {
			usable := "yes"
			if !listed.Usable {
				usable = "no: it " + listed.Fault
			}
			fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", listed.Name, render.Printable(listed.Lesson), usable, strings.Join(listed.Inputs, ", "))
		}
		return out.Flush()
	})
}
