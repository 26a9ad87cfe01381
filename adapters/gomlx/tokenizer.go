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
	pickleFile     = "tokenizer.pkl"
)

// OpenTokenizer reads a folder's tokenizer.json, its vocab.json and merges.txt, or its
// tokenizer.pkl. It needs no other file.
func OpenTokenizer(folder ports.ModelFolder) (ports.Tokenizer, error) {
	words, _, err := openTokenizer(folder)
	if err != nil {
		return nil, err
	}
	return tokenizer{words}, nil
}

type tokenizer struct{ bpe *bpe.Tokenizer }

// Tokenize implements [ports.Tokenizer].
func (t tokenizer) Tokenize(text string) []ports.Token {
	cut, from := t.bpe.Cut(text), 0
	tokens := make([]ports.Token, len(cut))
	for i, token := range cut {
		tokens[i], from = ports.Token{ID: token.ID, Text: text[from:token.End]}, token.End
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
	for _, names := range [][]string{{tokenizerFile}, {pickleFile}, {vocabularyFile, mergesFile}} {
		if found := filesLike(folder, names[0]); len(found) > 0 {
			for i, name := range names {
				names[i] = filepath.Join(filepath.Dir(found[0]), name)
			}
			return names
		}
	}
	if !exists(tokenizerFile) && exists(vocabularyFile) {
		return []string{vocabularyFile, mergesFile}
	}
	return []string{tokenizerFile}
}

func openTokenizer(folder ports.ModelFolder) (t *bpe.Tokenizer, names []string, err error) {
	names = tokenizerFiles(folder)
	contents := make([][]byte, len(names))
	for i, name := range names {
		if contents[i], err = readWhole(filepath.Join(folder.Path, name)); err != nil {
			return nil, nil, fmt.Errorf("%w; a model needs %s, or %s and %s", err, tokenizerFile, vocabularyFile, mergesFile)
		}
	}
	if t, err = parseTokenizer(filepath.Base(names[0]), contents); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", filepath.Join(folder.Path, strings.Join(names, " and ")), err)
	}
	return t, names, nil
}

// parseTokenizer goes by the name of the first of a tokenizer's files.
func parseTokenizer(first string, contents [][]byte) (*bpe.Tokenizer, error) {
	switch first {
	case tokenizerFile:
		return bpe.FromJSON(contents[0])
	case pickleFile:
		return bpe.FromPickle(contents[0])
	}
	return bpe.FromVocabulary(contents[0], contents[1])
}
