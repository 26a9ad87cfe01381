package gomlx

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/domain/training"
	"sbox/ports"
	"sbox/ports/portstest"
)

func replace(name, content string) edit {
	return func(_ *testing.T, files map[string][]byte) { files[name] = []byte(content) }
}

func TestEmbedderKeepsTheContract(t *testing.T) {
	portstest.Embedder(t, embedderAt(t, tinyEmbedderPath))
}
func TestRerankerKeepsTheContract(t *testing.T) {
	portstest.Reranker(t, rerankerAt(t, tinyRerankerPath))
}

func TestEmbedderPoolsAsItsFolderSays(t *testing.T) {
	usual := embedderAt(t, tinyEmbedderPath).Info()
	for name, c := range map[string]struct {
		edits []edit
		want  string
	}{
		"a flag":  {[]edit{replace(poolingFile, `{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`)}, "cls"},
		"a name":  {[]edit{replace(poolingFile, `{"pooling_mode": "cls"}`)}, "cls"},
		"a list":  {[]edit{replace(poolingFile, `{"pooling_mode": ["mean"]}`)}, "mean"},
		"nothing": {[]edit{remove(poolingFile), remove(modulesFile)}, "mean"},
	} {
		t.Run(name, func(t *testing.T) {
			model := embedderAt(t, variantOf(t, tinyEmbedderPath, c.edits...))
			checkEmbeddings(t, model, "tiny-bert", c.want, 1e-5)
			if same := model.Info() == usual; same != (c.want == "mean") {
				t.Errorf("with %s pooling, that the model's identity is the mean's is %v", c.want, same)
			}
		})
	}
}

func TestEmbedderCutsAsItsFolderSays(t *testing.T) {
	usual := embedderAt(t, tinyEmbedderPath).Info()
	if want := (training.Shape{Body: 2 * (4*32*32 + 2*32*64)}); usual.Shape != want || usual.Family != "bert" {
		t.Errorf("Info() = %+v, want a bert of %+v", usual, want)
	}
	for want, edits := range map[int][]edit{
		256: {replace(tokenizerConfigFile, `{"model_max_length": 20}`)},
		20:  {replace(tokenizerConfigFile, `{"model_max_length": 20}`), replace(sentenceFile, `{"max_seq_length": null}`)},
		300: {replace(tokenizerConfigFile, `{"model_max_length": 1000000000000000019884624838656}`), remove(sentenceFile)},
	} {
		model := embedderAt(t, variantOf(t, tinyEmbedderPath, edits...))
		got, err := model.Embed(t.Context(), []string{strings.Repeat("stone ", 400)})
		check(t, err)
		if info := model.Info(); got[0].Tokens != want || info.Context != want || (info.Tokenizer == usual.Tokenizer) != (want == usual.Context) {
			t.Errorf("read %d tokens with %+v, want %d", got[0].Tokens, info, want)
		}
	}
}

func TestEmbedderLowersCaseIfItsFolderSays(t *testing.T) {
	cased := func(_ *testing.T, files map[string][]byte) {
		files[tokenizerFile] = []byte(strings.Replace(string(files[tokenizerFile]), `"lowercase":true`, `"lowercase":false`, 1))
	}
	for _, lower := range []bool{false, true} {
		path := variantOf(t, tinyEmbedderPath, cased, replace(sentenceFile, fmt.Sprintf(`{"do_lower_case": %t}`, lower)))
		got, err := embedderAt(t, path).Embed(t.Context(), []string{"Stone", "stone"})
		check(t, err)
		if same := reflect.DeepEqual(got[0], got[1]); same != lower {
			t.Errorf("with do_lower_case %t, that case is ignored is %t", lower, same)
		}
	}
}

