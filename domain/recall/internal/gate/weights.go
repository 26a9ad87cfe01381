package gate

import "sbox/domain/internal/logistic"

// threshold is the least fit that answers. It is above even odds because a wrong answer
// costs more than a refusal.
const threshold = 0.6

// weights are those of a logistic model over the signs.
type weights [signs]float64

func (w weights) chance(e evidence) float64 { return logistic.Chance(w[:], e[:]) }

// The weights are fitted to the default models, on the model-labelled development set in
// testdata/memory and on nothing else. After any change to the rules or the signs, "just
// weights" fits them again and prints any that differ.
var (
	withReranker   = weights{-8.07, 1.81, 4.36, 0.05, 0.68, -0.17, 0.72, 0.53, 1.15, 1.07, 0.97, -0.17, -0.59, -2.03, -1.36, 1.28, -0.23, -1.31, 2.24}
	withEmbeddings = weights{-13.36, 0.00, 12.10, 1.49, 0.78, 0.22, 0.50, 0.83, 1.11, 1.52, -0.04, -0.22, -0.43, -1.58, -0.64, 1.83, -0.46, -1.99, 1.05}
)
