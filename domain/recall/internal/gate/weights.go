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
// testdata/memory and on nothing else. TestRealWeights fits them, and prints any that differ.
var (
	withReranker   = weights{-7.17, 1.86, 3.06, 0.29, 0.51, -0.06, 0.75, 0.22, 1.09, 1.40, 0.56, -0.49, -1.07, -1.77, -1.45, 1.15, -0.54, -1.60, 2.54}
	withEmbeddings = weights{-12.58, 0.00, 10.14, 1.88, 0.90, 0.38, 0.57, 0.59, 0.98, 1.73, -0.78, -0.17, -0.90, -1.24, -1.27, 1.61, -0.24, -2.25, 1.83}
)
