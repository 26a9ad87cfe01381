package bpe

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"
)

func read(tb testing.TB, path string) []byte {
	data, err := os.ReadFile("../../../testdata/" + path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

type encoded struct {
	Text   string
	Pieces []string
	IDs    []int
}

func TestNanochatsTokenizerMatchesUpstream(t *testing.T) {
	var file struct{ Cases []encoded }
	tokenizer, err := FromPickle(read(t, "checkpoints/nanochat-tokenizer/tokenizer.pkl"))
	if err != nil || json.Unmarshal(read(t, "checkpoints/nanochat-tokenizer/expected.json"), &file) != nil || len(file.Cases) != 40 {
		t.Fatal(err, len(file.Cases))
	}
	for _, want := range file.Cases {
		var pieces []string
		for text := want.Text; text != ""; text = text[len(pieces[len(pieces)-1]):] {
			pieces = append(pieces, text[:tokenizer.splits[0](text)])
		}
		if ids := tokenizer.Encode(want.Text); !slices.Equal(pieces, want.Pieces) || !slices.Equal(ids, want.IDs) {
			t.Errorf("got %q and %v, want %+v", pieces, ids, want)
		}
	}
}

func TestSentencePieceMatchesHuggingFace(t *testing.T) {
	for i, line := range bytes.SplitAfterN(read(t, "reference/sentencepiece.jsonl"), []byte("\n"), 4) {
		var file struct {
			Tokenizer json.RawMessage
			Texts     []encoded
		}
		if err := json.Unmarshal(line, &file); err != nil {
			t.Fatal(err)
		}
		tokenizer, err := FromJSON(file.Tokenizer)
		if err != nil || !slices.Equal(tokenizer.Prefix, []int{0}) {
			t.Fatal(err)
		}
		for _, want := range file.Texts {
			if got := tokenizer.EncodeMarked(want.Text); !slices.Equal(got, want.IDs) {
				t.Errorf("kind %d cuts %q into %v, want %v", i, want.Text, got, want.IDs)
			}
		}
	}
}

func FuzzTokenizers(f *testing.F) {
	f.Add(read(f, "checkpoints/nanochat-tokenizer/tokenizer.pkl"), "It's 123\n")
	f.Add(read(f, "tiny-llama/tokenizer.json"), "<think>a<|end|> \xff")
	var file struct{ Tokenizer json.RawMessage }
	if err := json.NewDecoder(bytes.NewReader(read(f, "reference/sentencepiece.jsonl"))).Decode(&file); err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(file.Tokenizer), " the ▁東")
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		for _, load := range []func([]byte) (*Tokenizer, error){FromJSON, FromPickle} {
			tokenizer, err := load(data)
			if err != nil {
				continue
			}
			from := 0
			for _, token := range tokenizer.Cut(text) {
				if token.ID < 0 || token.ID >= tokenizer.Size() || token.End < from || token.End > len(text) {
					t.Fatalf("%q has the token %+v after %d", text, token, from)
				}
				from = token.End
			}
			tokenizer.EncodeMarked(tokenizer.Escape(text) + text)
		}
	})
}
