package app

import (
	"context"
	"errors"
	"fmt"

	"sbox/domain/memory"
	"sbox/domain/procedure"
	"sbox/ports"
)

// A Procedure is one of a box's.
type Procedure struct {
	procedure.Outline
	// Usable is true if its lesson holds. Otherwise Fault says why not, as "is not verified".
	Usable bool   `json:"usable"`
	Fault  string `json:"fault,omitempty"`
}

// Procedures returns the built-in ones, and then the declared ones by name.
func (b *Box) Procedures(ctx context.Context) (all []Procedure, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) error {
		kit, err := v.Kit()
		gate := v.Gate(b.learner.Moment)
		for _, outline := range kit.Outlines() {
			_, fault := gate.Check(outline.Lesson)
			all = append(all, Procedure{outline, fault == "", fault})
		}
		return errors.Join(err, gate.Err)
	})
	return all, err
}

// Declare adds all of some formulas or none, each in the place of any of its name.
func (b *Box) Declare(ctx context.Context, formulas []procedure.Formula) error {
	return declare(ctx, b.learner.Memory, formulas)
}

func declare(ctx context.Context, m *memory.Memory, formulas []procedure.Formula) error {
	return m.Update(ctx, func(c *memory.Change) (err error) {
		for _, f := range formulas {
			err = errors.Join(err, c.Declare(f))
		}
		return err
	})
}

// Withdraw takes a declared formula away.
func (b *Box) Withdraw(ctx context.Context, name string) error {
	err := b.learner.Memory.Update(ctx, func(c *memory.Change) error { return c.Withdraw(name) })
	if errors.Is(err, ports.ErrNotFound) {
		return ports.Invalid(fmt.Errorf("the box has no declared procedure %q; to stop a built-in one, retire its lesson", name))
	}
	return err
}
