//go:build real

package owner

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"sbox/adapters/gomlx"
	"sbox/adapters/hub"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/logistic"
	"sbox/domain/internal/words"
	"sbox/ports"
)

var (
	conversations = flag.String("conversations", "", "a `file` to go through in the place of the development set")
	memo          = flag.String("memo", "", "a `file` in which to keep the encoders' work between runs")
)

type conversation struct {
	ID        string
	Turns     []string
	Questions []struct {
		Question          string
		Answers, Outdated []string
	}
}

// encoders are the default ones, and embed each text once.
type encoders struct {
	t        *testing.T
	embedder ports.Embedder
	reranker ports.Reranker
	Vectors  map[string][]float32
	Scores   map[ports.Pair]float64
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (e encoders) likeness(a, b string) (cosine float64) {
	for _, text := range []string{a, b} {
		if e.Vectors[text] == nil {
			e.Vectors[text] = must(e.embedder.Embed(e.t.Context(), []string{text}))[0].Vector
		}
	}
	for i, x := range e.Vectors[a] {
		cosine += float64(x * e.Vectors[b][i])
	}
	return cosine
}

func (e encoders) relevance(q Question, candidates []Candidate) (scores []float64) {
	for _, c := range candidates {
		pair := ports.Pair{Question: q.Said(), Text: c.Text}
		if _, ok := e.Scores[pair]; !ok {
			e.Scores[pair] = must(e.reranker.Rerank(e.t.Context(), []ports.Pair{pair}))[0].Score
		}
		scores = append(scores, e.Scores[pair])
	}
	return scores
}

func gives(text string, values []string) bool {
	return slices.ContainsFunc(values, func(value string) bool { return words.Contains(words.Of(text), words.Of(value)) })
}

// TestWeights fits them again, and prints any that differ: just weights. With -v it shows each mistake.
func TestWeights(t *testing.T) {
	client, usual := hub.New(hub.Options{}), experiment.DefaultMemory()
	e := encoders{t, must(gomlx.OpenEmbedder(must(client.Encoder(t.Context(), usual.Embedder)))), must(gomlx.OpenReranker(must(client.Encoder(t.Context(), usual.Reranker)))), map[string][]float32{}, map[ports.Pair]float64{}}
	if saved, err := os.ReadFile(*memo); err == nil {
		_ = gob.NewDecoder(bytes.NewReader(saved)).Decode(&e) // What cannot be read is done again.
	}
	defer func() {
		var saved bytes.Buffer
		if *memo != "" && errors.Join(gob.NewEncoder(&saved).Encode(e), os.WriteFile(*memo, saved.Bytes(), 0o644)) != nil {
			t.Error("the memo cannot be written")
		}
	}()
	examples := map[string][]logistic.Example{}
	var asked, right, stale int
	for line := range strings.Lines(string(must(os.ReadFile(cmp.Or(*conversations, "../../../testdata/chat/development.jsonl"))))) {
		var c conversation
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		l := Listener{Now: time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC), Likeness: e.likeness, observe: func(n *news, r *record, s rivalry) {
			yes := false
			for _, item := range c.Questions {
				newer := slices.DeleteFunc(slices.Concat(item.Answers, item.Outdated), func(value string) bool { return gives(r.text, []string{value}) })
				yes = yes || len(item.Outdated) > 0 && gives(r.text, slices.Concat(item.Outdated, item.Answers)) && gives(n.written.text, newer)
			}
			examples["replacesWithEmbeddings"] = append(examples["replacesWithEmbeddings"], logistic.Example{Options: [][]float64{slices.Clone(s[:])}, Right: []bool{yes}})
			s[clauseAlike], s[messageAlike] = 0, 0
			examples["replacesByWords"] = append(examples["replacesByWords"], logistic.Example{Options: [][]float64{s[:]}, Right: []bool{yes}})
		}}
		facts, mistakes := told(l, c.Turns...), ""
		for _, item := range c.Questions {
			q, _ := Ask(item.Question)
			candidates := q.Candidates(facts, 8)
			note := func(name string, answers []fact.Fact) string {
				var choice logistic.Example
				for _, candidate := range candidates {
					choice.Options, choice.Right = append(choice.Options, slices.Clone(candidate.Signs[:])), append(choice.Right, gives(candidate.Fact.Text, item.Answers))
				}
				if len(candidates) > 0 && (len(item.Answers) == 0 || slices.Contains(choice.Right, true)) {
					examples[name] = append(examples[name], choice)
				}
				return quoted(answers)
			}
			note("byWords", q.Choose(candidates, nil, nil))
			note("withEmbeddings", q.Choose(candidates, e.likeness, nil))
			said := note("withReranker", q.Choose(candidates, e.likeness, e.relevance(q, candidates)))
			asked, stale = asked+1, stale+int(count(gives(said, item.Outdated)))
			if len(item.Answers) == 0 && said == "" || gives(said, item.Answers) && !gives(said, item.Outdated) {
				right++
				continue
			}
			mistakes += fmt.Sprintf(" ?? %s=%q %s", item.Question, item.Answers[:min(1, len(item.Answers))], cmp.Or(said, "∅"))
			if gives(said, item.Outdated) {
				mistakes += " STALE"
			}
		}
		if mistakes != "" {
			t.Logf("%s => %s%s", strings.Join(c.Turns, " | "), quoted(facts), mistakes)
		}
	}
	t.Logf("of %d questions, %.3f are right and %.3f stale", asked, float64(right)/float64(asked), float64(stale)/float64(asked))
	for name, shipped := range map[string][]float64{
		"byWords": byWords[:], "withEmbeddings": withEmbeddings[:], "withReranker": withReranker[:],
		"replacesByWords": replacesByWords[:], "replacesWithEmbeddings": replacesWithEmbeddings[:],
	} {
		if w := logistic.Fit(examples[name]); *conversations == "" && !slices.EqualFunc(w, shipped, func(a, b float64) bool { return math.Abs(a-b) < 0.1 }) {
			t.Errorf("%s = {%s}", name, strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.2f", w), "[]"), " ", ", "))
		}
	}
}
