package hcl

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/schema"
)

func pathsIn(at string, shape schema.Shape) []string {
	paths := []string{at}
	for _, attribute := range shape.Attributes {
		paths = append(paths, at+" "+attribute+" =")
	}
	for variant, attributes := range shape.Variants {
		paths = append(paths, pathsIn(at+` "`+variant+`"`, schema.Shape{Attributes: attributes})...)
	}
	for _, inner := range shape.Blocks {
		paths = append(paths, pathsIn(at+" "+inner.Kind, inner)...)
	}
	return paths
}

// TestSurfaceOnlyGrows holds the blocks, attributes and functions against a list, to which lines are only ever added.
func TestSurfaceOnlyGrows(t *testing.T) {
	list, err := os.ReadFile("../../testdata/surface/language.txt")
	if err != nil {
		t.Fatal(err)
	}
	promised, now := strings.Split(strings.TrimSpace(string(list)), "\n"), slices.Concat(pathsIn("study", fileShape), pathsIn("recipe", pretrainShape))
	for name := range maps.Keys(eval.Functions()) {
		now = append(now, name+"()")
	}
	for _, line := range promised {
		if !slices.Contains(now, line) {
			t.Errorf("this was released, and is gone: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(promised, line) {
			t.Errorf("this is new; if it is to stay for good, add it to testdata/surface/language.txt: %s", line)
		}
	}
}
