package main

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/domain/event"
)

func (p *program) journalCommand() *cobra.Command {
	var kinds []string
	var last uint
	command := &cobra.Command{
		Use:   "journal",
		Short: "Print a box's journal",
		Long: `Print a box's events, oldest first, and verify their hash chain. An "answered" event
has the model's prompt and raw output.`,
		Example: "  sbox journal --kind answered --last 5 --json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			for _, kind := range kinds {
				if !slices.Contains(event.Kinds(), event.Kind(kind)) {
					return usagef("there is no kind of event %q; the kinds are %v", kind, event.Kinds())
				}
			}
			return p.withBox(command.Context(), func(box *openBox) error {
				var latest []event.Event
				err := box.Journal(command.Context(), func(e event.Event) error {
					if len(kinds) > 0 && !slices.Contains(kinds, string(e.Kind)) {
						return nil
					}
					if last == 0 {
						return p.printEvent(e)
					}
					if latest = append(latest, e); uint(len(latest)) > last {
						latest = latest[1:]
					}
					return nil
				})
				for i := 0; i < len(latest) && err == nil; i++ {
					err = p.printEvent(latest[i])
				}
				return err
			})
		},
	}
	command.Flags().StringSliceVar(&kinds, "kind", nil, "print only events of these `kinds`, such as taught or answered")
	command.Flags().UintVar(&last, "last", 0, "print only the last `n`")
	return command
}

func (p *program) printEvent(e event.Event) error {
	return p.print(e, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%d\t%s\t%s\t%s\n", e.Sequence, e.Time.Format(time.RFC3339), e.Kind, render.Printable(string(e.Payload)))
		return err
	})
}
