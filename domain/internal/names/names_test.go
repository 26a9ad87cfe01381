package names_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agext/levenshtein"
	"pgregory.net/rapid"

	"sbox/domain/internal/names"
	"sbox/domain/life"
)

func TestANearMissIsOneSlipAway(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[A-ZÉ][a-zö]{0,6}( [A-Z0-9][a-z]{0,4})?`).Draw(t, "name")
		miss := names.NearMiss(life.Seed(rapid.Uint64().Draw(t, "seed")).Stream(), name)
		swapped := slices.Equal(slices.Sorted(slices.Values([]rune(miss))), slices.Sorted(slices.Values([]rune(name))))
		if distance := levenshtein.Distance(name, miss, nil); distance > 2 || distance == 2 && !swapped || len(strings.Fields(miss)) != len(strings.Fields(name)) {
			t.Fatalf("%q gives %q", name, miss)
		}
	})
}

func TestABlendHasOnlyThePoolsParts(t *testing.T) {
	random, seen := life.Seed(1).Stream(), map[string]bool{}
	for range 200 {
		seen[names.Blend(random, "Red Mill", []string{"Old Grey Barn"})] = true
		seen[names.Blend(random, "Bat", []string{"Krish"})] = true
	}
	for _, want := range strings.Split("Red Mill,Old Mill,Red Barn,Old Barn,Bat,Bit,Bash,Bish,Krat,Krit,Krash,Krish", ",") {
		if !seen[want] || len(seen) != 12 {
			t.Fatalf("got %v", seen)
		}
	}
}

func TestAQuarterIsReservedHoweverItIsWritten(t *testing.T) {
	reserved := 0
	for i := range 2000 {
		if name := fmt.Sprint("Dock ", i); names.Reserved(name) != names.Reserved(strings.ToUpper(name)+".") {
			t.Fatal(name)
		} else if names.Reserved(name) {
			reserved++
		}
	}
	if reserved < 440 || reserved > 560 || len(names.Attributes(true)) < 5 || len(names.Attributes(false)) < 20 {
		t.Errorf("%d of 2000 names are reserved, and the attributes %v", reserved, names.Attributes(true))
	}
}
