package bpe

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// EndOfText is GPT-2's one special token.
const EndOfText = "<|endoftext|>"

// FromVocabulary reads the contents of vocab.json and merges.txt.
func FromVocabulary(vocabJSON, mergesText []byte) (*Tokenizer, error) {
	var vocabulary map[string]int
	if err := json.Unmarshal(vocabJSON, &vocabulary); err != nil {
		return nil, fmt.Errorf("read the vocabulary: %w", err)
	}
	var rules []rule
	for i, line := range strings.Split(string(mergesText), "\n") {
		line = strings.TrimSuffix(line, "\r")
		if line != "" && (i > 0 || !strings.HasPrefix(line, "#version")) {
			rules = append(rules, strings.Split(line, " "))
		}
	}
	t := &Tokenizer{splits: []split{wordLength}}
	if id, ok := vocabulary[EndOfText]; ok {
		t.special.add(EndOfText, id)
	}
	return t, t.build(vocabulary, rules)
}

// A rule names the two tokens of a merge. Files write it as "a b" or ["a", "b"].
type rule []string

func (r *rule) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(r))
	}
	var line string
	err := json.Unmarshal(data, &line)
	*r = strings.Split(line, " ")
	return err
}

// build takes the names of all tokens, the added ones included. It is for SentencePiece if letters is set.
func (t *Tokenizer) build(vocabulary map[string]int, rules []rule) error {
	if len(vocabulary) == 0 {
		return errors.New("the vocabulary is empty")
	}
	t.texts, t.merges = make([]string, len(vocabulary)), make(map[pair]merge, len(rules))
	letters := alphabet()
	for name, id := range vocabulary {
		if name == "" || id < 0 || id >= len(t.texts) || t.texts[id] != "" {
			return fmt.Errorf("the vocabulary does not have one token for each id from 0 to %d", len(t.texts)-1)
		}
		_, special := t.special.ids[name]
		_, plain := t.plain.ids[name]
		switch runes := []rune(name); {
		case special || plain:
			t.texts[id] = name
		case t.letters != nil:
			if t.texts[id] = strings.ReplaceAll(name, string(spaceMark), " "); len(runes) == 1 {
				t.letters[runes[0]] = id
			}
		default:
			if t.texts[id] = spell(name, letters); t.whole != nil {
				t.whole[t.texts[id]] = id
			}
		}
	}
	if err := t.findBytes(vocabulary, letters); err != nil {
		return err
	}
	for rank, r := range rules {
		if len(r) != 2 {
			return fmt.Errorf("merge %d, %.80q, is not a pair of tokens", rank+1, strings.Join(r, " "))
		}
		left, hasLeft := vocabulary[r[0]]
		right, hasRight := vocabulary[r[1]]
		id, hasBoth := vocabulary[r[0]+r[1]]
		if !hasLeft || !hasRight || !hasBoth {
			return fmt.Errorf("merge %d, %.80q, needs a token that the vocabulary lacks", rank+1, []string(r))
		}
		t.merges[pair{left, right}] = merge{rank: rank, id: id}
	}
	return nil
}

// findBytes requires a token for each printable byte of ASCII. Some vocabularies lack others.
func (t *Tokenizer) findBytes(vocabulary map[string]int, letters map[rune]byte) error {
	var names [256]string
	for r, b := range letters {
		if names[b] = string(r); t.letters != nil {
			names[b] = fmt.Sprintf("<0x%02X>", b)
		}
	}
	for b, name := range names {
		if id, ok := vocabulary[name]; ok {
			t.bytes[b], t.texts[id] = id, string([]byte{byte(b)})
		} else if t.bytes[b] = absent; b >= ' ' && b <= '~' {
			return fmt.Errorf("the vocabulary has no token for the byte %#02x", b)
		}
	}
	if t.letters != nil {
		id, ok := t.letters[spaceMark]
		if t.letters[' '] = id; !ok {
			return errors.New("the vocabulary has no token for a space")
		}
	}
	return nil
}

// alphabet maps the characters of a vocabulary file to the bytes they stand for.
// Visible Latin-1 bytes stand for themselves, and the rest take U+0100 onwards.
func alphabet() map[rune]byte {
	letters := make(map[rune]byte, 256)
	spare := rune(0x100)
	for b := range rune(256) {
		if b > ' ' && b <= '~' || b >= 0xa1 && b != 0xad {
			letters[b] = byte(b)
		} else {
			letters[spare] = byte(b)
			spare++
		}
	}
	return letters
}

// spell returns the bytes of a token. A name with a character from outside the
// alphabet belongs to a special token, which is its own text.
func spell(name string, letters map[rune]byte) string {
	text := make([]byte, 0, len(name))
	for _, r := range name {
		b, ok := letters[r]
		if !ok {
			return name
		}
		text = append(text, b)
	}
	return string(text)
}
