package source

import (
	"slices"
	"strings"

	"sbox/domain/internal/logistic"
	"sbox/domain/internal/words"
)

// Likeness gives the cosine of two texts by the default embedder. Without one, only the thesaurus tells that two wordings agree.
type Likeness func(a, b string) float64

// rewordingWeights go with [statement.rewordingSigns]. "just weights" fits them.
var rewordingWeights = []float64{-0.51, -0.03, 1.32, -0.36, -0.41, 0.24, -0.28, -2.12, -0.14, 0.07, -0.40}

// sure returns the chance from which a statement is taken to say what a claim does. Two sources seldom give one subject the same
// figure or name by chance, so a claim that has one needs less.
func (s statement) sure() float64 {
	if len(s.values) > 1 {
		return 0.4
	}
	return 0.7
}

// supports is [statement.backs], or else the same in words that are only alike.
func (s statement) supports(claim statement, page words.Set, likeness Likeness) bool {
	if s.backs(claim, page) {
		return true
	}
	signs := s.rewordingSigns(claim, likeness)
	return signs != nil && logistic.Chance(rewordingWeights, signs) >= claim.sure()
}

// rewordingSigns returns none unless the statement has each of the claim's names and figures in its place, some other term too, and no opposite of any.
func (s statement) rewordingSigns(claim statement, likeness Likeness) []float64 {
	const mostLacking = 3
	lacking, extra := without(claim.terms, s.terms), without(s.terms, claim.terms)
	if likeness == nil || len(lacking) > mostLacking || len(claim.terms)-len(lacking) < 2 || s.denied || !s.compatible(claim) || len(without(claim.values, s.terms)) > 0 || !s.aligned(claim) {
		return nil
	}
	if len(lacking) == 0 || len(without(s.parts, claim.terms, s.measures)) > 0 && len(without(claim.parts, s.terms)) == 0 {
		return nil
	}
	least, sum, listed := 1.0, 0.0, 0.0
	for _, term := range lacking {
		best := 0.0
		for _, other := range without(s.terms, s.values) {
			if slices.Contains(extra, other) && opposed(claim.words[term], s.words[other]) {
				return nil
			}
			best = max(best, likeness(claim.words[term], s.words[other]))
		}
		least, sum = min(least, best), sum+1-best
		listed += is(senseOf(claim.words[term]).section == "same" && slices.ContainsFunc(extra, func(other string) bool { return senseOf(s.words[other]).section == "same" }))
	}
	last := func(of statement, among []string) float64 {
		return is(slices.Contains(among, of.terms[len(of.terms)-1]))
	}
	valued := is(len(claim.values) > 1)
	return []float64{
		1, float64(len(lacking)), 3 * least, sum, listed, 5 * (likeness(s.gist(), claim.gist()) - 0.5), valued,
		last(claim, lacking), last(claim, lacking) * last(s, extra) * (1 - valued), is(len(without(claim.parts, s.terms)) > 0),
		is(len(without(claim.measures, s.measures)) > 0 && len(without(s.measures, claim.measures)) > 0),
	}
}

func is(yes bool) float64 { return map[bool]float64{true: 1}[yes] }

// gist returns the statement's words without its names and figures, which would make any two on one subject look alike.
func (s statement) gist() string {
	var all []string
	for _, t := range words.Tokens(phrases.Replace(s.fact.Text)) {
		if !slices.ContainsFunc(s.values, func(value string) bool { return s.words[value] == t.Word }) {
			all = append(all, t.Word)
		}
	}
	return strings.Join(all, " ")
}

// Alike returns the likeness by some vectors of unit length, each of which it asks for once.
func Alike(embed func(text string) []float32) Likeness {
	known := map[string][]float32{}
	return func(a, b string) (cosine float64) {
		for _, text := range []string{a, b} {
			if _, ok := known[text]; !ok {
				known[text] = embed(text)
			}
		}
		for i := range min(len(known[a]), len(known[b])) {
			cosine += float64(known[a][i] * known[b][i])
		}
		return cosine
	}
}
