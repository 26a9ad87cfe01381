package hub

import (
	"fmt"
	"os"
	"path/filepath"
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
		remedy:  "sbox reads weights from that one file, so save the model unsharded with Transformers' save_pretrained, and name that folder",
	}

	tokenizerParts = []part{configPart, tokenizerPart}
	modelParts     = []part{configPart, tokenizerPart, weightsPart}
	encoderParts   = []part{
		configPart, {choices: tokenizerPart.choices[:1], remedy: tokenizerPart.remedy},
		optionalPart("modules.json"), optionalPart("1_Pooling/config.json"),
		optionalPart("sentence_bert_config.json"), optionalPart("tokenizer_config.json"), weightsPart,
	}
)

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
	absent := func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, name))
		return err != nil || !info.Mode().IsRegular()
	}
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
