package logistic

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestFitFindsTheWeightsBehindItsExamples(t *testing.T) {
	random, truth := rand.New(rand.NewPCG(1, 2)), []float64{-1, 2, 0, -0.5}
	var examples []Example
	for range 20000 {
		signs := []float64{1, random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		examples = append(examples, Example{[][]float64{signs}, []bool{random.Float64() < Chance(truth, signs)}})
	}
	for i, w := range Fit(examples) {
		if math.Abs(w-truth[i]) > 0.1 {
			t.Errorf("weight %d is %.2f, want %.2f", i, w, truth[i])
		}
	}
}
