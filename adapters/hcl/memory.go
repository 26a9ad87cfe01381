package hcl

import (
	"cmp"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
)

var (
	memoryShape    = schema.Shape{Kind: "memory", Attributes: []string{"store", "text", "vectors", "embedder", "reranker"}}
	retrievalShape = schema.Shape{Kind: "retrieval", Attributes: namesOf(experiment.AllParts())}
)

func (l *loader) readMemory(f *fields) experiment.Memory {
	usual := experiment.DefaultMemory()
	return experiment.Memory{
		Store:    choice(f, "store", usual.Store, "inmem"),
		Text:     choice(f, "text", usual.Text, "inmem"),
		Vectors:  choice(f, "vectors", usual.Vectors, "kelindar", experiment.None),
		Embedder: cmp.Or(l.embedder, l.readSource(f, "embedder"), usual.Embedder),
		Reranker: cmp.Or(l.reranker, l.readSource(f, "reranker"), usual.Reranker),
	}
}

// readRetrieval returns the parts that are switched off.
func readRetrieval(f *fields) (without experiment.Parts) {
	for _, part := range experiment.AllParts() {
		if !f.flag(string(part), true) {
			without = append(without, part)
		}
	}
	return without
}

// needSearch reports an arm that searches neither by words nor by meaning.
func needSearch(a *arm) {
	if embedder, _ := a.Memory.Encoders(a.Without); embedder == "" && a.Without.Has(experiment.Text) {
		a.settings[retrievalShape.Kind].report(string(experiment.Text), "Nothing to search",
			"With text = false only vectors are left, and they are off or have no embedder. Remove it, or give the arm vectors and an embedder.")
	}
}
