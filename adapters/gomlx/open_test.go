package gomlx

import (
	"encoding/json"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/domain/training"
	"sbox/ports"
)

// An edit changes a model's files, by name.
type edit func(t *testing.T, files map[string][]byte)

// variant returns the path of an edited copy of the tiny model.
func variant(t *testing.T, edits ...edit) string {
	t.Helper()
	return variantOf(t, tinyPath, edits...)
}

func variantOf(t *testing.T, original string, edits ...edit) string {
	t.Helper()
	files := map[string][]byte{}
	check(t, fs.WalkDir(os.DirFS(original), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = read(t, original, name)
		}
		return err
	}))
	for _, edit := range edits {
		edit(t, files)
	}
	path := t.TempDir()
	for name, data := range files {
		check(t, os.MkdirAll(filepath.Join(path, filepath.Dir(name)), 0o700))
		check(t, os.WriteFile(filepath.Join(path, name), data, 0o600))
	}
	return path
}

func editWeights(change func(contents)) edit {
	return func(t *testing.T, files map[string][]byte) {
		c := unpack(t, files[weightsFile])
		change(c)
		files[weightsFile] = c.bytes(t)
	}
}

func configure(key string, value any) edit {
	return func(t *testing.T, files map[string][]byte) {
		var config map[string]any
		check(t, json.Unmarshal(files[configFile], &config))
		config[key] = value
		data, err := json.Marshal(config)
		check(t, err)
		files[configFile] = data
	}
}

func cut(name string, size int) edit {
	return func(_ *testing.T, files map[string][]byte) { files[name] = files[name][:size] }
}

func remove(name string) edit {
	return func(_ *testing.T, files map[string][]byte) { delete(files, name) }
}

func splitTokenizer(t *testing.T, files map[string][]byte) {
	var file struct {
		Model struct {
			Vocab  map[string]int
			Merges [][]string
		}
	}
	check(t, json.Unmarshal(files[tokenizerFile], &file))
	file.Model.Vocab["<|endoftext|>"] = len(file.Model.Vocab)
	vocabulary, err := json.Marshal(file.Model.Vocab)
	check(t, err)
	merges := []string{"#version: 0.2"}
	for _, merge := range file.Model.Merges {
		merges = append(merges, strings.Join(merge, " "))
	}
	files[vocabularyFile], files[mergesFile] = vocabulary, []byte(strings.Join(merges, "\n")+"\n")
	delete(files, tokenizerFile)
}

func TestOpenNamesTheFault(t *testing.T) {
	const bias = "transformer.h.1.ln_2.bias"
	for name, c := range map[string]struct {
		edit edit
		want []string
	}{
		"no config":       {remove(configFile), []string{configFile}},
		"no weights":      {remove(weightsFile), []string{weightsFile}},
		"no tokenizer":    {remove(tokenizerFile), []string{tokenizerFile, mergesFile}},
		"cut config":      {cut(configFile, 30), []string{configFile}},
		"cut tokenizer":   {cut(tokenizerFile, 900), []string{tokenizerFile}},
		"empty weights":   {cut(weightsFile, 0), []string{weightsFile, "again"}},
		"cut header":      {cut(weightsFile, 100), []string{weightsFile, "cut short"}},
		"cut data":        {cut(weightsFile, 700_000), []string{weightsFile, "cut short"}},
		"other family":    {configure("model_type", "mamba"), []string{configFile, "mamba"}},
		"other function":  {configure("activation_function", "relu"), []string{configFile, "relu"}},
		"unscaled":        {configure("scale_attn_weights", false), []string{configFile, "scale_attn_weights"}},
		"scaled by layer": {configure("scale_attn_by_inverse_layer_idx", true), []string{configFile, "inverse_layer"}},
		"no heads":        {configure("n_head", 0), []string{configFile, "n_head"}},
		"uneven heads":    {configure("n_head", 5), []string{configFile, "multiple"}},
		"not a number":    {configure("n_embd", "wide"), []string{configFile, "n_embd"}},
		"stray end":       {configure("eos_token_id", 512), []string{configFile, "eos_token_id"}},
		"absurd size":     {configure("vocab_size", int64(1)<<60), []string{configFile}},
		"wider":           {configure("n_embd", 1<<20), []string{weightsFile, "wte.weight", "shape"}},
		"deeper":          {configure("n_layer", 1<<24), []string{weightsFile, "h.2.ln_1.weight", "missing"}},
		"shallower":       {configure("n_layer", 1), []string{weightsFile, "h.1.", "no place"}},
		"untied, no head": {configure("tie_word_embeddings", false), []string{weightsFile, "lm_head.weight"}},
		"missing tensor":  {editWeights(func(c contents) { delete(c.tensors, bias) }), []string{weightsFile, "h.1.ln_2.bias"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Open(folderAt(t, variant(t, c.edit)), Options{})
			wantError(t, err, c.want...)
		})
	}
	_, err := Open(ports.ModelFolder{Path: tinyPath}, Options{})
	wantError(t, err, "SHA-256", configFile)
	_, err = Open(folderAt(t, variant(t, resizeVocabulary(500), configure("bos_token_id", 0), configure("eos_token_id", 0))), Options{})
	wantError(t, err, tokenizerFile, "512 tokens")
}

