package bert

import (
	"encoding/json"
	"fmt"

	"sbox/adapters/gomlx/internal/layer"
)

// A Config is the part of config.json that decides what the model computes.
type Config struct {
	Vocabulary int     `json:"vocab_size"`
	Context    int     `json:"max_position_embeddings"`
	Types      int     `json:"type_vocab_size"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Layers     int     `json:"num_hidden_layers"`
	Heads      int     `json:"num_attention_heads"`
	Epsilon    float64 `json:"layer_norm_eps"`

	// Architectures and Labels say what was trained on top of the blocks.
	Architectures []string          `json:"architectures"`
	Labels        map[string]string `json:"id2label"`

	Activation     string         `json:"hidden_act"`
	Positions      string         `json:"position_embedding_type"`
	Decoder        bool           `json:"is_decoder"`
	CrossAttention bool           `json:"add_cross_attention"`
	PrunedHeads    map[string]any `json:"pruned_heads"`
	Quantization   any            `json:"quantization_config"`
}

// ParseConfig reads config.json, with Transformers' defaults for absent keys.
func ParseConfig(data []byte) (Config, error) {
	c := Config{
		Vocabulary: 30522, Context: 512, Types: 2, Width: 768, Inner: 3072, Layers: 12, Heads: 12, Epsilon: 1e-12,
		Activation: "gelu", Positions: "absolute",
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return Config{}, err
	}
	if option := c.unsupported(); option != "" {
		return Config{}, fmt.Errorf("%s is not supported: use a model without it", option)
	}
	return c, c.check()
}

func (c Config) unsupported() string {
	switch {
	case c.Activation != "gelu":
		return fmt.Sprintf("hidden_act = %q", c.Activation)
	case c.Positions != "absolute":
		return fmt.Sprintf("position_embedding_type = %q", c.Positions)
	case c.Decoder:
		return "is_decoder"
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
	limits.Size("max_position_embeddings", c.Context)
	limits.Size("type_vocab_size", c.Types)
	limits.Size("hidden_size", c.Width)
	limits.Size("intermediate_size", c.Inner)
	limits.Size("num_hidden_layers", c.Layers)
	limits.Size("num_attention_heads", c.Heads)
	limits.Multiple("hidden_size", c.Width, "num_attention_heads", c.Heads)
	limits.Positive("layer_norm_eps", c.Epsilon)
	return limits.Err
}
