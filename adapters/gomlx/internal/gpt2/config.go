package gpt2

import (
	"encoding/json"
	"fmt"
	"slices"

	"sbox/adapters/gomlx/internal/layer"
)

// A Config is the part of config.json that decides what the model computes.
type Config struct {
	Vocabulary int     `json:"vocab_size"`
	Context    int     `json:"n_positions"`
	Width      int     `json:"n_embd"`
	Inner      int     `json:"n_inner"`
	Layers     int     `json:"n_layer"`
	Heads      int     `json:"n_head"`
	Epsilon    float64 `json:"layer_norm_epsilon"`
	Start      int     `json:"bos_token_id"`
	End        int     `json:"eos_token_id"`
	Tied       bool    `json:"tie_word_embeddings"`

	Activation     string         `json:"activation_function"`
	Scaled         bool           `json:"scale_attn_weights"`
	ScaledByLayer  bool           `json:"scale_attn_by_inverse_layer_idx"`
	CrossAttention bool           `json:"add_cross_attention"`
	PrunedHeads    map[string]any `json:"pruned_heads"`
	Quantization   any            `json:"quantization_config"`

	// transposed says that projections are stored as [out, in].
	transposed bool
}

// NanoConfig returns that of a checkpoint of build-nanogpt, from the fields of its GPTConfig.
func NanoConfig(field func(name string) int, end int) (Config, error) {
	c := Config{
		Vocabulary: field("vocab_size"), Context: field("block_size"), Width: field("n_embd"), Inner: 4 * field("n_embd"),
		Layers: field("n_layer"), Heads: field("n_head"), Epsilon: 1e-5, Start: end, End: end, transposed: true,
	}
	return c, c.check()
}

// ParseConfig reads config.json, with Transformers' defaults for absent keys.
func ParseConfig(data []byte) (Config, error) {
	c := Config{
		Vocabulary: 50257, Context: 1024, Width: 768, Layers: 12, Heads: 12, Epsilon: 1e-5,
		Start: 50256, End: 50256, Tied: true, Activation: "gelu_new", Scaled: true,
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return Config{}, err
	}
	if c.Inner == 0 {
		c.Inner = 4 * c.Width
	}
	if option := c.unsupported(); option != "" {
		return Config{}, fmt.Errorf("%s is not supported: use a model without it", option)
	}
	return c, c.check()
}

func (c Config) unsupported() string {
	switch {
	case !slices.Contains([]string{"gelu_new", "gelu_pytorch_tanh", "gelu_fast"}, c.Activation):
		return fmt.Sprintf("activation_function = %q", c.Activation)
	case !c.Scaled:
		return "scale_attn_weights = false"
	case c.ScaledByLayer:
		return "scale_attn_by_inverse_layer_idx"
	case c.CrossAttention:
		return "add_cross_attention"
	case len(c.PrunedHeads) > 0:
		return "pruned_heads"
	case c.Quantization != nil:
		return "quantization_config"
	}
	return ""
}

func (c Config) check() error {
	var limits layer.Limits
	limits.Size("vocab_size", c.Vocabulary)
	limits.Size("n_positions", c.Context)
	limits.Size("n_embd", c.Width)
	limits.Size("n_inner", c.Inner)
	limits.Size("n_layer", c.Layers)
	limits.Size("n_head", c.Heads)
	limits.Within("bos_token_id", c.Start, 0, c.Vocabulary-1)
	limits.Within("eos_token_id", c.End, 0, c.Vocabulary-1)
	limits.Multiple("n_embd", c.Width, "n_head", c.Heads)
	limits.Positive("layer_norm_epsilon", c.Epsilon)
	return limits.Err
}
