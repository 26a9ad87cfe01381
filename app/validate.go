package app

import (
	"errors"
	"fmt"
	"slices"

	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/ports"
)

// A Selection is the part of an experiment to plan or run. Empty means all.
type Selection struct {
	Arms []string
	// Seeds replace the experiment's own.
	Seeds []life.Seed
}

// Validate finds, without a model, the mistakes that only show when a life is gone
// through: a lesson used before it is taught, an empty exam, or leakage. It fails
// with [ports.ErrInvalid].
func Validate(spec experiment.Spec) error {
	_, _, err := Selection{}.resolve(spec)
	return err
}

// resolve returns the selected arms and seeds, once they are found valid.
func (s Selection) resolve(spec experiment.Spec) ([]experiment.Arm, []life.Seed, error) {
	arms, err := spec.Select(s.Arms)
	if err != nil {
		return nil, nil, ports.Invalid(err)
	}
	if len(s.Seeds) > experiment.MostSeeds || len(s.Seeds)*len(arms) > experiment.MostTrials {
		return nil, nil, ports.Invalid(fmt.Errorf("a run may have %d seeds, and %d trials over all its arms; give fewer seeds or fewer arms", experiment.MostSeeds, experiment.MostTrials))
	}
	seeds := spec.Seeds
	if len(s.Seeds) > 0 {
		seeds = nil
		for _, seed := range s.Seeds {
			if !slices.Contains(seeds, seed) {
				seeds = append(seeds, seed)
			}
		}
	}
	for _, seed := range seeds {
		if err := review(spec, arms, seed); err != nil {
			return nil, nil, ports.Invalid(err)
		}
	}
	return arms, seeds, nil
}

// review names each problem once, however many arms have it.
func review(spec experiment.Spec, arms []experiment.Arm, seed life.Seed) error {
	library, err := spec.Library(seed)
	if err != nil {
		return fmt.Errorf("with seed %d: %w", seed, err)
	}
	var problems []error
	seen, reviewed := map[string]bool{}, map[string]bool{}
	for _, arm := range arms {
		// A review goes by an arm's prompt, forms and steps, which a grid's arms have in common.
		parts := []any{arm.Prompt, arm.Forms, arm.Sleep.Forms}
		for _, step := range arm.Steps() {
			parts = append(parts, step)
		}
		key, err := digest(parts...)
		if err != nil {
			return err
		} else if reviewed[key] {
			continue
		}
		reviewed[key] = true
		if _, err := exam.Review(spec, arm, library); err != nil && !seen[err.Error()] {
			seen[err.Error()] = true
			problems = append(problems, fmt.Errorf("in arm %s, %w", arm.Name, err))
		}
	}
	return errors.Join(problems...)
}
