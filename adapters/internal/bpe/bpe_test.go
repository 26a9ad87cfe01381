package bpe

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dlclark/regexp2/v2"
	"pgregory.net/rapid"
)

var testMerges = []string{"a a", "a b", "b a", "aa b", "aa aa", "b b", "ab ab", "Ġ a", "ba a"}

func testVocabulary() map[string]int {
	vocabulary := map[string]int{}
	for letter, b := range alphabet() {
		vocabulary[string(letter)] = int(b)
	}
	for _, merge := range testMerges {
		vocabulary[strings.ReplaceAll(merge, " ", "")] = len(vocabulary)
	}
	return vocabulary
}

// testFile returns a tokenizer.json after an edit to it and its model.
func testFile(t *testing.T, edit func(file, model map[string]any)) []byte {
	t.Helper()
	model := map[string]any{"vocab": testVocabulary(), "merges": testMerges}
	file := map[string]any{"pre_tokenizer": map[string]any{"type": "ByteLevel"}, "model": model}
	edit(file, model)
	data, err := json.Marshal(file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func testTokenizer(t *testing.T) *Tokenizer {
	t.Helper()
	tokenizer, err := FromJSON(testFile(t, func(_, _ map[string]any) {}))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func (t *Tokenizer) pieces(text string) []string {
	var pieces []string
	for _, id := range t.Encode(text) {
		pieces = append(pieces, t.Text(id))
	}
	return pieces
}

func TestSplitFollowsThePattern(t *testing.T) {
	const later = `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
	checkSplit(t, `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`, wordLength)
	checkSplit(t, later, splitBy(later))
	checkSplit(t, `\p{N}|\P{N}+`, digitLength)
}

func checkSplit(t *testing.T, expression string, wordLength split) {
	pattern := regexp2.MustCompile(expression)
	texts := rapid.StringOfN(rapid.RuneFrom([]rune("   '''strevmldSL11\r²é東\u0301.!\n\t\u00a0\u2003\x1c🍵")), 1, 30, -1)
	rapid.Check(t, func(t *rapid.T) {
		for text := texts.Draw(t, "text"); text != ""; text = text[wordLength(text):] {
			match, err := pattern.FindStringMatch(text)
			if got := text[:wordLength(text)]; err != nil || got != match.String() {
				t.Fatalf("%q begins with %q, want %q (%v)", text, got, match, err)
			}
		}
	})
}

// TestMergesFollowTheDefinition compares with merging the best pair, leftmost
// first, until there is none.
func TestMergesFollowTheDefinition(t *testing.T) {
	tokenizer := testTokenizer(t)
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[ab]{1,40}`).Draw(t, "word")
		want := strings.Split(word, "")
		for {
			best, at := len(testMerges), -1
			for i := range len(want) - 1 {
				if rank := slices.Index(testMerges, want[i]+" "+want[i+1]); rank >= 0 && rank < best {
					best, at = rank, i
				}
			}
			if at < 0 {
				break
			}
			want = slices.Replace(want, at, at+2, want[at]+want[at+1])
		}
		if got := tokenizer.pieces(word); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAnyBytesReadBack(t *testing.T) {
	tokenizer := testTokenizer(t)
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte("ab \xc2\xa0")))).Draw(t, "text"))
		if got := strings.Join(tokenizer.pieces(text), ""); got != text {
			t.Fatalf("%q reads back as %q", text, got)
		}
	})
}

// A quadratic merge would not finish this within the limit of a test run.
func TestAVeryLongWord(t *testing.T) {
	if got := len(testTokenizer(t).Encode(strings.Repeat("a", 1<<19))); got != 1<<17 {
		t.Errorf("%d tokens, want one for each four letters", got)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	type object = map[string]any
	vocabulary := func(edit func(map[string]int)) func(_, model object) {
		return func(_, model object) {
			v := testVocabulary()
			edit(v)
			model["vocab"] = v
		}
	}
	for want, edit := range map[string]func(file, model object){
		"WordPiece":        func(_, m object) { m["type"] = "WordPiece" },
		"dropout":          func(_, m object) { m["dropout"] = 0.1 },
		"byte_fallback":    func(_, m object) { m["byte_fallback"] = true },
		"suffix":           func(_, m object) { m["end_of_word_suffix"] = "</w>" },
		"normalizer":       func(f, _ object) { f["normalizer"] = object{"type": "NFC"} },
		"Metaspace":        func(f, _ object) { f["pre_tokenizer"] = object{"type": "Metaspace"} },
		"add_prefix_space": func(f, _ object) { f["pre_tokenizer"] = object{"type": "ByteLevel", "add_prefix_space": true} },
		"Split": func(f, _ object) {
			f["pre_tokenizer"] = object{"type": "Sequence", "pretokenizers": []object{{"type": "Split", "behavior": "Isolated", "pattern": object{"Regex": `\w+`}}, {"type": "ByteLevel"}}}
		},
		"post_processor":   func(f, _ object) { f["post_processor"] = object{"type": "RobertaProcessing"} },
		`token "new"`:      func(f, _ object) { f["added_tokens"] = []object{{"id": 265, "content": "new", "lstrip": true}} },
		"is empty":         func(_, m object) { delete(m, "vocab") },
		"not a pair":       func(_, m object) { m["merges"] = []any{[]string{"a"}} },
		"vocabulary lacks": func(_, m object) { m["merges"] = []string{"a z"} },
		"for each id":      vocabulary(func(v map[string]int) { v["a"] = 1 << 30 }),
		"byte 0x7a":        vocabulary(func(v map[string]int) { maps.Copy(v, map[string]int{"zz": v["z"]}); delete(v, "z") }),
	} {
		if _, err := FromJSON(testFile(t, edit)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
