package training

// A Size counts the tokens of an example or a batch.
type Size struct {
	// Tokens counts the prompt, the answer and any end token.
	Tokens int `json:"tokens"`
	// Targets counts the tokens that are predicted.
	Targets int `json:"targets"`
}

// A Shape is what a model's cost depends on. It is zero where that is unknown.
type Shape struct {
	// Body counts the weights of the blocks' projections, which every token meets.
	Body int64 `json:"body"`
	// Head counts the weights of the output layer, which only targets meet.
	Head int64 `json:"head"`
}

// Forward returns the nominal FLOPs of reading size.Tokens and predicting
// size.Targets: a multiplication and an addition for each weight met.
//
// Attention, adapters, padding and shared prefixes are left out, so the figure
// depends on the text alone and compares across engines and machines.
func (s Shape) Forward(size Size) int64 {
	return 2 * (s.Body*int64(size.Tokens) + s.Head*int64(size.Targets))
}

// Step returns the nominal FLOPs of training an adapter on size. Frozen weights
// need no gradient of their own, so the backward pass costs one more forward.
func (s Shape) Step(size Size) int64 {
	return 2 * s.Forward(size)
}

// Row is [Shape.Step] for one example. An anchor needs the base model's forward pass too,
// and a full fine-tuning as much again for the weights' own gradients.
func (s Shape) Row(example Example, size Size, full bool) int64 {
	flops := s.Step(size)
	if example.Anchor {
		flops += s.Forward(size)
	}
	if full {
		flops += s.Forward(size)
	}
	return flops
}
