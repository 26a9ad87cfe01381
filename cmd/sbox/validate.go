package main

import (
	"errors"

	"github.com/spf13/cobra"

	"sbox/adapters/hcl"
	"sbox/app"
)

type validity struct {
	Valid       bool             `json:"valid"`
	Experiment  string           `json:"experiment,omitempty"`
	Trials      int              `json:"trials,omitempty"`
	Diagnostics []hcl.Diagnostic `json:"diagnostics"`
	Warnings    []string         `json:"warnings"`
}

func (p *program) validateCommand() *cobra.Command {
	var flags experimentFlags
	command := &cobra.Command{
		Use:   "validate [FILE|FOLDER]",
		Short: "Check an experiment, without a model",
		Long: `Check an experiment's blocks, files and criteria, and go through each arm's life on
paper to find lessons used before they are taught, empty exams and leaked questions.`,
		Example: "  sbox validate experiments/retention.hcl",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			loaded, err := p.load(args, flags)
			if err == nil {
				err = app.Validate(loaded.Spec)
			}
			spec := loaded.Spec
			result := validity{
				Valid: err == nil, Experiment: spec.Name, Trials: len(spec.Arms) * len(spec.Seeds),
				Diagnostics: []hcl.Diagnostic{}, Warnings: append([]string{}, loaded.Warnings...),
			}
			if mistakes, ok := errors.AsType[*hcl.Error](err); ok {
				result.Diagnostics = mistakes.Diagnostics
			} else if err != nil {
				result.Diagnostics = []hcl.Diagnostic{{Summary: "The experiment cannot run", Detail: err.Error()}}
			}
			if err != nil && !p.json {
				return err
			}
			return errors.Join(err, p.printf(result, "%s is valid: %s, %s and %s.\n", spec.Name,
				count(len(spec.Arms), "arm", "arms"), count(len(spec.Seeds), "seed", "seeds"), count(len(spec.Criteria), "criterion", "criteria")))
		},
	}
	flags.addVariables(command)
	return command
}
