package ports

import "context"

// An Embedder places texts in a space where like meanings lie close. It is safe for
// concurrent use.
type Embedder interface {
	// Info's Weights and Tokenizer change whenever the vectors would.
	Info() ModelInfo
	// Embed returns one embedding for each text, in order. A text's embedding does not
	// depend on the others. Of a text that exceeds the context, the start is read.
	Embed(ctx context.Context, texts []string) ([]Embedding, error)
}

// An Embedding is a text's place.
type Embedding struct {
	// Vector has length 1, and as many dimensions as the embedder's others.
	Vector []float32
	// Tokens counts what was read.
	Tokens int
}

// A Reranker reads a question together with a text, and says how well the text
// answers it. It is safe for concurrent use.
type Reranker interface {
	Info() ModelInfo
	// Rerank returns one relevance for each pair, in order, which does not depend on
	// the others. Of a pair that exceeds the context, the longer text is cut.
	Rerank(ctx context.Context, pairs []Pair) ([]Relevance, error)
}

// A Pair is a question and a text that may answer it.
type Pair struct {
	Question, Text string
}

// A Relevance is a reranker's opinion of a pair.
type Relevance struct {
	// Score is the model's logit: higher is better, and 0 is even odds.
	Score float64
	// Tokens counts what was read.
	Tokens int
}