// resizeVocabulary makes every added token far likelier than any other.
func resizeVocabulary(size int) edit {
	return func(t *testing.T, files map[string][]byte) {
		configure("vocab_size", size)(t, files)
		editWeights(func(c contents) {
			values := c.tensors["transformer.wte.weight"].Values
			for _, v := range values[:max(0, size-512)*64] {
				values = append(values, 100*v)
			}
			c.tensors["transformer.wte.weight"] = tensorfile.Tensor{Dims: []int{size, 64}, Values: values[:size*64]}
		})(t, files)
	}
}

func TestOpenAcceptsEveryLayout(t *testing.T) {
	r := readReference(t, "tiny-gpt2")
	for name, edit := range map[string]edit{
		"vocab.json and merges.txt": splitTokenizer,
		"no prefix, stored masks": editWeights(func(c contents) {
			for _, name := range slices.Collect(maps.Keys(c.tensors)) {
				c.tensors[strings.TrimPrefix(name, "transformer.")] = c.tensors[name]
				delete(c.tensors, name)
			}
			c.tensors["h.0.attn.bias"] = tensorfile.Tensor{Dims: []int{1, 1}, Values: []float32{1}}
		}),
	} {
		t.Run(name, func(t *testing.T) { checkInference(t, openAt(t, variant(t, edit)), r, 1e-4) })
	}
}

func TestAStoredHeadIsUsed(t *testing.T) {
	model := openAt(t, variant(t, editWeights(func(c contents) {
		head := tensorfile.Tensor{Dims: []int{512, 64}}
		for _, v := range c.tensors["transformer.wte.weight"].Values {
			head.Values = append(head.Values, -v)
		}
		c.tensors["lm_head.weight"] = head
	})))
	r := readReference(t, "tiny-gpt2")
	got := r.logits(t, &model.view)
	for i := range got {
		got[i] = -got[i]
	}
	wantClose(t, "negated logits", got, r.tensors["logits"].Values, 1e-4)
}

func TestPaddingTokensAreNeverWritten(t *testing.T) {
	model := openAt(t, variant(t, resizeVocabulary(576)))
	got, err := model.Generate(t.Context(), []ports.Prompt{{MaxTokens: 8}, {MaxTokens: 8, Temperature: 1}})
	check(t, err)
	for _, token := range slices.Concat(got[0].Tokens, got[1].Tokens) {
		if token.ID >= 512 || token.Likeliest {
			t.Errorf("wrote %+v, where a padding token is likeliest", token)
		}
	}
}

func TestWeightsAreReadOnFirstUse(t *testing.T) {
	const name = "transformer.h.1.mlp.c_fc.weight"
	model := openAt(t, variant(t, editWeights(func(c contents) { c.tensors[name].Values[9] = float32(math.NaN()) })))
	for range 2 {
		_, err := model.Generate(t.Context(), []ports.Prompt{{MaxTokens: 1}})
		wantError(t, err, weightsFile, name, "finite")
	}
	path := variant(t)
	model = openAt(t, path)
	check(t, os.Truncate(filepath.Join(path, weightsFile), 5000))
	_, err := model.Generate(t.Context(), []ports.Prompt{{MaxTokens: 1}})
	wantError(t, err, weightsFile, "EOF")
}

func TestInfo(t *testing.T) {
	got := openAt(t, tinyPath).Info()
	want := ports.ModelInfo{
		Family: "gpt2", Parameters: 198_400, Context: 1024, Shape: training.Shape{Body: 2 * 12 * 64 * 64, Head: 512 * 64},
		Weights: got.Weights, Tokenizer: got.Tokenizer, Precision: "float32", Device: "cpu",
	}
	if want.Kernels, _ = Kernels(); got != want || len(got.Weights) != 64 {
		t.Errorf("Info() = %+v, want %+v", got, want)
	}
	if other := openAt(t, variant(t, configure("n_head", 2))).Info(); other.Weights == got.Weights || other.Tokenizer != got.Tokenizer {
		t.Errorf("another configuration gives %+v", other)
	}
	if other := openAt(t, variant(t, splitTokenizer)).Info(); other.Weights != got.Weights || other.Tokenizer == got.Tokenizer {
		t.Errorf("other tokenizer files give %+v", other)
	}
}

func TestOpenTokenizerNeedsNothingElse(t *testing.T) {
	bare := []edit{remove(configFile), remove(weightsFile)}
	for _, path := range []string{variant(t, bare...), variant(t, append(bare, splitTokenizer)...)} {
		tokenizer, err := OpenTokenizer(ports.ModelFolder{Path: path})
		check(t, err)
		checkTokens(t, tokenizer, readReference(t, "tiny-gpt2").Texts)
	}
}
