package ports_test

import (
	"errors"
	"fmt"
	"testing"

	"sbox/ports"
)

func TestInvalidMarksAnErrorAndKeepsIt(t *testing.T) {
	err := ports.Invalid(fmt.Errorf("lesson a: %w", ports.ErrNotFound))
	if !errors.Is(err, ports.ErrInvalid) || !errors.Is(err, ports.ErrNotFound) || err.Error() != "lesson a: not found" {
		t.Errorf("got %v", err)
	}
	if err := ports.Invalid(nil); err != nil {
		t.Errorf("nil gives %v", err)
	}
}
