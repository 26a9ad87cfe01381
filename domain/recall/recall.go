// Package recall finds what a learner's memory has to say about a question.
package recall

import (
	"context"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
)

// candidates is how many of the best matches are put to the gate.
const candidates = 32

// weakest is the least share of the best score that a passage needs. A small model
// copies from whatever it is shown, so a weak match does it more harm than good.
const weakest = 0.5

// Passages returns at most limit texts for a model to read, best first. They
// need not be verified, nor answer the question.
func Passages(ctx context.Context, m *memory.Memory, question string, limit int) ([]episode.Evidence, error) {
	if limit == 0 {
		return nil, nil
	}
	found, err := m.Reading(ctx, query(question), limit)
	var passages []episode.Evidence
	for _, passage := range found {
		if passage.Score >= weakest*found[0].Score {
			passages = append(passages, passage.Evidence)
		}
	}
	return passages, err
}

// Fact returns the verified fact that answers a question, if there is one.
func Fact(ctx context.Context, m *memory.Memory, question string) (fact.Fact, bool, error) {
	facts, err := m.Trusted(ctx, query(question), candidates)
	if err != nil {
		return fact.Fact{}, false, err
	}
	var best fact.Fact
	bestFit := 0
	for _, f := range facts {
		if fit := fit(f, question); fit > bestFit {
			best, bestFit = f, fit
		}
	}
	return best, bestFit > 0, nil
}

// query leaves out function words, so that sharing only those is no match. A
// question made of nothing else, such as one about "The Who", keeps them.
func query(question string) string {
	if content := slices.DeleteFunc(words.Of(question), words.IsFunction); len(content) > 0 {
		return strings.Join(content, " ")
	}
	return question
}
