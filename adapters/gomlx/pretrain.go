package gomlx

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/gpt2"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/lora"
	"sbox/adapters/internal/bpe"
	"sbox/domain/pretraining"
	"sbox/ports"
)

// PretrainingOptions say where a model is pretrained, which is always in float32.
type PretrainingOptions struct {
	Options
	// MemoryBytes is the machine's, or zero if that is not known.
	MemoryBytes int64
}

// A Pretraining implements [ports.Pretraining] for GPT-2.
type Pretraining struct {
	// The view's adapter has all the weights, and its network none.
	view
	recipe pretraining.Recipe
	// files are the model's other than its weights, by name.
	files map[string][]byte
	// These are laid out as the weights are.
	gradient, mean, square []float32
	// parts has a gradient for each pass that runs beside others.
	parts  [][]float32
	memory int64
}

// Pretrain returns a model with the recipe's seeded weights. The folder has the tokenizer, and is
// ignored for [pretraining.Bytes]. A recipe that cannot be followed fails with [ports.ErrInvalid].
func Pretrain(recipe pretraining.Recipe, folder ports.ModelFolder, options PretrainingOptions) (_ *Pretraining, err error) {
	files := map[string][]byte{}
	if recipe.Model.Tokenizer == pretraining.Bytes {
		files[tokenizerFile], err = bpe.BytesJSON()
	} else {
		files, err = readTokenizerFiles(folder)
	}
	if err != nil {
		return nil, err
	}
	p, err := outline(recipe, files, options)
	if err != nil {
		return nil, err
	}
	p.allocate()
	for _, m := range p.matrices(p.adapter.Values) {
		spread := 0.02
		if strings.HasSuffix(m.name, "c_proj.weight") { // Each of these adds to the one stream.
			spread /= math.Sqrt(float64(2 * recipe.Model.Layers))
		}
		random := recipe.Seed.Stream("weights", m.name)
		for i := range m.Values {
			if len(m.Dims) > 1 {
				m.Values[i] = float32(spread * random.NormFloat64())
			} else if strings.HasSuffix(m.name, ".weight") {
				m.Values[i] = 1
			}
		}
	}
	return p, nil
}

// outline returns a pretraining that has no values yet, and adds the configuration to the tokenizer's files.
func outline(recipe pretraining.Recipe, files map[string][]byte, options PretrainingOptions) (*Pretraining, error) {
	words, err := describeModel(recipe.Model, files)
	if err != nil {
		return nil, ports.Invalid(err)
	}
	config, err := gpt2.ParseConfig(files[configFile])
	if err != nil {
		return nil, ports.Invalid(err)
	}
	network, err := gpt2.Load(config, layer.Blank())
	if err != nil {
		return nil, err
	}
	// The weights, their gradient, two averages of it, and one pass's part of it.
	const copies = 5
	spare := options.MemoryBytes - copies*4*network.Spec().Parameters
	if options.MemoryBytes > 0 && spare < 0 {
		return nil, ports.Invalid(fmt.Errorf("a model of %d parameters needs over %.1f GB to train, and this machine has %.1f; make it smaller",
			network.Spec().Parameters, float64(options.MemoryBytes-spare)/1e9, float64(options.MemoryBytes)/1e9))
	}
	on, err := choosePlace(options.Options)
	if err != nil {
		return nil, err
	}
	b := newBase(makings{network: network, words: words, format: noFormat}, on, "", "")
	return &Pretraining{
		view: view{base: b, adapter: lora.Adapter{Layout: lora.Layout{Tensors: b.adaptable.Tensors}}}, recipe: recipe, files: files, memory: spare,
	}, nil
}

// describeModel writes what Transformers needs beside a tokenizer's files.
func describeModel(m pretraining.Model, files map[string][]byte) (*bpe.Tokenizer, error) {
	first, class := tokenizerFile, "PreTrainedTokenizerFast"
	if files[first] == nil {
		first, class = vocabularyFile, "GPT2Tokenizer"
	}
	words, err := parseTokenizer(first, [][]byte{files[first], files[mergesFile]})
	if err != nil {
		return nil, fmt.Errorf("the tokenizer %s: %w", m.Tokenizer, err)
	}
	start, ok := words.Special(bpe.EndOfText)
	if len(words.Prefix) > 0 {
		start = words.Prefix[0]
	} else if !ok {
		return nil, fmt.Errorf("the tokenizer %s has neither %s nor a start token, to part documents with; name another", m.Tokenizer, bpe.EndOfText)
	}
	for name, content := range map[string]map[string]any{
		configFile: {
			"architectures": []string{"GPT2LMHeadModel"}, "model_type": "gpt2", "dtype": "float32",
			"vocab_size": words.Size(), "n_positions": m.Context, "n_embd": m.Width, "n_layer": m.Layers, "n_head": m.Heads,
			"bos_token_id": start, "eos_token_id": start, "attn_pdrop": 0, "embd_pdrop": 0, "resid_pdrop": 0,
		},
		tokenizerConfigFile: {"tokenizer_class": class, "bos_token": words.Text(start), "eos_token": words.Text(start), "model_max_length": m.Context},
	} {
		if files[name], err = json.MarshalIndent(content, "", "  "); err != nil {
			return nil, err
		}
	}
	return words, nil
}

