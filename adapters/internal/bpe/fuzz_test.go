package bpe

import (
	"encoding/json"
	"testing"
)

func FuzzVocabulary(f *testing.F) {
	var file struct {
		Model struct{ Vocab map[string]int }
	}
	data, err := BytesJSON()
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		f.Fatal(err)
	}
	file.Model.Vocab["ab"], file.Model.Vocab["abc"] = len(file.Model.Vocab), len(file.Model.Vocab)+1
	vocabulary, _ := json.Marshal(file.Model.Vocab)
	const merges = "#version: 0.2\na b\nab c\n"
	if _, err := FromVocabulary(vocabulary, []byte(merges)); err != nil {
		f.Fatal(err)
	}
	f.Add(vocabulary, []byte(merges), "abc ab\xff")
	f.Fuzz(func(t *testing.T, vocabulary, merges []byte, text string) {
		tokenizer, err := FromVocabulary(vocabulary, merges)
		if err != nil {
			return
		}
		for _, id := range tokenizer.Encode(text) {
			if id < 0 || id >= tokenizer.Size() {
				t.Fatalf("%q has the id %d of %d", text, id, tokenizer.Size())
			}
		}
	})
}
