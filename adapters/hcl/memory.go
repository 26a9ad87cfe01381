package hcl

import (
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
)

var memoryShape = schema.Shape{Kind: "memory", Attributes: []string{"store", "text", "vectors"}}

func readMemory(f *fields) experiment.Memory {
	usual := experiment.DefaultMemory()
	return experiment.Memory{
		Store:   choice(f, "store", usual.Store, "inmem"),
		Text:    choice(f, "text", usual.Text, "inmem"),
		Vectors: choice(f, "vectors", usual.Vectors, "none"),
	}
}