func TestEncodersNameTheFault(t *testing.T) {
	embedder := func(folder ports.ModelFolder) error { _, err := OpenEmbedder(folder); return err }
	reranker := func(folder ports.ModelFolder) error { _, err := OpenReranker(folder); return err }
	embedderWith := func(e edit) string { return variantOf(t, tinyEmbedderPath, e) }
	rerankerWith := func(e edit) string { return variantOf(t, tinyRerankerPath, e) }
	for name, c := range map[string]struct {
		open    func(ports.ModelFolder) error
		path    string
		invalid bool
		want    []string
	}{
		"GPT-2 to embed":        {embedder, tinyPath, true, []string{`"gpt2"`, exampleEmbedder}},
		"GPT-2 to rerank":       {reranker, tinyPath, true, []string{`"gpt2"`, exampleReranker}},
		"MPNet":                 {embedder, embedderWith(configure("model_type", "mpnet")), true, []string{`"mpnet"`, exampleEmbedder}},
		"an embedder to rerank": {reranker, tinyEmbedderPath, true, []string{"BertModel", exampleReranker}},
		"a reranker to embed":   {embedder, tinyRerankerPath, true, []string{classifierArchitecture, exampleEmbedder}},
		"two labels":            {reranker, rerankerWith(configure("id2label", map[int]string{0: "no", 1: "yes"})), true, []string{"id2label"}},
		"one token type":        {reranker, rerankerWith(configure("type_vocab_size", 1)), true, []string{"type_vocab_size"}},
		"max pooling":           {embedder, embedderWith(replace(poolingFile, `{"pooling_mode_max_tokens": true}`)), true, []string{"max_tokens", "mean or CLS"}},
		"two poolings":          {embedder, embedderWith(replace(poolingFile, `{"pooling_mode": ["cls", "mean"]}`)), true, []string{"cls mean"}},
		"a Dense module":        {embedder, embedderWith(replace(modulesFile, `[{"type": "models.Dense", "path": "2_Dense"}]`)), true, []string{"Dense", exampleEmbedder}},
		"another activation":    {embedder, embedderWith(configure("hidden_act", "relu")), true, []string{"relu"}},
		"relative positions":    {embedder, embedderWith(configure("position_embedding_type", "relative_key")), true, []string{"relative_key"}},
		"no heads":              {embedder, embedderWith(configure("num_attention_heads", 0)), true, []string{"num_attention_heads"}},
		"no room":               {embedder, embedderWith(replace(sentenceFile, `{"max_seq_length": -1}`)), true, []string{"max_seq_length"}},
		"another tokenizer":     {embedder, embedderWith(replace(tokenizerFile, string(read(t, tinyPath, tokenizerFile)))), true, []string{`"BPE"`}},
		"no pooling file":       {embedder, embedderWith(remove(poolingFile)), false, []string{poolingFile, "again"}},
		"cut modules":           {embedder, embedderWith(cut(modulesFile, 20)), false, []string{modulesFile, "again"}},
		"cut weights":           {reranker, rerankerWith(cut(weightsFile, 50_000)), false, []string{weightsFile, "cut short"}},
		"no tokenizer":          {reranker, rerankerWith(remove(tokenizerFile)), false, []string{tokenizerFile}},
		"too few rows":          {embedder, embedderWith(configure("vocab_size", 10)), false, []string{tokenizerFile, "only 10"}},
		"deeper":                {embedder, embedderWith(configure("num_hidden_layers", 1<<24)), false, []string{"layer.2.", "missing"}},
	} {
		t.Run(name, func(t *testing.T) {
			err := c.open(folderAt(t, c.path))
			wantError(t, err, c.want...)
			if errors.Is(err, ports.ErrInvalid) != c.invalid {
				t.Errorf("that %q is the user's mistake should be %v", err, c.invalid)
			}
		})
	}
}

func TestEmbedderRefusesNumbersThatAreNotFinite(t *testing.T) {
	for tensor, value := range map[string]float32{
		"embeddings.word_embeddings.weight": float32(math.NaN()), "encoder.layer.1.output.LayerNorm.weight": math.MaxFloat32,
	} {
		path := variantOf(t, tinyEmbedderPath, editWeights(func(c contents) {
			for i := range c.tensors[tensor].Values {
				c.tensors[tensor].Values[i] = value
			}
		}))
		_, err := embedderAt(t, path).Embed(t.Context(), []string{"stone"})
		wantError(t, err, "finite")
	}
}

func TestEmbedderKeepsTheOrderOfManyTexts(t *testing.T) {
	model, texts := embedderAt(t, tinyEmbedderPath), make([]string, encodeTexts+10)
	for i := range texts {
		texts[i] = fmt.Sprint(i)
	}
	all, err := model.Embed(t.Context(), texts)
	check(t, err)
	last, err := model.Embed(t.Context(), texts[encodeTexts-10:])
	check(t, err)
	if !reflect.DeepEqual(all[encodeTexts-10:], last) {
		t.Error("the last texts of a large batch have other embeddings than alone")
	}
}

func TestEmbedderSurvivesInterruptionAndNotClosing(t *testing.T) {
	model, texts := embedderAt(t, tinyEmbedderPath), []string{strings.Repeat("stone ", 300), "heron"}
	want, err := embedderAt(t, tinyEmbedderPath).Embed(t.Context(), texts)
	check(t, err)
	for asked := 0; ; asked++ {
		left := asked
		got, err := model.Embed(countdown{t.Context(), &left}, texts)
		if err == nil && reflect.DeepEqual(got, want) {
			break
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at check %d: the error is %v, or the embeddings differ", asked, err)
		}
	}
	check(t, model.Close())
	if _, err := model.Embed(t.Context(), texts); !errors.Is(err, engine.ErrClosed) {
		t.Errorf("a closed embedder gives %v", err)
	}
}
