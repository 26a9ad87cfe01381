package wordpiece

import (
	"encoding/json"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain seeds the property tests. A -rapid.seed on the command line wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var pieces = strings.Fields("[UNK] [CLS] [SEP] mask a b ab ##a ##b ##ba A ##A á ##á 東 ##東 [ ] , #")

// file returns a tokenizer.json in which the texts of each pair are swapped.
func file(t testing.TB, swaps ...string) []byte {
	t.Helper()
	vocabulary := map[string]int{}
	for id, piece := range pieces {
		vocabulary[piece] = id
	}
	vocab, err := json.Marshal(vocabulary)
	if err != nil {
		t.Fatal(err)
	}
	return []byte(strings.NewReplacer(swaps...).Replace(`{
		"added_tokens": [{"content": "[CLS]", "special": true}, {"content": "mask", "special": true}],
		"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
		"pre_tokenizer": {"type": "BertPreTokenizer"}, "post_processor": {"type": "BertProcessing"},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 6,
		"vocab": ` + string(vocab) + `}}`))
}

func load(t *testing.T, swaps ...string) *Tokenizer {
	t.Helper()
	tokenizer, err := FromJSON(file(t, swaps...))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func spell(tokens []int) string {
	var names []string
	for _, id := range tokens {
		names = append(names, pieces[id])
	}
	return strings.Join(names, " ")
}

func TestEncode(t *testing.T) {
	for _, c := range []struct {
		text, want string
		swaps      []string
	}{
		{"abba,B", "ab ##ba , b", nil},
		{"abc a", "[UNK] a", nil},
		{"bbbbbb bbbbbbb", "b ##b ##b ##b ##b ##b [UNK]", nil},
		{"[CLS] mask ##a", "[ [UNK] ] [UNK] # # a", nil},
		{"a\xff\x00\u200bb\xc3", "ab", nil},
		{"a\u200bb a", "[UNK] a", []string{`"clean_text": true`, `"clean_text": false`}},
		{"a東", "a 東", nil},
		{"a東", "a ##東", []string{`chars": true`, `chars": false`}},
		{"Áá", "a ##a", nil},
		{"Áá", "á ##á", []string{"null", "false"}},
		{"Aá", "A ##á", []string{`"lowercase": true`, `"lowercase": false`}},
		{"Áá", "A ##a", []string{`"lowercase": true`, `"lowercase": false`, "null", "true"}},
		{strings.Repeat("a", 1<<20) + " b", "[UNK] b", nil},
		{strings.Repeat("abba ", 1<<20), "ab ##ba ab ##ba ab ##ba ab ##ba ab", nil},
	} {
		if got := spell(load(t, c.swaps...).Encode(c.text, 11).Tokens); got != "[CLS] "+c.want+" [SEP]" {
			t.Errorf("with %q, %.30q gives %s, want %s within", c.swaps, c.text, got, c.want)
		}
	}
}

func TestEncodePairCutsTheLongerText(t *testing.T) {
	tokenizer := load(t)
	for _, c := range []struct{ a, b, keepA, keepB int }{
		{0, 0, 0, 0}, {6, 7, 6, 7}, {7, 7, 6, 7}, {8, 7, 7, 6}, {30, 0, 13, 0}, {2, 30, 2, 11}, {18, 17, 7, 6}, {20, 30, 6, 7},
	} {
		got := tokenizer.EncodePair(strings.Repeat("a ", c.a), strings.Repeat("b ", c.b), 16)
		want := "[CLS] " + strings.Repeat("a ", c.keepA) + "[SEP] " + strings.Repeat("b ", c.keepB) + "[SEP]"
		if spell(got.Tokens) != want || got.First != c.keepA+2 {
			t.Errorf("texts of %d and %d tokens give %s, with %d first; want %s", c.a, c.b, spell(got.Tokens), got.First, want)
		}
	}
}

func TestAnyBytesGiveThePrefixesThatFit(t *testing.T) {
	tokenizer := load(t)
	part := rapid.OneOf(rapid.SampledFrom(append([]string{" "}, pieces...)), rapid.String(),
		rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
	text := rapid.Map(rapid.SliceOf(part), func(parts []string) string { return strings.Join(parts, "") })
	inner := func(text string) []int {
		tokens := tokenizer.Encode(text, 1<<20).Tokens
		return tokens[1 : len(tokens)-1]
	}
	rapid.Check(t, func(t *rapid.T) {
		a, b, limit := text.Draw(t, "a"), text.Draw(t, "b"), rapid.IntRange(MinLimit, 40).Draw(t, "limit")
		wholeA, wholeB, got := inner(a), inner(b), tokenizer.EncodePair(a, b, limit)
		if slices.ContainsFunc(wholeA, func(id int) bool { return id >= 1 && id <= 3 }) {
			t.Fatalf("text gave a special token: %s", spell(wholeA))
		}
		keepB := len(got.Tokens) - got.First - 1
		want := slices.Concat([]int{1}, wholeA[:got.First-2], []int{2}, wholeB[:keepB], []int{2})
		if !slices.Equal(got.Tokens, want) || len(want) != min(limit, len(wholeA)+len(wholeB)+3) {
			t.Fatalf("got %s from %s and %s", spell(got.Tokens), spell(wholeA), spell(wholeB))
		}
	})
}

func TestFromJSONNamesTheFault(t *testing.T) {
	for want, swaps := range map[string][]string{
		`model type "Unigram"`:      {`"WordPiece"`, `"Unigram"`, `"vocab": `, `"vocab": [], "rest": `},
		`normalizer "NFKC"`:         {"BertNormalizer", "NFKC"},
		`pre_tokenizer "Metaspace"`: {"BertPreTokenizer", "Metaspace"},
		"post_processor":            {"BertProcessing", "TemplateProcessing"},
		`added token "[CLS]"`:       {`"special": true`, `"special": false`},
		`lacks the token "[SEP]"`:   {"[SEP]", "</s>"},
		"max_input_chars_per_word":  {`word": 6`, `word": 0`},
		"the id -1":                 {`"a":4`, `"a":-1`},
		"read the tokenizer":        {"}}", ""},
	} {
		if _, err := FromJSON(file(t, swaps...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %q the error is %v, want one with %q", swaps, err, want)
		}
	}
}
