//go:build real

package source_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/gomlx"
	"sbox/adapters/hub"

	"sbox/domain/experiment"
	"sbox/domain/internal/logistic"
	"sbox/domain/source"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestWeights fits the weights of a rewording, and says how many pairs are taken to agree, each with its own fifth held out: just weights.
func TestWeights(t *testing.T) {
	embedder := must(gomlx.OpenEmbedder(must(hub.New(hub.Options{}).Encoder(t.Context(), experiment.DefaultMemory().Embedder))))
	likeness := source.Alike(func(text string) []float32 { return must(embedder.Embed(t.Context(), []string{text}))[0].Vector })
	var examples []logistic.Example
	var sure []float64
	all, byRules, taken := map[bool]int{}, map[bool]int{}, map[bool]int{}
	for line := range strings.Lines(string(must(os.ReadFile("../../testdata/site/pairs.jsonl")))) {
		var pair struct {
			Claim, Statement string
			Backs            bool
		}
		must(0, json.Unmarshal([]byte(line), &pair))
		if all[pair.Backs]++; source.Backs(pair.Statement, pair.Claim) {
			byRules[pair.Backs]++
		} else if signs := source.RewordingSigns(pair.Statement, pair.Claim, likeness); signs != nil {
			sure = append(sure, source.Sure(pair.Claim))
			examples = append(examples, logistic.Example{Options: [][]float64{signs}, Right: []bool{pair.Backs}})
		}
	}
	for fold := range 5 {
		from, to := fold*len(examples)/5, (fold+1)*len(examples)/5
		weights := logistic.Fit(slices.Concat(examples[:from], examples[to:]))
		for i, e := range examples[from:to] {
			if logistic.Chance(weights, e.Options[0]) >= sure[from+i] {
				taken[e.Right[0]]++
			}
		}
	}
	for _, backs := range []bool{true, false} {
		t.Logf("of %d pairs that are %v, the rules take %d and the weights %d more", all[backs], backs, byRules[backs], taken[backs])
	}
	if fitted := logistic.Fit(examples); !slices.EqualFunc(fitted, source.RewordingWeights, func(a, b float64) bool { return math.Abs(a-b) < 0.05 }) {
		t.Errorf("the weights are now %.2f", fitted)
	}
}
