package wordpiece

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	startToken     = "[CLS]"
	separatorToken = "[SEP]"
	// bertTemplate is a text's layout and a pair's, with each part's token type.
	bertTemplate = "[CLS]:0 A:0 [SEP]:0 [CLS]:0 A:0 [SEP]:0 B:1 [SEP]:1"
	maxID        = 1 << 24
)

// FromJSON reads the contents of tokenizer.json. It refuses any setting under
// which Hugging Face would cut ordinary text differently. The file's own padding
// and truncation are ignored, as Transformers ignores them.
func FromJSON(data []byte) (*Tokenizer, error) {
	var file tokenizerFile
	err := json.Unmarshal(data, &file)
	// Another kind of tokenizer may give the same keys other types.
	if mismatch := (*json.UnmarshalTypeError)(nil); err == nil || errors.As(err, &mismatch) {
		if setting := file.unsupported(); setting != "" {
			return nil, fmt.Errorf("%s is not supported: use a model with BERT's WordPiece tokenizer", setting)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read the tokenizer: %w", err)
	}
	return file.build()
}

type tokenizerFile struct {
	AddedTokens []struct {
		Content string `json:"content"`
		Special bool   `json:"special"`
	} `json:"added_tokens"`
	Normalizer struct {
		Type         string `json:"type"`
		Clean        bool   `json:"clean_text"`
		Ideographs   bool   `json:"handle_chinese_chars"`
		StripAccents *bool  `json:"strip_accents"`
		Lowercase    bool   `json:"lowercase"`
	} `json:"normalizer"`
	PreTokenizer struct {
		Type string `json:"type"`
	} `json:"pre_tokenizer"`
	PostProcessor struct {
		Type   string   `json:"type"`
		Single template `json:"single"`
		Pair   template `json:"pair"`
	} `json:"post_processor"`
	Model struct {
		Type    string         `json:"type"`
		Unknown string         `json:"unk_token"`
		Prefix  string         `json:"continuing_subword_prefix"`
		MaxWord int            `json:"max_input_chars_per_word"`
		Vocab   map[string]int `json:"vocab"`
	} `json:"model"`
}

// A template lays out special tokens and texts. Each part has one key, its kind.
type template []map[string]struct {
	ID   string `json:"id"`
	Type int    `json:"type_id"`
}

func (t template) String() string {
	var parts []string
	for _, kinds := range t {
		for _, part := range kinds {
			parts = append(parts, fmt.Sprintf("%s:%d", part.ID, part.Type))
		}
	}
	return strings.Join(parts, " ")
}

func (f *tokenizerFile) unsupported() string {
	post := f.PostProcessor
	switch {
	case f.Model.Type != "" && f.Model.Type != "WordPiece":
		return fmt.Sprintf("the model type %q", f.Model.Type)
	case f.Normalizer.Type != "BertNormalizer":
		return fmt.Sprintf("the normalizer %q", f.Normalizer.Type)
	case f.PreTokenizer.Type != "BertPreTokenizer":
		return fmt.Sprintf("the pre_tokenizer %q", f.PreTokenizer.Type)
	case post.Type != "BertProcessing" && fmt.Sprint(post.Single, post.Pair) != bertTemplate:
		return "a post_processor other than BERT's"
	}
	for _, token := range f.AddedTokens {
		if !token.Special {
			return fmt.Sprintf("the added token %q", token.Content)
		}
	}
	return ""
}

func (f *tokenizerFile) build() (*Tokenizer, error) {
	model, n := f.Model, f.Normalizer
	t := &Tokenizer{
		normalizer: normalizer{clean: n.Clean, ideographs: n.Ideographs, stripAccents: n.Lowercase, lowercase: n.Lowercase},
		first:      model.Vocab, later: map[string]int{}, maxWord: model.MaxWord,
		start: model.Vocab[startToken], separator: model.Vocab[separatorToken], unknown: model.Vocab[model.Unknown],
	}
	if n.StripAccents != nil {
		t.normalizer.stripAccents = *n.StripAccents
	}
	if model.MaxWord < 1 {
		return nil, errors.New("max_input_chars_per_word must be above 0")
	}
	for _, name := range []string{startToken, separatorToken, model.Unknown} {
		if _, ok := model.Vocab[name]; !ok {
			return nil, fmt.Errorf("the vocabulary lacks the token %q", name)
		}
	}
	for name, id := range model.Vocab {
		if id < 0 || id >= maxID {
			return nil, fmt.Errorf("the token %q has the id %d", name, id)
		}
		t.size = max(t.size, id+1)
		if rest, ok := strings.CutPrefix(name, model.Prefix); ok {
			t.later[rest] = id
		}
	}
	for _, token := range f.AddedTokens {
		delete(t.first, token.Content)
	}
	return t, nil
}
