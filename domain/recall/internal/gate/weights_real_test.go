//go:build real

package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/gomlx"
	"sbox/adapters/hub"
	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/logistic"
	"sbox/domain/internal/words"
)

func rows[T any](t *testing.T, name string) (all []T) {
	data, err := os.ReadFile("../../../../testdata/memory/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var row T
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		all = append(all, row)
	}
	return all
}

func realGate(t *testing.T) Gate {
	client, usual := hub.New(hub.Options{}), experiment.DefaultMemory()
	folder, err := client.Encoder(t.Context(), usual.Embedder)
	if err != nil {
		t.Fatal(err)
	}
	embedder, err := gomlx.OpenEmbedder(folder)
	if err != nil {
		t.Fatal(err)
	}
	if folder, err = client.Encoder(t.Context(), usual.Reranker); err != nil {
		t.Fatal(err)
	}
	reranker, err := gomlx.OpenReranker(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = embedder.Close(), reranker.Close() })
	return Gate{embedder, reranker}
}

type labelled struct{ Question, Lesson string }

type example struct {
	evidence
	answers bool
}

// examples returns the evidence for each fact that the rules leave open. A question's label
// is a lesson, of whose sentences the closest is taken to answer and the others are left out.
func examples(ctx context.Context, g Gate, q labelled, facts []fact.Fact) ([]example, error) {
	var open []*alignment
	asked := read(q.Question)
	for _, f := range facts {
		a := align(asked, f)
		a.judgement = &Judgement{}
		if a.rule(); a.judgement.Verdict == "" {
			open = append(open, a)
		}
	}
	open = closest(open)
	found, err := g.compare(ctx, open)
	var all []example
	right := example{}
	for i, e := range found {
		if open[i].fact.Source.Lesson != q.Lesson {
			all = append(all, example{e, false})
		} else if !right.answers || e[alike] > right.evidence[alike] {
			right = example{e, true}
		}
	}
	if right.answers {
		all = append(all, right)
	}
	return all, err
}

func fitted(all []example) []float64 {
	examples := make([]logistic.Example, len(all))
	for i := range all {
		examples[i] = logistic.Example{Options: [][]float64{all[i].evidence[:]}, Right: []bool{all[i].answers}}
	}
	return logistic.Fit(examples)
}

// TestWeights takes some minutes, so it is run by hand: just weights.
func TestWeights(t *testing.T) {
	g, holding := realGate(t), map[string][]fact.Fact{}
	for _, lesson := range rows[curriculum.Lesson](t, "development.lessons.jsonl") {
		for _, f := range lesson.Facts() {
			for _, stem := range words.Content(words.Fold(strings.ToLower(f.Statement()))) {
				holding[stem] = append(holding[stem], f)
			}
		}
	}
	var all []example
	for _, q := range rows[labelled](t, "development.questions.jsonl") {
		var facts []fact.Fact
		for _, stem := range words.Content(words.Fold(strings.ToLower(q.Question))) {
			facts = append(facts, holding[stem]...)
		}
		slices.SortFunc(facts, func(a, b fact.Fact) int { return strings.Compare(a.ID, b.ID) })
		some, err := examples(t.Context(), g, q, slices.CompactFunc(facts, func(a, b fact.Fact) bool { return a.ID == b.ID }))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, some...)
	}
	check := func(name string, shipped weights) {
		w := fitted(all)
		if !slices.EqualFunc(w, shipped[:], func(a, b float64) bool { return math.Abs(a-b) < 0.02 }) {
			t.Errorf("%s = weights{%s}", name, strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.2f", w), "[]"), " ", ", "))
		}
	}
	check("withReranker", withReranker)
	for i := range all {
		all[i].evidence[reranked] = 0
	}
	check("withEmbeddings", withEmbeddings)
}
