package fulltext_test

import (
	"fmt"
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
		"Straße ﬁre Cafe\u0301 ＡＢ":     "strass fire café ab",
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

func TestALimitOnlyShortensTheRanking(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.IntRange(1, 9), 1, 80).Draw(t, "lengths")
		ranking := fulltext.Ranking{Totals: fulltext.Totals{Documents: 100, Words: 500}}
		var postings []fulltext.Posting
		for i, length := range lengths {
			postings = append(postings, fulltext.Posting{Document: 2 * i, Count: 1, Length: length})
		}
		ranking.Add(postings)
		id := func(document int) (string, error) { return fmt.Sprint(document), nil }
		all, _ := ranking.Best(1000, id)
		limit := rapid.IntRange(1, len(lengths)).Draw(t, "limit")
		if best, _ := ranking.Best(limit, id); len(all) != len(lengths) || !slices.Equal(best, all[:limit]) {
			t.Fatalf("the best %d are %v, of %v", limit, best, all)
		}
	})
}
