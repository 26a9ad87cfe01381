// Package gate decides whether a fact answers a question.
//
// Rules come first, and go by words alone: the question must be about what the fact is
// about, name for name, and its grammar must not rule the fact out. Then the two are compared
// with that name masked, so that only what is asked about it counts.
package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/ports"
)

// mostCompared bounds the facts on which the models are spent for one question.
const mostCompared = 8

// A Gate judges by words alone if it has no embedder. It uses its reranker only beside one.
type Gate struct {
	Embedder ports.Embedder
	Reranker ports.Reranker
}

// String names what the gate goes by.
func (g Gate) String() string {
	switch {
	case g.Embedder == nil:
		return "words"
	case g.Reranker == nil:
		return "embeddings"
	}
	return "reranker"
}

// A Judgement is what the gate made of a fact.
type Judgement struct {
	episode.Candidate
	// Forward is true if the question is about the fact's subject.
	Forward bool
	fact    fact.Fact
	// open is true if no rule was against the fact, and covered if it has every word asked.
	open, covered bool
	// defines is true if the question only asks what the subject is, and the fact says that.
	defines bool
}

// Beats reports whether a fact answers better than another.
func (j Judgement) Beats(other Judgement) bool {
	if j.defines != other.defines {
		return j.defines
	}
	return j.Fit > other.Fit
}

// Joins reports whether a fact gives a further value for what the best one answers: another of
// its subject's relation, or another subject of which the same is said.
func (j Judgement) Joins(best Judgement) bool {
	if !j.open || j.Forward != best.Forward || !j.fact.Structured() || !best.fact.Structured() {
		return false
	}
	if !best.Forward {
		return words.Key(j.fact.Relation) == words.Key(best.fact.Relation) && words.Key(j.fact.Value) == words.Key(best.fact.Value)
	}
	// "Has" and "is" relate a subject to all manner of things.
	vague := len(words.Content(best.fact.Relation)) == 0
	return j.fact.Beside(best.fact) && (j.covered || !best.covered) && (!vague || j.Verdict == episode.Answers && j.covered)
}

// Judge returns a judgement of each fact, in order, whatever its standing. Of facts that
// share as many words with the question, the earlier are compared with it first.
func (g Gate) Judge(ctx context.Context, question string, facts []fact.Fact) ([]Judgement, error) {
	q := read(question)
	judgements := make([]Judgement, len(facts))
	var open []*alignment
	for i, f := range facts {
		a := align(q, f)
		a.judgement = &judgements[i]
		if a.rule(); a.judgement.Verdict == "" {
			a.judgement.Verdict, open = episode.OtherRelation, append(open, a)
		}
	}
	if g.Embedder != nil {
		open = closest(open)
	}
	found, err := g.compare(ctx, open)
	for i, e := range found {
		j := open[i].judgement
		if j.Fit = g.fit(open[i], e); j.Fit >= threshold {
			j.Verdict = episode.Answers
		}
	}
	return judgements, err
}

// rule gives the verdict where words alone decide it.
func (a *alignment) rule() {
	verdict := a.anchor()
	asked := a.askedWords()
	*a.judgement = Judgement{
		Candidate: episode.Candidate{Fact: a.fact.ID, Verdict: verdict}, Forward: a.forward, fact: a.fact,
		covered: !slices.ContainsFunc(asked, a.foreign), defines: len(asked) == 0 && a.wants != place && beings[wordAt(a.told, a.subject.To)] && words.IsArticle(wordAt(a.told, a.subject.To+1)),
	}
	opening, _ := a.fact.Cloze()
	switch {
	case len(a.tokens) > 0 && slices.Equal(words.Of(a.text), words.Of(a.fact.Question)), opening != "" && quotes(a.text, opening),
		verdict == "" && len(a.fact.Steps) > 0 && a.wants == manner && a.forward && a.judgement.covered:
		a.judgement.Verdict, a.judgement.Fit = episode.Answers, 1
	case verdict == "" && a.mismatch():
		a.judgement.Verdict = episode.OtherRelation
	}
	a.judgement.open = a.judgement.Verdict == "" || a.judgement.Verdict == episode.Answers
}

// quotes reports whether the question holds a sentence's opening, as a whole.
func quotes(question, opening string) bool {
	before, _, found := strings.Cut(question, opening)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " "))
	return found && !unicode.IsLetter(last) && !unicode.IsDigit(last)
}

// closest returns the alignments that share the most with the question, of which the subject
// is worth more than a word.
func closest(open []*alignment) []*alignment {
	shares := map[*alignment]float64{}
	for _, a := range open {
		shares[a] = float64(a.sharedWords()) + 1.5*count(a.forward)
	}
	slices.SortStableFunc(open, func(a, b *alignment) int { return cmp.Compare(shares[b], shares[a]) })
	return open[:min(len(open), mostCompared)]
}

// compare gathers the evidence for each alignment, in one call of each model.
func (g Gate) compare(ctx context.Context, open []*alignment) ([]evidence, error) {
	var texts []string
	pairs := make([]ports.Pair, len(open))
	for i, a := range open {
		pairs[i].Question, pairs[i].Text = a.masked()
		texts = append(append(texts, pairs[i].Question, pairs[i].Text), a.toldWords()...)
		for _, at := range a.askedWords() {
			texts = append(texts, a.word(at))
		}
	}
	like, err := g.likeness(ctx, texts)
	if err != nil {
		return nil, err
	}
	relevances := make([]ports.Relevance, len(pairs))
	if g.Embedder != nil && g.Reranker != nil && len(open) > 0 {
		if relevances, err = g.Reranker.Rerank(ctx, pairs); err != nil {
			return nil, err
		}
	}
	found := make([]evidence, len(open))
	for i, a := range open {
		const scoreScale = 5
		found[i] = a.weigh(like)
		found[i][reranked], found[i][alike] = relevances[i].Score/scoreScale, like(pairs[i].Question, pairs[i].Text)
	}
	return found, nil
}

// likeness embeds some texts, and returns the cosine of any two. It is 0 for any other.
func (g Gate) likeness(ctx context.Context, texts []string) (likeness, error) {
	vectors := map[string][]float32{}
	if g.Embedder != nil && len(texts) > 0 {
		texts = slices.Compact(slices.Sorted(slices.Values(texts)))
		embeddings, err := g.Embedder.Embed(ctx, texts)
		if err != nil {
			return nil, err
		}
		for i, text := range texts {
			vectors[text] = embeddings[i].Vector
		}
	}
	return func(a, b string) (cosine float64) {
		one, other := vectors[a], vectors[b]
		for i := range min(len(one), len(other)) {
			cosine += float64(one[i]) * float64(other[i])
		}
		return cosine
	}, nil
}

// fit estimates the chance that the fact says what is asked.
func (g Gate) fit(a *alignment, e evidence) float64 {
	literal := a.literal(a.weigh(func(string, string) float64 { return 0 }))
	if g.Embedder == nil {
		return literal
	}
	w := withReranker
	if g.Reranker == nil {
		w = withEmbeddings
	}
	// A question that names the subject and its attribute outright needs no model, which a
	// roundabout request would only mislead.
	if a.forward && a.fact.Structured() && !a.fact.Verb && e[relationMet] == 1 && e[bare] == 0 {
		return max(w.chance(e), literal)
	}
	return w.chance(e)
}
