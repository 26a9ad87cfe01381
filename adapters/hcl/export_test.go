package hcl

import "sbox/adapters/hcl/internal/schema"

// Names returns those of every block and attribute in the language.
func Names() []string { return namesIn(fileShape) }

// RecipeNames is [Names] for a pretraining.
func RecipeNames() []string { return namesIn(pretrainShape) }

func namesIn(shape schema.Shape) []string {
	names := append([]string{}, shape.Attributes...)
	for _, attributes := range shape.Variants {
		names = append(names, attributes...)
	}
	for _, inner := range shape.Blocks {
		names = append(append(names, inner.Kind), namesIn(inner)...)
	}
	return names
}
