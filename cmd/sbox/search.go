package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sbox/adapters/material"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
)

// searchFlags are those of the commands that search a box.
type searchFlags struct {
	file, asOf, knownAt string
	without             []string
}

func (f *searchFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.file, "file", "", "take the \"question\" of each row of a `file`, and print its \"id\" with each result")
	flags.StringVar(&f.asOf, "as-of", "", "go by what held at the end of a `time`: 2031, 2031-05, 2031-05-17 or 2031-05-17T09:30:00Z")
	flags.StringVar(&f.knownAt, "known-at", "", "go by what the box knew at the end of a `time`")
	flags.StringSliceVar(&f.without, "without", nil, "switch off `parts` of retrieval: "+partNames())
}

func partNames() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(experiment.AllParts()), "[]"), " ", ", ")
}

// use returns what a box is opened for, to be searched as the flags say.
func (f *searchFlags) use(mode episode.Mode) (u use, err error) {
	u = use{mode: mode, embeds: true, searches: true}
	for _, name := range f.without {
		part := experiment.Part(strings.ReplaceAll(name, "-", "_"))
		if u.without = append(u.without, part); !experiment.AllParts().Has(part) {
			return u, usagef("--without takes %s, and not %q", partNames(), name)
		}
	}
	if u.without.Has(experiment.Text) && u.without.Has(experiment.Vectors) {
		return u, usagef("--without leaves nothing to search with; keep text or vectors")
	}
	if u.moment.AsOf, err = endOf("as-of", f.asOf); err == nil {
		u.moment.KnownAt, err = endOf("known-at", f.knownAt)
	}
	return u, err
}

func endOf(flag, text string) (time.Time, error) {
	_, end := fact.ParseDate(text)
	if text != "" && end.IsZero() {
		return end, usagef("--%s must be a time such as 2031, 2031-05, 2031-05-17 or 2031-05-17T09:30:00Z, and not %q", flag, text)
	}
	return end, nil
}

// questionRows returns the rows of a file, or else one with no id for the arguments.
func (p *program) questionRows(command *cobra.Command, args []string, file string) ([]material.Row, error) {
	question := strings.TrimSpace(strings.Join(args, " "))
	switch {
	case file != "" && len(args) > 0:
		return nil, usagef("give a question or --file, and not both")
	case file == "" && question == "":
		return nil, usagef(`give a question, as in: %s "What is the SI unit of force?"`, command.CommandPath())
	case file == "":
		return []material.Row{{Text: question}}, nil
	}
	data, err := p.readInput(command.Context(), file, largestData)
	if err != nil {
		return nil, err
	}
	return material.Rows(file, data, "question")
}
