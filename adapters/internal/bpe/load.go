package bpe

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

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
	return build(vocabulary, rules, nil)
}

// FromJSON reads the contents of tokenizer.json. It refuses any setting under
// which Hugging Face would cut ordinary text differently.
func FromJSON(data []byte) (*Tokenizer, error) {
	var file tokenizerFile
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("read the tokenizer: %w", err)
	}
	if setting := file.unsupported(); setting != "" {
		return nil, fmt.Errorf("%s is not supported: only GPT-2's byte-level BPE is", setting)
	}
	special := map[string]int{}
	for _, token := range file.AddedTokens {
		special[token.Content] = token.ID
	}
	return build(file.Model.Vocab, file.Model.Merges, special)
}

type tokenizerFile struct {
	AddedTokens []struct {
		ID      int    `json:"id"`
		Content string `json:"content"`
		Special bool   `json:"special"`
	} `json:"added_tokens"`
	Normalizer   any `json:"normalizer"`
	PreTokenizer struct {
		Type           string `json:"type"`
		AddPrefixSpace bool   `json:"add_prefix_space"`
		UseRegex       *bool  `json:"use_regex"`
	} `json:"pre_tokenizer"`
	PostProcessor struct {
		Type          string         `json:"type"`
		SpecialTokens map[string]any `json:"special_tokens"`
	} `json:"post_processor"`
	Model struct {
		Type         string         `json:"type"`
		Dropout      float64        `json:"dropout"`
		Prefix       string         `json:"continuing_subword_prefix"`
		Suffix       string         `json:"end_of_word_suffix"`
		IgnoreMerges bool           `json:"ignore_merges"`
		Vocab        map[string]int `json:"vocab"`
		Merges       []rule         `json:"merges"`
	} `json:"model"`
}

func (f *tokenizerFile) unsupported() string {
	pre, post, model := f.PreTokenizer, f.PostProcessor, f.Model
	switch {
	case model.Type != "" && model.Type != "BPE":
		return fmt.Sprintf("the model type %q", model.Type)
	case f.Normalizer != nil:
		return "a normalizer"
	case pre.Type != "ByteLevel":
		return fmt.Sprintf("the pre_tokenizer %q", pre.Type)
	case pre.AddPrefixSpace:
		return "add_prefix_space"
	case pre.UseRegex != nil && !*pre.UseRegex:
		return "use_regex = false"
	case !slices.Contains([]string{"", "ByteLevel", "TemplateProcessing"}, post.Type), len(post.SpecialTokens) > 0:
		return "a post_processor that adds tokens"
	case model.Dropout != 0:
		return "dropout"
	case model.Prefix != "" || model.Suffix != "":
		return "a subword prefix or suffix"
	case model.IgnoreMerges:
		return "ignore_merges"
	}
	for _, token := range f.AddedTokens {
		if !token.Special {
			return fmt.Sprintf("the added token %q", token.Content)
		}
	}
	return ""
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

func build(vocabulary map[string]int, rules []rule, special map[string]int) (*Tokenizer, error) {
	if len(vocabulary) == 0 {
		return nil, errors.New("the vocabulary is empty")
	}
	maps.Copy(vocabulary, special)
	t := &Tokenizer{texts: make([]string, len(vocabulary)), merges: make(map[pair]merge, len(rules))}
	letters := alphabet()
	for name, id := range vocabulary {
		if name == "" || id < 0 || id >= len(t.texts) || t.texts[id] != "" {
			return nil, fmt.Errorf("the vocabulary does not have one token for each id from 0 to %d", len(t.texts)-1)
		}
		t.texts[id] = spell(name, letters)
	}
	for _, r := range slices.Sorted(maps.Keys(letters)) {
		id, ok := vocabulary[string(r)]
		if !ok {
			return nil, fmt.Errorf("the vocabulary has no token for the byte %#02x", letters[r])
		}
		t.bytes[letters[r]] = id
	}
	for rank, r := range rules {
		if len(r) != 2 {
			return nil, fmt.Errorf("merge %d, %q, is not a pair of tokens", rank+1, []string(r))
		}
		left, hasLeft := vocabulary[r[0]]
		right, hasRight := vocabulary[r[1]]
		id, hasBoth := vocabulary[r[0]+r[1]]
		if !hasLeft || !hasRight || !hasBoth {
			return nil, fmt.Errorf("merge %d, %q, needs a token that the vocabulary lacks", rank+1, []string(r))
		}
		t.merges[pair{left, right}] = merge{rank: rank, id: id}
	}
	return t, nil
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