func (p *Pretraining) allocate() {
	for _, values := range []*[]float32{&p.adapter.Values, &p.gradient, &p.mean, &p.square} {
		*values = make([]float32, p.adapter.Size())
	}
	// A small model's operations are too short to share well, so each core takes passes of its own.
	const small, most = 4 << 20, 4
	for range min(runtime.GOMAXPROCS(0), most) {
		if p.info.Device == "cpu" && p.spec.Parameters < small {
			p.parts = append(p.parts, make([]float32, p.adapter.Size()))
		}
	}
}

// Close frees the device.
func (p *Pretraining) Close() error {
	p.engine.Close()
	return nil
}

// Model implements [ports.Pretraining].
func (p *Pretraining) Model() ports.Model { return &p.view }

// Vocabulary counts the tokens.
func (p *Pretraining) Vocabulary() int { return p.spec.Vocabulary }

// Encode implements [ports.Pretraining].
func (p *Pretraining) Encode(text string, opens bool) []int {
	if opens {
		return append([]int{p.spec.Start}, p.bpe.Encode(text)...)
	}
	return p.bpe.Encode(text)
}

// Pass implements [ports.Pretraining]. On a CPU, a pass of over a thousand tokens is no faster.
// On a GPU, attention grows with the square of a pass.
func (p *Pretraining) Pass() int {
	m, tokens := p.recipe.Model, int64(1024)
	if p.info.Device != "cpu" {
		tokens = 4096
	} else if each := int64(4 * (24*m.Layers*m.Width + 2*p.spec.Vocabulary)); p.memory > 0 {
		tokens = min(tokens, p.memory/2/each)
	}
	return max(1, int(tokens)/m.Context)
}

// Loss implements [ports.Pretraining].
func (p *Pretraining) Loss(ctx context.Context, rows [][]int) (loss float64, _ error) {
	sequences := make([]sequence, len(rows))
	for i, row := range rows {
		sequences[i] = sequence{tokens: row, targets: len(row) - 1}
	}
	likelihoods, err := p.likelihoods(ctx, sequences)
	for _, likelihood := range likelihoods {
		for _, target := range likelihood.Targets {
			loss -= target.LogProb / float64(len(rows)*len(likelihood.Targets))
		}
	}
	return loss, err
}

// Step implements [ports.Pretraining].
func (p *Pretraining) Step(ctx context.Context, n int, rows [][]int, pass int, learningRate float64) (loss, norm float64, err error) {
	if loss, err = p.differentiate(ctx, rows, pass); err != nil {
		if said := strings.ToLower(err.Error()); strings.Contains(said, "out of memory") || strings.Contains(said, "cannot allocate memory") {
			err = fmt.Errorf("%w: %w", ports.ErrNoRoom, err)
		}
		return 0, 0, err
	}
	if norm = kernel.Length(p.gradient); !finiteAndNotNegative(loss+norm) || !p.update(n, norm, learningRate) {
		return 0, 0, fmt.Errorf("%w: the loss is %v and the gradient's length %v; lower the learning rate", ports.ErrDiverged, loss, norm)
	}
	return loss, norm, nil
}

// differentiate leaves the gradient in p.gradient. The passes are added in order, however many run at once.
func (p *Pretraining) differentiate(ctx context.Context, rows [][]int, pass int) (loss float64, _ error) {
	clear(p.gradient)
	weight := 1 / float32(len(rows)*p.spec.Context)
	run := func(rows [][]int, gradient []float32, loss *float64) error {
		return p.engine.Take(ctx, p.adapter, func(turn *engine.Turn) error {
			for some := range slices.Chunk(rows, pass) {
				part, err := turn.GradientOfRows(ctx, some, weight, gradient)
				if *loss += part; err != nil {
					return err
				}
			}
			return nil
		})
	}
	if len(p.parts) < 2 {
		err := run(rows, p.gradient, &loss)
		return loss, err
	}
	for round := range slices.Chunk(slices.Collect(slices.Chunk(rows, pass)), len(p.parts)) {
		var group errgroup.Group
		losses := make([]float64, len(round))
		for i, some := range round {
			group.Go(func() error {
				clear(p.parts[i])
				return run(some, p.parts[i], &losses[i])
			})
		}
		if err := group.Wait(); err != nil {
			return 0, err
		}
		for i, part := range losses {
			loss += part
			kernel.Add(p.gradient, p.gradient, p.parts[i])
		}
	}
	return loss, nil
}

// update is PyTorch's AdamW, with no decay of biases and gains. It reports whether the result is finite.
func (p *Pretraining) update(n int, norm, learningRate float64) bool {
	t := p.recipe.Train
	adam := lora.AdamW{Betas: t.Betas, Step: n, Clip: t.Clip, Length: norm}
	from := 0
	for _, m := range p.matrices(p.adapter.Values) {
		keep, to := float32(1), from+len(m.Values)
		if len(m.Dims) > 1 {
			keep = float32(1 - learningRate*t.WeightDecay)
		}
		gradient, mean, square := p.gradient[from:to], p.mean[from:to], p.square[from:to]
		adam.Direction(gradient, mean, square, gradient, mean, square)
		if kernel.Blend(m.Values, keep, m.Values, -adam.Stride(learningRate), gradient); !kernel.Finite(m.Values) || !kernel.Finite(square) {
			return false
		}
		from = to
	}
	return true
}
