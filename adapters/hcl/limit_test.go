package hcl_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"sbox/adapters/hcl"
	"sbox/ports"
)

func TestLargeSweepsAreWithinTheLimits(t *testing.T) {
	for _, c := range []struct{ seeds, arms int }{{2000, 50}, {50, 2000}} {
		text := fmt.Sprintf("experiment \"x\" { seeds = range(%d) }\narm \"a\" { for_each = range(%d) }\nphase \"p\" {\nrestart {}\n}", c.seeds, c.arms)
		loaded, err := hcl.Load(write(t, map[string]string{"x.hcl": text}), hcl.Options{})
		if spec := loaded.Spec; err != nil || len(spec.Seeds) != c.seeds || len(spec.Arms) != c.arms {
			t.Errorf("%+v gives %d seeds and %d arms: %v", c, len(spec.Seeds), len(spec.Arms), err)
		}
	}
}

func TestABillionTrialsAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		"Too many trials":    "experiment \"x\" { seeds = range(10000) }\narm \"a\" { for_each = range(10000) }",
		"1 to 10000 whole":   "experiment \"x\" { seeds = range(10001) }\narm \"a\" {}",
		"10000 combinations": "experiment \"x\" {}\narm \"a\" { for_each = grid({ a = range(1000), b = range(1000), c = range(1000) }) }",
	} {
		_, err := hcl.Load(write(t, map[string]string{"x.hcl": text + "\nphase \"p\" {}"}), hcl.Options{})
		if !errors.Is(err, ports.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %.500v", want, err)
		}
	}
}
