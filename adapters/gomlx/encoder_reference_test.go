package gomlx

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sbox/ports"
)

const (
	tinyEmbedderPath = "../../testdata/tiny-bert"
	tinyRerankerPath = "../../testdata/tiny-reranker"
)

// An encoderReference is what testdata/peers/encoders.py got from Transformers.
type encoderReference struct {
	Story string
	// Planes has a checksum of the tokens of every character in each plane of Unicode.
	Planes []uint32
	Cases  []struct {
		Question, Text storyText
		Tokens         int
		Checksum       uint32
		Score          float32
	}
}

// A storyText is some copies of the reference's story, and then the rest.
type storyText struct {
	Stories int
	Rest    string
}

func (r encoderReference) spell(s storyText) string {
	return strings.Repeat(r.Story, s.Stories) + s.Rest
}

func readEncoderReference(t *testing.T, name string) (r encoderReference) {
	t.Helper()
	check(t, json.Unmarshal(read(t, referencePath, name+".json"), &r))
	return r
}

func checksum(tokens []int) uint32 { return crc32.ChecksumIEEE(fmt.Append(nil, tokens)) }

func checkEmbeddings(t *testing.T, model *Embedder, name, pooling string, tolerance float64) {
	t.Helper()
	r := readEncoderReference(t, name)
	var texts []string
	for _, c := range r.Cases {
		texts = append(texts, r.spell(c.Text))
	}
	embeddings, err := model.Embed(t.Context(), texts)
	check(t, err)
	var got []float32
	for i, c := range r.Cases {
		if tokens := model.words.Encode(texts[i], model.info.Context).Tokens; checksum(tokens) != c.Checksum || embeddings[i].Tokens != c.Tokens {
			t.Errorf("%.60q gives %d tokens, %v, and the reference %d others", texts[i], embeddings[i].Tokens, tokens, c.Tokens)
		}
		got = append(got, embeddings[i].Vector...)
	}
	wantClose(t, "embeddings", got, unpack(t, read(t, referencePath, name+".safetensors")).tensors[pooling].Values, tolerance)
}

func checkEveryCharacter(t *testing.T, model *Embedder, name string) {
	t.Helper()
	want := readEncoderReference(t, name).Planes
	for plane := range rune(17) {
		var tokens []int
		for r := plane << 16; r < (plane+1)<<16; r++ {
			if utf8.ValidRune(r) {
				tokens = append(tokens, model.words.Encode("a"+string(r)+"a", model.info.Context).Tokens...)
			}
		}
		if checksum(tokens) != want[plane] {
			t.Errorf("a character of plane %d has other tokens than in the reference", plane)
		}
	}
}

func checkScores(t *testing.T, model *Reranker, name string, tolerance float64) {
	t.Helper()
	r := readEncoderReference(t, name)
	var pairs []ports.Pair
	for _, c := range r.Cases {
		pairs = append(pairs, ports.Pair{Question: r.spell(c.Question), Text: r.spell(c.Text)})
	}
	relevances, err := model.Rerank(t.Context(), pairs)
	check(t, err)
	var got, want []float32
	for i, c := range r.Cases {
		tokens := model.words.EncodePair(pairs[i].Question, pairs[i].Text, model.info.Context).Tokens
		if checksum(tokens) != c.Checksum || relevances[i].Tokens != c.Tokens {
			t.Errorf("%.60q gives %d tokens, %v, and the reference %d others", pairs[i], relevances[i].Tokens, tokens, c.Tokens)
		}
		got, want = append(got, float32(relevances[i].Score)), append(want, c.Score)
	}
	wantClose(t, "scores", got, want, tolerance)
}

// checkSameBits requires that a batch on 1, 2 or 5 threads gives what each of its
// texts gives alone on one.
func checkSameBits(t *testing.T, embedderPath, rerankerPath string, batches int) {
	t.Helper()
	type result struct {
		ports.Embedding
		ports.Relevance
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	runnerOn := func(threads int) func(texts ...string) []result {
		embedder, reranker := embedderAt(t, embedderPath), rerankerAt(t, rerankerPath)
		return func(texts ...string) []result {
			runtime.GOMAXPROCS(threads)
			pairs, results := make([]ports.Pair, len(texts)), make([]result, len(texts))
			for i, text := range texts {
				pairs[i] = ports.Pair{Question: "Where?", Text: text}
			}
			embeddings, err := embedder.Embed(t.Context(), texts)
			check(t, err)
			relevances, err := reranker.Rerank(t.Context(), pairs)
			check(t, err)
			for i := range results {
				results[i] = result{embeddings[i], relevances[i]}
			}
			return results
		}
	}
	word := rapid.SampledFrom(strings.Fields("the heron lives in a marsh and stone is red , 7"))
	length := rapid.OneOf(rapid.IntRange(0, 20), rapid.IntRange(0, 20), rapid.IntRange(0, 300))
	text := rapid.Custom(func(t *rapid.T) string {
		n := length.Draw(t, "length")
		return strings.Join(rapid.SliceOfN(word, n, n).Draw(t, "words"), " ")
	})
	runners := map[int]func(...string) []result{1: runnerOn(1), 2: runnerOn(2), 5: runnerOn(5)}
	for seed := range batches {
		texts := rapid.SliceOfN(text, 1+seed*7%40, 40).Example(seed)
		var want []result
		for _, text := range texts {
			want = append(want, runners[1](text)...)
		}
		for threads, run := range runners {
			if !reflect.DeepEqual(run(texts...), want) {
				t.Fatalf("batch %d of %d texts, on %d threads, differs from its texts alone", seed, len(texts), threads)
			}
		}
	}
}

func TestEmbedderMatchesTransformers(t *testing.T) {
	checkEmbeddings(t, embedderAt(t, tinyEmbedderPath), "tiny-bert", "mean", 1e-5)
}

func TestWordPieceMatchesOnEveryCharacter(t *testing.T) {
	checkEveryCharacter(t, embedderAt(t, tinyEmbedderPath), "tiny-bert")
}

func TestRerankerMatchesTransformers(t *testing.T) {
	checkScores(t, rerankerAt(t, tinyRerankerPath), "tiny-reranker", 1e-5)
}

func TestEncodersGiveTheSameBits(t *testing.T) {
	checkSameBits(t, tinyEmbedderPath, tinyRerankerPath, 12)
}
