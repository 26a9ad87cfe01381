package bpe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// FromJSON reads the contents of tokenizer.json. It refuses any setting under
// which Hugging Face would cut ordinary text differently.
func FromJSON(data []byte) (*Tokenizer, error) {
	var file tokenizerFile
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("read the tokenizer: %w", err)
	}
	t := &Tokenizer{}
	if setting := cmp.Or(t.takeModel(&file), t.takeSplits(&file), t.takePrefix(file.PostProcessor), t.takeAdded(&file)); setting != "" {
		return nil, fmt.Errorf("%s is not supported: only byte-level BPE and SentencePiece's BPE are", setting)
	}
	if err := t.build(file.Model.Vocab, file.Model.Merges); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(t.Prefix, func(id int) bool { return id < 0 || id >= t.Size() }) {
		return nil, fmt.Errorf("the post_processor adds %v, which the vocabulary lacks", t.Prefix)
	}
	return t, nil
}

type tokenizerFile struct {
	AddedTokens []struct {
		ID                      int
		Content                 string
		Special, LStrip, RStrip bool
		SingleWord              bool `json:"single_word"`
	} `json:"added_tokens"`
	Normalizer    *stage
	PreTokenizer  *stage `json:"pre_tokenizer"`
	PostProcessor *stage `json:"post_processor"`
	Model         struct {
		Type         string
		Dropout      float64
		Prefix       string `json:"continuing_subword_prefix"`
		Suffix       string `json:"end_of_word_suffix"`
		IgnoreMerges bool   `json:"ignore_merges"`
		ByteFallback bool   `json:"byte_fallback"`
		Vocab        map[string]int
		Merges       []rule
	}
}

// A stage is any of a file's normalizers, pre-tokenizers and post-processors.
type stage struct {
	Type                                    string
	Normalizers, Pretokenizers, Processors  []*stage
	Pattern                                 struct{ Regex, String string }
	Behavior, Prepend, Content, Replacement string
	Invert                                  bool
	Split                                   *bool
	UseRegex                                *bool  `json:"use_regex"`
	AddPrefixSpace                          bool   `json:"add_prefix_space"`
	IndividualDigits                        bool   `json:"individual_digits"`
	PrependScheme                           string `json:"prepend_scheme"`
	Single                                  []struct{ SpecialToken *struct{ ID string } }
	SpecialTokens                           map[string]struct{ IDs []int } `json:"special_tokens"`
}

// all returns the stages of a sequence, in order.
func (s *stage) all() (stages []*stage) {
	if s == nil {
		return nil
	} else if s.Type != "Sequence" {
		return []*stage{s}
	}
	for _, inner := range slices.Concat(s.Normalizers, s.Pretokenizers, s.Processors) {
		stages = append(stages, inner.all()...)
	}
	return stages
}

// Each of the methods below returns a setting that it does not support, if there is one.

func (t *Tokenizer) takeModel(f *tokenizerFile) string {
	switch model := f.Model; {
	case model.Type != "" && model.Type != "BPE":
		return fmt.Sprintf("the model type %.40q", model.Type)
	case model.Dropout != 0:
		return "dropout"
	case model.Prefix != "" || model.Suffix != "":
		return "a subword prefix or suffix"
	case model.IgnoreMerges && model.ByteFallback:
		return "ignore_merges with byte_fallback"
	case model.IgnoreMerges:
		t.whole = map[string]int{}
	}
	return ""
}

func (t *Tokenizer) takeSplits(f *tokenizerFile) string {
	const mostStages = 8
	normalizers, stages := f.Normalizer.all(), f.PreTokenizer.all()
	switch {
	case f.Model.ByteFallback:
		return t.takeSpaces(normalizers, stages)
	case len(normalizers) > 0:
		return fmt.Sprintf("the normalizer %.40q", normalizers[0].Type)
	case len(stages) == 0 || len(stages) > mostStages:
		return fmt.Sprintf("a pre_tokenizer of %d stages", len(stages))
	}
	for i, s := range stages {
		switch last := i == len(stages)-1; {
		case last && s.Type == "ByteLevel" && s.AddPrefixSpace:
			return "add_prefix_space"
		case last && s.Type == "ByteLevel":
			if s.UseRegex == nil || *s.UseRegex {
				t.splits = append(t.splits, wordLength)
			}
		case !last && s.Type == "Digits" && s.IndividualDigits:
			t.splits = append(t.splits, digitLength)
		case !last && s.Type == "Split" && s.Behavior == "Isolated" && !s.Invert && splitBy(s.Pattern.Regex) != nil:
			t.splits = append(t.splits, splitBy(s.Pattern.Regex))
		default:
			return fmt.Sprintf("the pre_tokenizer %.40q as it is set", s.Type)
		}
	}
	return ""
}

// takeSpaces takes the two ways in which files have SentencePiece mark spaces.
func (t *Tokenizer) takeSpaces(normalizers, stages []*stage) string {
	const mark = string(spaceMark)
	t.letters = map[rune]int{}
	if len(normalizers) == 2 && normalizers[0].Type == "Prepend" && normalizers[0].Prepend == mark {
		normalizers, t.lead = normalizers[1:], func(string) bool { return true }
	}
	if len(stages) == 0 && len(normalizers) == 1 && normalizers[0].Pattern.String == " " && normalizers[0].Content == mark {
		return ""
	}
	if len(normalizers) > 0 || len(stages) != 1 || stages[0].Type != "Metaspace" || stages[0].Replacement != mark || stages[0].Split == nil || *stages[0].Split {
		return "byte_fallback with this normalizer and pre_tokenizer"
	}
	if scheme := stages[0].PrependScheme; scheme != "never" {
		t.leadsOnce, t.lead = scheme == "first", func(text string) bool { return text[0] != ' ' && !strings.HasPrefix(text, mark) }
	}
	return ""
}

func (t *Tokenizer) takePrefix(processor *stage) string {
	for _, s := range processor.all() {
		if s.Type != "ByteLevel" && s.Type != "TemplateProcessing" {
			return fmt.Sprintf("the post_processor %.40q", s.Type)
		}
		for i, piece := range s.Single {
			if (piece.SpecialToken == nil) != (i == len(s.Single)-1) || len(t.Prefix) > 0 && piece.SpecialToken != nil {
				return "a post_processor that adds more than a token before the text"
			} else if piece.SpecialToken != nil {
				t.Prefix = s.SpecialTokens[piece.SpecialToken.ID].IDs
			}
		}
	}
	return ""
}

func (t *Tokenizer) takeAdded(f *tokenizerFile) string {
	for _, token := range f.AddedTokens {
		switch {
		case token.Content == "" || token.LStrip || token.RStrip || token.SingleWord || !token.Special && t.letters != nil:
			return fmt.Sprintf("the added token %.40q as it is set", token.Content)
		case token.Special:
			t.special.add(token.Content, token.ID)
		default:
			t.plain.add(token.Content, token.ID)
		}
		if f.Model.Vocab != nil {
			f.Model.Vocab[token.Content] = token.ID
		}
	}
	return ""
}
