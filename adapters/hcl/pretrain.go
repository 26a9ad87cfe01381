package hcl

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/pretraining"
)

var pretrainShape = schema.Shape{
	Kind: "pretrain", Label: schema.Name, Attributes: []string{"seed", "device", "checkpoint_every"},
	Blocks: []schema.Shape{
		{Kind: "model", Attributes: []string{"tokenizer", "layers", "heads", "width", "context"}},
		{Kind: "data", Attributes: []string{"files", "column", "separator", "shuffle"}},
		{Kind: "train", Attributes: []string{"steps", "batch", "micro_batch", "learning_rate", "min_learning_rate", "warmup_steps", "weight_decay", "clip", "beta1", "beta2"}},
		{Kind: "validation", Attributes: []string{"files", "tokens", "every"}},
		{Kind: "hellaswag", Attributes: []string{"file", "limit", "convention", "every"}},
		{Kind: "samples", Attributes: []string{"prompts", "max_tokens", "temperature", "top_k", "every"}},
	},
}

// A Pretraining is a recipe, with what it reads and how it is run.
type Pretraining struct {
	Recipe pretraining.Recipe
	// Dir is the absolute folder that the paths, and any tokenizer's folder, are relative to.
	Dir                         string
	Data, Validation, HellaSwag []string
	Device                      experiment.Device
	CheckpointEvery             pretraining.Interval
}

// DeclaresPretraining reports whether a file or folder is for [LoadPretraining], and not for [Load].
func DeclaresPretraining(path string) bool {
	paths, _, _ := experimentFiles(path) // What cannot be read is for Load to report.
	l := newLoader(Options{})
	return slices.ContainsFunc(paths, func(path string) bool {
		data, _ := l.files.Open(path)
		body := l.files.Parse(path, data)
		return body != nil && slices.ContainsFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == pretrainShape.Kind })
	})
}

// LoadPretraining is [Load] for a pretrain block, with its variables and locals. It reads no data.
func LoadPretraining(path string, options Options) (p Pretraining, _ error) {
	l := newLoader(options)
	if root := l.parse(path, schema.Shape{Blocks: []schema.Shape{variableShape, localsShape, pretrainShape}}); root != nil {
		l.names["var"] = l.readVariables(root.All("variable"))
		locals := l.declareLocals(root.All("locals"))
		l.names["local"] = locals.Value()
		locals.Members()
		if block := root.One(pretrainShape.Kind); block != nil {
			p = l.readPretraining(block)
		} else {
			l.files.Report(hcl.Range{}, "No pretrain block", `%q has none. Add pretrain "NAME" { ... }; an experiment is for sbox run.`, path)
		}
	}
	if l.files.Failed() {
		return Pretraining{}, newError(l.files)
	}
	return p, nil
}

func (l *loader) readPretraining(block *schema.Block) Pretraining {
	const usualEvery, mostShuffled = 250, 1 << 24
	top := l.read(block, scope{names: l.names})
	inner := func(kind string) *fields { return l.read(block.One(kind), scope{names: l.names}) }
	every := func(f *fields) pretraining.Interval {
		return pretraining.Interval(f.whole("every", usualEvery, 1, mostTrainSteps))
	}
	for _, kind := range []string{"data", "train"} {
		if block.One(kind) == nil && !block.Flawed {
			top.report("", "Missing block", "The pretrain block needs a %s block. Add one.", kind)
		}
	}
	p := Pretraining{
		Dir: l.dir, Device: cmp.Or(l.options.Device, choice(top, "device", experiment.Devices()...)),
		CheckpointEvery: pretraining.Interval(top.whole("checkpoint_every", usualEvery, 1, mostTrainSteps)),
	}
	r, data := &p.Recipe, inner("data")
	r.Name, r.Seed = block.Label, life.Seed(top.whole("seed", defaultSeed, 0, largestSeed))
	r.Model, r.Train = l.readNewModel(inner("model")), readPretrainSteps(inner("train"))
	if data.written() {
		data.need("files", `["corpus.txt"]`)
	}
	p.Data = l.readPaths(data, "files")
	r.Data = pretraining.Data{Column: cmp.Or(data.word("column"), "text"), Separator: data.text("separator"), Shuffle: data.whole("shuffle", 16384, 1, mostShuffled)}
	if f := inner("validation"); f.written() {
		rows := (f.whole("tokens", 32*r.Model.Context, 1, longestText) + r.Model.Context - 1) / r.Model.Context
		p.Validation, r.Validation = l.readPaths(f, "files"), pretraining.Validation{Every: every(f), Rows: rows}
	}
	if f := inner("hellaswag"); f.has("file") || f.written() && block.One("hellaswag").Attributes["file"] == nil {
		f.need("file", `"hellaswag_val.jsonl"`)
		r.HellaSwag = pretraining.HellaSwag{Every: every(f), Limit: f.whole("limit", 0, 1, mostLessons), Convention: choice(f, "convention", curriculum.Conventions()...)}
		if p.HellaSwag = l.readPaths(f, "file"); len(p.HellaSwag) > 1 {
			f.refuse("file", "the name of one file")
		}
	}
	if f := inner("samples"); f.written() {
		r.Samples = pretraining.Samples{
			Every: every(f), Prompts: f.someTexts("prompts"), MaxTokens: f.whole("max_tokens", min(32, r.Model.Context/2), 1, r.Model.Context-1),
			Temperature: f.number("temperature", 1, largestRatio), TopK: f.whole("top_k", 50, 0, mostTokens),
		}
		if r.Samples.Prompts == nil {
			r.Samples.Prompts = []string{""}
		}
	}
	return p
}

