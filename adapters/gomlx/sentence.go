package gomlx

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sbox/adapters/gomlx/internal/bert"
	"sbox/adapters/internal/wordpiece"
	"sbox/ports"
)

// These files say how sentence-transformers uses a model. Each may be absent.
const (
	modulesFile         = "modules.json"
	poolingFile         = "1_Pooling/config.json"
	sentenceFile        = "sentence_bert_config.json"
	tokenizerConfigFile = "tokenizer_config.json"
)

// readOptional leaves into as it is if the file is absent.
func readOptional(folder ports.ModelFolder, name string, into any) error {
	file := filepath.Join(folder.Path, name)
	data, err := readWhole(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the model's configuration: %w", err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return damaged(file, err)
	}
	return nil
}

// readPooling returns the readout whose mean is the embedding. As in
// sentence-transformers, a model that says nothing has the mean of every token.
func readPooling(folder ports.ModelFolder) (bert.Readout, error) {
	var modules []struct{ Type, Path string }
	var settings map[string]any
	if err := cmp.Or(readOptional(folder, modulesFile, &modules), readOptional(folder, poolingFile, &settings)); err != nil {
		return 0, err
	}
	for _, module := range modules {
		kind := module.Type[strings.LastIndex(module.Type, ".")+1:]
		pools := kind == "Pooling" && module.Path == path.Dir(poolingFile)
		if !pools && kind != "Normalize" && (kind != "Transformer" || module.Path != "") {
			return 0, refuse(filepath.Join(folder.Path, modulesFile),
				fmt.Sprintf("the %s module in %q is not supported", kind, module.Path), "that only pools and normalises", exampleEmbedder)
		}
		if pools && settings == nil {
			return 0, damaged(filepath.Join(folder.Path, poolingFile), fmt.Errorf("it is missing, and %s needs it", modulesFile))
		}
	}
	switch mode := poolingMode(settings); mode {
	case "", "mean", "mean_tokens":
		return bert.EveryToken, nil
	case "cls", "cls_token":
		return bert.FirstToken, nil
	default:
		return 0, refuse(filepath.Join(folder.Path, poolingFile),
			fmt.Sprintf("the pooling %q is not supported", mode), "with mean or CLS pooling", exampleEmbedder)
	}
}

// poolingMode joins the modes, which a file gives as a name, a list or a flag each.
func poolingMode(settings map[string]any) string {
	if modes := settings["pooling_mode"]; modes != nil {
		return strings.Trim(fmt.Sprint(modes), "[]")
	}
	var modes []string
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && settings[key] == true {
			modes = append(modes, mode)
		}
	}
	return strings.Join(modes, " ")
}

// A reading is how a text is prepared for a model.
type reading struct {
	limit     int
	lowercase bool
}

func readReading(folder ports.ModelFolder, config bert.Config) (reading, error) {
	var sentence struct {
		Limit     float64 `json:"max_seq_length"`
		Lowercase bool    `json:"do_lower_case"`
	}
	var tokenizer struct {
		// Transformers writes 1e30 for no limit.
		Limit float64 `json:"model_max_length"`
	}
	err := cmp.Or(readOptional(folder, sentenceFile, &sentence), readOptional(folder, tokenizerConfigFile, &tokenizer))
	if err != nil {
		return reading{}, err
	}
	positions := float64(config.Context)
	limit := min(cmp.Or(sentence.Limit, tokenizer.Limit, positions), positions)
	if limit < wordpiece.MinLimit {
		return reading{}, ports.Invalid(fmt.Errorf(
			"%s: the model reads only %g tokens: make its max_seq_length, model_max_length and max_position_embeddings at least %d",
			folder.Path, limit, wordpiece.MinLimit))
	}
	return reading{limit: int(limit), lowercase: sentence.Lowercase}, nil
}

func openWordPiece(folder ports.ModelFolder, config bert.Config, how reading) (*wordpiece.Tokenizer, error) {
	file := filepath.Join(folder.Path, tokenizerFile)
	data, err := readWhole(file)
	if err != nil {
		return nil, fmt.Errorf("%w; an embedder or a reranker needs %s", err, tokenizerFile)
	}
	words, err := wordpiece.FromJSON(data)
	if err != nil {
		return nil, ports.Invalid(fmt.Errorf("%s: %w", file, err))
	}
	if how.lowercase {
		words = words.Lowercase()
	}
	return words, checkVocabulary(file, words.Size(), config.Vocabulary)
}
