// Package training holds what a model is trained on and how: examples, adapter
// settings, replay schedules and the nominal cost of the work.
package training

// An Example is a prompt and the answer that should follow it.
//
// The two are tokenised as one text, and every token that overlaps the answer
// is a target. So it makes no difference on which side of the join a space
// stands. An empty prompt means the start of a document.
type Example struct {
	Prompt string `json:"prompt"`
	Answer string `json:"answer"`
	// End makes the end token a further target, so that the model learns to stop.
	End bool `json:"end,omitempty"`
}

// LoRA describes a low-rank adapter, which adds Alpha/Rank × B·A to each target.
type LoRA struct {
	Rank  int     `json:"rank"`
	Alpha float64 `json:"alpha"`
	// Targets are suffixes of module names, as in PEFT: "c_proj" selects both
	// "attn.c_proj" and "mlp.c_proj". None means every projection in the blocks.
	Targets []string `json:"targets,omitempty"`
}

// An Optimizer holds AdamW's settings, other than the learning rate. The betas
// are 0.9 and 0.999 and epsilon is 1e-8, as in PyTorch.
type Optimizer struct {
	WeightDecay float64 `json:"weight_decay"`
	// Clip bounds the norm of the whole gradient. Zero means no bound.
	Clip float64 `json:"clip"`
}
