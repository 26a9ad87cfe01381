package hcl

import (
	"fmt"

	"sbox/adapters/hcl/internal/condition"
	"sbox/domain/experiment"
	"sbox/ports"
)

// A Judge evaluates the conditions of the criteria that [Load] gives. It is safe
// for concurrent use.
type Judge struct{}

var _ ports.Judge = Judge{}

// Judge implements [ports.Judge].
func (Judge) Judge(criterion experiment.Criterion, results ports.Results) (judgement ports.Judgement, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			judgement, err = ports.Judgement{}, fmt.Errorf("judge %q: internal error: %v", criterion.Name, cause)
		}
	}()
	return condition.Judge(criterion, results)
}
