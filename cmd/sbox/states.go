package main

import (
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sbox/ports"
)

func (p *program) statesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "states TEXT",
		Short: "Print the model's last hidden state at each token of a text",
		Long: `Print a line for each token of a text, or of standard input for "-": its id, its text, and the
state that the output layer reads there. With --box, the box's adapter is attached.`,
		Example: `  sbox states "Velmite is orange." --json`,
		Args:    needs(math.MaxInt, `a text, or "-" for standard input`),
		RunE: func(command *cobra.Command, args []string) error {
			text, err := p.textArgument(command.Context(), args)
			if err != nil {
				return err
			}
			return p.withSpeaker(command.Context(), func(model ports.Model, _ *openBox) error {
				revealer, ok := model.(ports.Revealer)
				if !ok {
					return usagef("a server does not show hidden states; give --model a model on this machine")
				}
				states, err := revealer.States(command.Context(), text)
				if err != nil {
					return err
				} else if p.json {
					return printEach(p, states)
				}
				for _, state := range states {
					if _, err := fmt.Fprintf(os.Stdout, "%d\t%q\t%s\n", state.ID, state.Text, strings.Trim(fmt.Sprint(state.Values), "[]")); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
}