// readNewModel has the defaults of the smallest GPT-2.
func (l *loader) readNewModel(f *fields) pretraining.Model {
	const most = 1 << 16
	m := pretraining.Model{
		Tokenizer: pretraining.Bytes, Layers: f.whole("layers", 12, 1, 1024), Heads: f.whole("heads", 12, 1, 1024),
		Width: f.whole("width", 768, 1, most), Context: f.whole("context", 1024, 2, most),
	}
	if written, _ := f.get("tokenizer"); !f.has("tokenizer") || !written.RawEquals(cty.StringVal(pretraining.Bytes)) {
		if m.Tokenizer = cmp.Or(l.readSource(f, "tokenizer"), "openai-community/gpt2"); experiment.Served(m.Tokenizer) {
			f.refuse("tokenizer", `a model's name on Hugging Face, a folder, or "bytes"`)
		}
	}
	if m.Width%m.Heads != 0 && !f.failed {
		f.report("width", "Invalid width", "The width, %d, is shared among %d heads. Make it a multiple of that.", m.Width, m.Heads)
	}
	return m
}

// readPretrainSteps has the defaults of GPT-3's paper.
func readPretrainSteps(f *fields) (t pretraining.Train) {
	if f.written() {
		f.need("steps", "1000")
	}
	t.Steps, t.Batch = f.whole("steps", mostTrainSteps, 1, mostTrainSteps), f.whole("batch", 16, 1, 1<<16)
	t.MicroBatch, t.WarmupSteps = f.whole("micro_batch", 0, 1, t.Batch), f.whole("warmup_steps", t.Steps/20, 0, t.Steps)
	t.LearningRate = f.positive("learning_rate", 6e-4, largestRatio)
	t.MinLearningRate = f.number("min_learning_rate", t.LearningRate/10, t.LearningRate)
	t.WeightDecay, t.Clip = f.number("weight_decay", 0.1, largestRatio), f.number("clip", 1, largestRatio)
	t.Betas = [2]float64{f.number("beta1", 0.9, 0.9999), f.number("beta2", 0.95, 0.99999)}
	return t
}

// readPaths returns the files that some names or patterns match, each once, in order.
func (l *loader) readPaths(f *fields, name string) (paths []string) {
	for _, written := range f.someTexts(name) {
		full := l.locate(written, f.values[name].given)
		matches := []string{full}
		if !exists(full) {
			if matches = matching(l.dir, written); matches == nil && f.values[name].given {
				matches = matching(inWorkingDirectory("."), written)
			}
		}
		if matches == nil {
			f.report(name, "Missing file", "No file matches %q. A path is relative to the recipe's folder. %s", written, nearMiss(written, full))
		}
		for _, match := range matches {
			path, err := l.relative(match)
			if info, statErr := os.Stat(match); err != nil || statErr != nil || !info.Mode().IsRegular() {
				f.report(name, "Unreadable file", `%q is not a plain file. Name files, or a pattern such as "data/*.parquet".`, path)
			} else if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// matching takes the folder's name as it is, whatever characters it has.
func matching(dir, pattern string) []string {
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`).Replace(dir), pattern)
	}
	matches, _ := filepath.Glob(pattern) // A bad pattern matches nothing.
	return matches
}
