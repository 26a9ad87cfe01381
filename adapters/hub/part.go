package hub

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sbox/ports"
)

// A part is something that a model needs.
type part struct {
	// choices are the sets of files that each supply it, best first.
	choices [][]string
	remedy  string
	// optional marks a single file that only some models have.
	optional bool
}

var (
	configPart = part{
		choices: [][]string{{"config.json"}},
		remedy:  "check the name and any revision, which must be those of a model in Transformers' format",
	}
	tokenizerPart = part{
		choices: [][]string{{"tokenizer.json"}, {"vocab.json", "merges.txt"}},
		remedy:  "save the model and its tokenizer into one folder with Transformers' save_pretrained, and name that folder",
	}
	weightsPart = part{
		choices: [][]string{{"model.safetensors"}},
		remedy:  "sbox reads only safetensors here, so save the model with Transformers' save_pretrained, and name that folder",
	}

	tokenizerParts = []part{configPart, tokenizerPart}
	modelParts     = []part{configPart, tokenizerPart, {choices: [][]string{{"model.safetensors"}, {indexFile}}, remedy: weightsPart.remedy}}
	encoderParts   = []part{
		configPart, {choices: tokenizerPart.choices[:1], remedy: tokenizerPart.remedy},
		optionalPart("modules.json"), optionalPart("1_Pooling/config.json"),
		optionalPart("sentence_bert_config.json"), optionalPart("tokenizer_config.json"), weightsPart,
	}
)

const indexFile = "model.safetensors.index.json"

// furtherParts returns what a model needs beyond the first parts, which it has in dir: the shards
// that an index names, and any chat template. GPT-2 is not asked for one.
func furtherParts(dir string, has map[string]string) (parts []part, _ error) {
	var file struct {
		ModelType string            `json:"model_type"`
		Shards    map[string]string `json:"weight_map"`
	}
	if readJSON(filepath.Join(dir, "config.json"), &file) == nil && file.ModelType == "llama" {
		parts = []part{optionalPart("tokenizer_config.json"), optionalPart("chat_template.jinja")}
	}
	if has[indexFile] == "" {
		return parts, nil
	}
	err := readJSON(filepath.Join(dir, indexFile), &file)
	if err == nil && len(file.Shards) == 0 {
		err = errors.New("it names no shard")
	}
	for _, name := range slices.Compact(slices.Sorted(maps.Values(file.Shards))) {
		if !shardPattern.MatchString(name) {
			err = fmt.Errorf("%.80q is not the name of a safetensors file beside it", name)
		}
		parts = append(parts, part{choices: [][]string{{name}}, remedy: indexFile + " names it, so download or save the model again"})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, indexFile), err)
	}
	return parts, nil
}

var shardPattern = regexp.MustCompile(`^\w[\w.-]*\.safetensors$`)

func readJSON(path string, into any) error {
	const largest = 64 << 20
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(json.NewDecoder(io.LimitReader(file, largest)).Decode(into), file.Close())
}

func optionalPart(name string) part { return part{choices: [][]string{{name}}, optional: true} }

// leftOut returns the optional parts' files that are not among names.
func leftOut(parts []part, names []string) (files []string) {
	for _, p := range parts {
		if p.optional && !slices.Contains(names, p.choices[0][0]) {
			files = append(files, p.choices[0][0])
		}
	}
	return files
}

// missing is the error for a place that lacks the part.
func (p part) missing(place string) error {
	choices := make([]string, len(p.choices))
	for i, names := range p.choices {
		choices[i] = strings.Join(names, " with ")
	}
	return fmt.Errorf("%s %w in %s; %s", strings.Join(choices, " or "), ports.ErrNotFound, place, p.remedy)
}

// filesIn returns the files in dir that supply the parts, and the first needed
// part that it lacks, if any.
func filesIn(dir string, parts []part) (names []string, lacking *part) {
	absent := func(name string) bool { return !isFile(filepath.Join(dir, name)) }
	for _, p := range parts {
		best := slices.IndexFunc(p.choices, func(names []string) bool { return !slices.ContainsFunc(names, absent) })
		if best >= 0 {
			names = append(names, p.choices[best]...)
		} else if !p.optional {
			return nil, &p
		}
	}
	return names, nil
}
