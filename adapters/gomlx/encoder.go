package gomlx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sbox/adapters/gomlx/internal/bert"
	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/adapters/internal/wordpiece"
	"sbox/ports"
)

const (
	classifierArchitecture = "BertForSequenceClassification"
	// encodeTexts bounds the texts whose tokens are in memory at once.
	encodeTexts = 4096
)

// An encoder is what an [Embedder] and a [Reranker] have in common.
type encoder struct {
	words  *wordpiece.Tokenizer
	engine *engine.Encoder
	info   ports.ModelInfo
	close  func() error
}

// Info identifies the model. Its Context is where texts are cut.
func (e *encoder) Info() ports.ModelInfo { return e.info }

// Close waits for the pass in hand and frees the weights. From then on the model
// fails to compute.
func (e *encoder) Close() error { return e.close() }

// readEncoderConfig refuses any family but BERT, and names the example in its place.
func readEncoderConfig(folder ports.ModelFolder, example string) (bert.Config, error) {
	path := filepath.Join(folder.Path, configFile)
	data, modelType, err := readModelType(path)
	if err != nil {
		return bert.Config{}, err
	}
	if modelType != "bert" {
		return bert.Config{}, refuse(path, fmt.Sprintf("the model_type %q is not supported", modelType), `of type "bert"`, example)
	}
	config, err := bert.ParseConfig(data)
	if err != nil {
		return bert.Config{}, ports.Invalid(fmt.Errorf("%s: %w", path, err))
	}
	return config, nil
}

// refuse reports a sound model that is the wrong one for the job.
func refuse(path, fault, wanted, example string) error {
	return ports.Invalid(fmt.Errorf("%s: %s: use a model %s, such as %s", path, fault, wanted, example))
}

func openEncoder(folder ports.ModelFolder, config bert.Config, readout bert.Readout) (*encoder, error) {
	reading, err := readReading(folder, config)
	if err != nil {
		return nil, err
	}
	e := &encoder{}
	if e.words, err = openWordPiece(folder, config, reading); err != nil {
		return nil, err
	}
	weightsSum, weightsErr := digest(folder, configFile, weightsFile)
	tokenizerSum, tokenizerErr := digest(folder, tokenizerFile)
	if err := cmp.Or(weightsErr, tokenizerErr); err != nil {
		return nil, err
	}
	var weights openFiles
	var network *bert.Model
	from, err := weights.loader(folder, []string{weightsFile}, tensorfile.Open)
	if err == nil {
		network, err = bert.Load(config, readout, from)
	}
	if err != nil {
		return nil, errors.Join(err, weights.Close())
	}
	// An index holds vectors from many days, which only the CPU's kernels make alike to the bit.
	on, err := onCPU("float32")
	if err != nil {
		return nil, errors.Join(err, weights.Close())
	}
	spec := network.Spec()
	e.engine = engine.NewEncoder(network, on.Device)
	e.close = closer(e.engine.Close, weights)
	// The settings count by their effect, and so not by which files state them.
	e.info = ports.ModelInfo{
		Family: spec.Family, Parameters: spec.Parameters, Context: reading.limit,
		Weights:   sha256Of(fmt.Appendf(nil, "%s readout=%d", weightsSum, readout)),
		Tokenizer: sha256Of(fmt.Appendf(nil, "%s limit=%d lowercase=%t", tokenizerSum, reading.limit, reading.lowercase)),
	}
	describe(&e.info, on, spec.Projections)
	return e, nil
}

// encodeAll tokenizes and runs each item, and has read make its result from its rows.
func encodeAll[Item, Result any](
	ctx context.Context, e *encoder, items []Item,
	tokenize func(Item) wordpiece.Input, read func(rows []float32, tokens int) Result,
) ([]Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	results := make([]Result, len(items))
	done := 0
	for part := range slices.Chunk(items, encodeTexts) {
		texts := make([]wordpiece.Input, len(part))
		for i, item := range part {
			texts[i] = tokenize(item)
		}
		err := e.engine.Encode(ctx, texts, func(i int, rows []float32) { results[done+i] = read(rows, len(texts[i].Tokens)) })
		if err != nil {
			return nil, err
		}
		done += len(part)
	}
	return results, nil
}
