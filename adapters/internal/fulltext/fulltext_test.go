package fulltext_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/adapters/internal/fulltext"
)

// Stored indexes hold these terms, so a change here needs a new index format.
func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"The Who is NOT running":       "the who is not run",
		"Oda's, ODA’S; the cats' legs": "oda oda the cat leg",
		"don't re-fire at 3.5 bar":     "don't re fire at 3.5 bar",
		"Straße ﬁre Cafe\u0301 ＡＢ":     "strass fire cafe ab",
		"Москва 東京":                    "москва 東 京",
		"bad\xffbyte\x00then":          "bad byte then",
		" ?! 🙂":                        "",
	} {
		if got := strings.Join(fulltext.Words(text), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNoTextHidesALaterWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })).Draw(t, "text")
		words := fulltext.Words(text + " kiln")
		if len(words) == 0 || words[len(words)-1] != "kiln" || slices.Contains(words, "") || slices.Contains(words, " ") {
			t.Fatalf("got %q", words)
		}
	})
}

// postings counts the words that were read for some documents only.
type postings struct {
	all    []fulltext.Posting
	pruned *int
}

func (p postings) Len() int { return len(p.all) }

func (p postings) Visit(visit func(fulltext.Posting)) error {
	for _, posting := range p.all {
		visit(posting)
	}
	return nil
}

func (p postings) VisitAmong(documents []int, visit func(fulltext.Posting)) error {
	*p.pruned++
	return p.Visit(func(posting fulltext.Posting) {
		if slices.Contains(documents, posting.Document) {
			visit(posting)
		}
	})
}

func TestALimitOnlyShortensTheRanking(t *testing.T) {
	pruned := 0
	for seed := range uint64(500) {
		chance := rand.New(rand.NewPCG(seed, 0))
		search := fulltext.Search{
			Totals: fulltext.Totals{Documents: 60, Words: 600},
			ID:     func(document int) (string, error) { return fmt.Sprint(document), nil },
		}
		matched := map[int]bool{}
		for range 1 + chance.IntN(6) {
			word, share := postings{pruned: &pruned}, chance.Float64()
			for document := range search.Totals.Documents {
				if chance.Float64() < share {
					word.all = append(word.all, fulltext.Posting{Document: document, Count: 1 + chance.IntN(3), Length: 5 + document%3*5})
					matched[document] = true
				}
			}
			search.Words = append(search.Words, word)
		}
		limit := 1 + chance.IntN(10)
		all, _ := search.Best(1000)
		if best, _ := search.Best(limit); len(all) != len(matched) || !slices.Equal(best, all[:min(limit, len(all))]) {
			t.Fatalf("seed %d: the best %d are %v, of %v", seed, limit, best, all)
		}
	}
	if pruned == 0 {
		t.Error("no search skipped any posting")
	}
}
