package gomlx

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sbox/adapters/internal/bpe"
	"sbox/ports"
)

const (
	tokenizerFile  = "tokenizer.json"
	vocabularyFile = "vocab.json"
	mergesFile     = "merges.txt"
)

// OpenTokenizer reads a folder's tokenizer.json, or else its vocab.json and
// merges.txt. It needs no other file.
func OpenTokenizer(folder ports.ModelFolder) (ports.Tokenizer, error) {
	t, err := openTokenizer(folder)
	if err != nil {
		return nil, err
	}
	return t, nil
}

type tokenizer struct{ bpe *bpe.Tokenizer }

// Tokenize implements [ports.Tokenizer].
func (t tokenizer) Tokenize(text string) []ports.Token {
	ids := t.bpe.Encode(text)
	tokens := make([]ports.Token, len(ids))
	for i, id := range ids {
		tokens[i] = ports.Token{ID: id, Text: t.bpe.Text(id)}
	}
	return tokens
}

// tokenizerFiles prefers the files that have digests to those that merely exist,
// so that a model's identity describes the tokenizer that it uses.
func tokenizerFiles(folder ports.ModelFolder) []string {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(folder.Path, name))
		return err == nil
	}
	if folder.SHA256[tokenizerFile] == "" &&
		(folder.SHA256[vocabularyFile] != "" || !exists(tokenizerFile) && exists(vocabularyFile)) {
		return []string{vocabularyFile, mergesFile}
	}
	return []string{tokenizerFile}
}

func openTokenizer(folder ports.ModelFolder) (t tokenizer, err error) {
	names := tokenizerFiles(folder)
	contents := make([][]byte, len(names))
	for i, name := range names {
		if contents[i], err = os.ReadFile(filepath.Join(folder.Path, name)); err != nil {
			return t, fmt.Errorf("%w; a model needs %s, or %s and %s", err, tokenizerFile, vocabularyFile, mergesFile)
		}
	}
	if len(contents) == 1 {
		t.bpe, err = bpe.FromJSON(contents[0])
	} else {
		t.bpe, err = bpe.FromVocabulary(contents[0], contents[1])
	}
	if err != nil {
		return t, fmt.Errorf("%s: %w", filepath.Join(folder.Path, strings.Join(names, " and ")), err)
	}
	return t, nil
}
