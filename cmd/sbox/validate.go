package main

import (
	"errors"
	"fmt"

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
		Short: "Check an experiment or a pretraining's recipe, without a model",
		Long: `Check an experiment's blocks, files and criteria, and go through each arm's life on
paper to find lessons used before they are taught, empty exams and leaked questions.`,
		Example: "  sbox validate experiments/retention.hcl",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			result := validity{Diagnostics: []hcl.Diagnostic{}, Warnings: []string{}}
			said, err := p.validate(args, flags, &result)
			result.Valid = err == nil
			if mistakes, ok := errors.AsType[*hcl.Error](err); ok {
				result.Diagnostics = mistakes.Diagnostics
			} else if err != nil {
				result.Diagnostics = []hcl.Diagnostic{{Summary: "The experiment cannot run", Detail: err.Error()}}
			}
			if err != nil && !p.json {
				return err
			}
			return errors.Join(err, p.printf(result, "%s is valid: %s.\n", result.Experiment, said))
		},
	}
	flags.addVariables(command)
	return command
}

// validate fills in a result, and sums up what it found.
func (p *program) validate(args []string, flags experimentFlags, result *validity) (string, error) {
	if hcl.DeclaresPretraining(pathOf(args)) {
		loaded, err := p.loadPretraining(args, flags)
		r := loaded.Recipe
		result.Experiment = r.Name
		return fmt.Sprintf("%s of %d tokens, from %s", count(r.Train.Steps, "step", "steps"), r.Train.Batch*r.Model.Context, count(len(loaded.Data), "file", "files")), err
	}
	loaded, err := p.load(args, flags)
	if err == nil {
		err = app.Validate(loaded.Spec)
	}
	spec := loaded.Spec
	result.Experiment, result.Trials, result.Warnings = spec.Name, len(spec.Arms)*len(spec.Seeds), append(result.Warnings, loaded.Warnings...)
	return fmt.Sprintf("%s, %s and %s", count(len(spec.Arms), "arm", "arms"), count(len(spec.Seeds), "seed", "seeds"), count(len(spec.Criteria), "criterion", "criteria")), err
}
