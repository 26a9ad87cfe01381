package gpt2

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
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
}

// maxSize keeps every product of two sizes far from overflow.
const maxSize = 1 << 24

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
	for _, field := range []struct {
		key              string
		value, low, high int
	}{
		{"vocab_size", c.Vocabulary, 1, maxSize},
		{"n_positions", c.Context, 1, maxSize},
		{"n_embd", c.Width, 1, maxSize},
		{"n_inner", c.Inner, 1, maxSize},
		{"n_layer", c.Layers, 1, maxSize},
		{"n_head", c.Heads, 1, maxSize},
		{"bos_token_id", c.Start, 0, c.Vocabulary - 1},
		{"eos_token_id", c.End, 0, c.Vocabulary - 1},
	} {
		if field.value < field.low || field.value > field.high {
			return fmt.Errorf("%s is %d, and must be from %d to %d", field.key, field.value, field.low, field.high)
		}
	}
	if c.Width%c.Heads != 0 {
		return fmt.Errorf("n_embd, %d, must be a multiple of n_head, %d", c.Width, c.Heads)
	}
	if c.Epsilon <= 0 {
		return errors.New("layer_norm_epsilon must be above 0")
	}
	return nil
}
