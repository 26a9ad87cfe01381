package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"sbox/adapters/gomlx"
	"sbox/adapters/workspace"
	"sbox/domain/experiment"
	"sbox/ports"
)

type tokenization struct {
	IDs []int `json:"ids"`
	// Tokens show a byte that is only part of a character as U+FFFD.
	Tokens []string `json:"tokens"`
}

func (p *program) tokenizeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "tokenize TEXT",
		Short:   "Show how the model cuts a text into tokens",
		Long:    `Print the id and text of each token of a text, or of standard input for "-". No weights are downloaded.`,
		Example: `  sbox tokenize "Velmite is orange." --json`,
		Args:    needs(math.MaxInt, `a text, or "-" for standard input`),
		RunE: func(command *cobra.Command, args []string) error {
			text, err := p.textArgument(command.Context(), args)
			if err != nil {
				return err
			}
			var settings workspace.Settings
			if p.box != "" {
				if settings, err = workspace.ReadSettings(p.box); err != nil && !errors.Is(err, ports.ErrNotFound) {
					return err
				}
			}
			source := cmp.Or(p.chosen(settings).Model, defaultModel)
			if experiment.Served(source) {
				return usagef("a server does not show its tokens; give --model the model's name on Hugging Face, or its folder")
			}
			folder, err := p.hub().Tokenizer(command.Context(), filesOf(source))
			if err != nil {
				return err
			}
			tokenizer, err := gomlx.OpenTokenizer(folder)
			if err != nil {
				return err
			}
			result := tokenization{IDs: []int{}, Tokens: []string{}}
			for _, token := range tokenizer.Tokenize(text) {
				result.IDs, result.Tokens = append(result.IDs, token.ID), append(result.Tokens, token.Text)
			}
			return p.print(result, func(w io.Writer) error {
				for i, id := range result.IDs {
					if _, err := fmt.Fprintf(w, "%d\t%q\n", id, result.Tokens[i]); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
}
