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
	// Anchor trains each target towards the base model's own distribution, and not towards
	// the answer's token. The loss is then the Kullback-Leibler divergence from the base.
	Anchor bool `json:"anchor,omitempty"`
	// Weight is how many times each target counts in a training's loss. Zero means once.
	Weight float64 `json:"weight,omitempty"`
}

// LoRA describes a low-rank adapter, which adds Alpha/Rank × B·A to each target.
type LoRA struct {
	Rank  int     `json:"rank"`
	Alpha float64 `json:"alpha"`
	// Targets are suffixes of module names, as in PEFT: "c_proj" selects both
	// "attn.c_proj" and "mlp.c_proj". None means every projection in the blocks.
	Targets []string `json:"targets,omitempty"`
	// Layers are the blocks to adapt, counted from 0. None means all.
	Layers []int `json:"layers,omitempty"`
	// Full fine-tunes: it trains every value of the targets, with no rank or alpha. With
	// neither targets nor layers, that is every weight of the model.
	Full bool `json:"full,omitempty"`
}

// An Optimizer holds AdamW's settings, other than the learning rate. The betas
// are 0.9 and 0.999 and epsilon is 1e-8, as in PyTorch.
type Optimizer struct {
	WeightDecay float64 `json:"weight_decay"`
	// Clip bounds the norm of the whole gradient. Zero means no bound.
	Clip float64 `json:"clip"`
	// Whiten is how many of the strongest directions of each module's input are damped to the
	// strength of the last of them, in the gradient and in the update. Steps then go less to
	// what all text shares, and more to what tells one row from another. A full fine-tuning ignores it.
	Whiten int `json:"whiten,omitempty"`
}
