// Package pretraining holds the training of a language model from nothing, as plain data: its
// recipe, the order of its rows, and the record of how far it has got.
package pretraining

import (
	"math"

	"sbox/domain/curriculum"
	"sbox/domain/life"
)

// Bytes is the tokenizer that has a token for each byte, and one that opens a document.
const Bytes = "bytes"

// A Recipe has all that decides a pretraining's results, other than the contents of its files.
type Recipe struct {
	Name       string     `json:"name"`
	Seed       life.Seed  `json:"seed"`
	Model      Model      `json:"model"`
	Data       Data       `json:"data"`
	Train      Train      `json:"train"`
	Validation Validation `json:"validation"`
	HellaSwag  HellaSwag  `json:"hellaswag"`
	Samples    Samples    `json:"samples"`
}

// A Model is a GPT-2 of some size.
type Model struct {
	// Tokenizer is a model's source, or [Bytes].
	Tokenizer string `json:"tokenizer"`
	Layers    int    `json:"layers"`
	Heads     int    `json:"heads"`
	Width     int    `json:"width"`
	Context   int    `json:"context"`
}

// Data says how files become rows.
type Data struct {
	// Column holds the text in JSON Lines and Parquet. Separator, if set, parts the documents of a text file.
	Column    string `json:"column"`
	Separator string `json:"separator,omitempty"`
	// Shuffle is how many rows are read ahead and put in a random order.
	Shuffle int `json:"shuffle"`
}

// Train is the settings of AdamW, and of its schedule.
type Train struct {
	Steps int `json:"steps"`
	// Batch is the rows of a step, each as long as the context. MicroBatch, unless it is zero, is the rows of a pass.
	Batch           int        `json:"batch"`
	MicroBatch      int        `json:"micro_batch,omitempty"`
	LearningRate    float64    `json:"learning_rate"`
	MinLearningRate float64    `json:"min_learning_rate"`
	WarmupSteps     int        `json:"warmup_steps"`
	WeightDecay     float64    `json:"weight_decay"`
	Clip            float64    `json:"clip"`
	Betas           [2]float64 `json:"betas"`
}

// Rate returns the learning rate of a step, counting from 0: a straight rise, and then half a cosine.
func (t Train) Rate(step int) float64 {
	if step < t.WarmupSteps {
		return t.LearningRate * float64(step+1) / float64(t.WarmupSteps)
	}
	done := float64(step-t.WarmupSteps) / float64(t.Steps-t.WarmupSteps)
	return t.MinLearningRate + (t.LearningRate-t.MinLearningRate)*(1+math.Cos(math.Pi*done))/2
}

// An Interval is a number of steps. Zero means never.
type Interval int

// Due reports whether it falls after so many steps, of a total. It does at the start and at the end.
func (i Interval) Due(done, total int) bool { return i > 0 && (done%int(i) == 0 || done == total) }

// Validation is the loss on the first so many rows of some files. With no files of its own, it has
// those of the training data, which are then never trained on.
type Validation struct {
	Every Interval `json:"every"`
	Rows  int      `json:"rows"`
}

// HellaSwag is the score on the first Limit scenes of a file, or on all if that is zero.
type HellaSwag struct {
	Every      Interval              `json:"every"`
	Limit      int                   `json:"limit,omitempty"`
	Convention curriculum.Convention `json:"convention,omitempty"`
}

// Samples are continuations of some prompts, from the same seed each time.
type Samples struct {
	Every       Interval `json:"every"`
	Prompts     []string `json:"prompts,omitempty"`
	MaxTokens   int      `json:"max_tokens,omitempty"`
	Temperature float64  `json:"temperature,omitempty"`
	TopK        int      `json:"top_k,omitempty"`
}
