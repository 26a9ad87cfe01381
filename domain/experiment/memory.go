package experiment

import "slices"

// None stands for an adapter or a model that a box does without.
const None = "none"

// Memory names the adapters and the models that hold and search a box.
type Memory struct {
	// Store is "badger" or "inmem".
	Store string `json:"store"`
	// Text is "bleve" or "inmem".
	Text string `json:"text"`
	// Vectors is "flat", "kelindar" or [None].
	Vectors string `json:"vectors"`
	// Embedder and Reranker are named as an arm's model is, or are [None].
	Embedder string `json:"embedder"`
	Reranker string `json:"reranker"`
}

// DefaultMemory returns the adapters and models of a box that names none.
func DefaultMemory() Memory {
	return Memory{
		Store: "badger", Text: "bleve", Vectors: "flat",
		Embedder: "sentence-transformers/all-MiniLM-L6-v2", Reranker: "cross-encoder/ms-marco-MiniLM-L6-v2",
	}
}

// Encoders returns the embedder and the reranker that are used without some parts, each
// empty if there is none. There is no reranker without an embedder.
func (m Memory) Encoders(without Parts) (embedder, reranker string) {
	if m.Embedder == "" || m.Embedder == None || m.Vectors == None || without.Has(Vectors) {
		return "", ""
	}
	if m.Reranker == None || without.Has(Rerank) {
		return m.Embedder, ""
	}
	return m.Embedder, m.Reranker
}

// A Part of retrieval can be switched off.
type Part string

// The parts of retrieval.
const (
	Text       Part = "text"
	Vectors    Part = "vectors"
	Rerank     Part = "rerank"
	Graph      Part = "graph"
	Routing    Part = "routing"
	SecondPass Part = "second_pass"
	Decay      Part = "decay"
)

// Parts are some parts of retrieval.
type Parts []Part

// AllParts returns the parts of retrieval.
func AllParts() Parts { return Parts{Text, Vectors, Rerank, Graph, Routing, SecondPass, Decay} }

// Has reports whether a part is among them.
func (p Parts) Has(part Part) bool { return slices.Contains(p, part) }

// Encoders returns the embedder and the reranker that the arm uses, each empty if there is
// none. An arm that never recalls or converses uses neither.
func (a Arm) Encoders() (embedder, reranker string) {
	recalls := a.Recall || a.Chat != nil
	for _, step := range a.Steps() {
		recalls = recalls || step.Kind == Examine && step.Exam.Recall
	}
	if !recalls {
		return "", ""
	}
	return a.Memory.Encoders(a.Without)
}
