package gate

import "math"

// threshold is the least fit that answers. It is above even odds because a wrong answer
// costs more than a refusal.
const threshold = 0.6

// weights are those of a logistic model over the signs.
type weights [signs]float64

func (w weights) chance(e evidence) float64 {
	sum := 0.0
	for s := range w {
		sum += w[s] * e[s]
	}
	return 1 / (1 + math.Exp(-sum))
}

// The weights are fitted to the default models, on the model-labelled development set in
// testdata/memory and on nothing else. After any change to the rules or the signs, "just
// weights" fits them again and prints any that differ.
var (
	withReranker   = weights{-8.14, 1.81, 4.39, 0.03, 0.68, -0.14, 0.75, 0.53, 1.15, 1.08, 0.95, -0.18, -0.59, -2.05, -1.36, 1.27, -0.23, -1.32, 2.25}
	withEmbeddings = weights{-13.42, 0.00, 12.13, 1.48, 0.79, 0.25, 0.52, 0.83, 1.11, 1.53, -0.06, -0.23, -0.43, -1.59, -0.64, 1.83, -0.46, -2.00, 1.06}
)
