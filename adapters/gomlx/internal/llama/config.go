package llama

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

	"sbox/adapters/gomlx/internal/layer"
)

// longestContext bounds the key-value cache, which is laid out for the whole context.
const longestContext = 8192

// A Config is the part of config.json that decides what the model computes.
type Config struct {
	Vocabulary    int     `json:"vocab_size"`
	Context       int     `json:"max_position_embeddings"`
	Width         int     `json:"hidden_size"`
	Inner         int     `json:"intermediate_size"`
	Layers        int     `json:"num_hidden_layers"`
	Heads         int     `json:"num_attention_heads"`
	SharedHeads   int     `json:"num_key_value_heads"`
	HeadSize      int     `json:"head_dim"`
	Epsilon       float64 `json:"rms_norm_eps"`
	Start         int     `json:"bos_token_id"`
	Ends          Tokens  `json:"eos_token_id"`
	Tied          bool    `json:"tie_word_embeddings"`
	AttentionBias bool    `json:"attention_bias"`
	MLPBias       bool    `json:"mlp_bias"`

	// Transformers 5 has Rope in the place of the two after it.
	Rope    *rope   `json:"rope_parameters"`
	Theta   float64 `json:"rope_theta"`
	Scaling *rope   `json:"rope_scaling"`

	Activation   string `json:"hidden_act"`
	Quantization any    `json:"quantization_config"`
}

// Tokens are written as one id, or as a list.
type Tokens []int

// UnmarshalJSON implements [json.Unmarshaler].
func (t *Tokens) UnmarshalJSON(data []byte) error {
	if data[0] == 'n' {
		return nil
	} else if data[0] != '[' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]int)(t))
}

type rope struct {
	Type     string  `json:"rope_type"`
	OldType  string  `json:"type"`
	Theta    float64 `json:"rope_theta"`
	Factor   float64 `json:"factor"`
	Low      float64 `json:"low_freq_factor"`
	High     float64 `json:"high_freq_factor"`
	Original float64 `json:"original_max_position_embeddings"`
}

// ParseConfig reads config.json, with Transformers' defaults for absent keys.
func ParseConfig(data []byte) (Config, error) {
	c := Config{
		Vocabulary: 32000, Context: 2048, Width: 4096, Inner: 11008, Layers: 32, Heads: 32, Epsilon: 1e-6, Start: 1, Ends: Tokens{2}, Theta: 10000, Activation: "silu",
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return Config{}, err
	}
	r := cmp.Or(c.Scaling, c.Rope, &rope{})
	r.Type, r.Theta = cmp.Or(r.Type, r.OldType, "default"), cmp.Or(r.Theta, c.Theta)
	c.Rope, c.Context, c.SharedHeads, c.HeadSize = r, min(c.Context, longestContext), cmp.Or(c.SharedHeads, c.Heads), cmp.Or(c.HeadSize, c.Width/max(1, c.Heads))
	var option string
	switch {
	case c.Activation != "silu":
		option = fmt.Sprintf("hidden_act = %q", c.Activation)
	case r.Type != "default" && r.Type != "linear" && r.Type != "llama3":
		option = fmt.Sprintf("the rope_type %q", r.Type)
	case c.Quantization != nil:
		option = "quantization_config"
	default:
		return c, c.check()
	}
	return Config{}, fmt.Errorf("%s is not supported: use a model without it", option)
}

func (c Config) check() error {
	var limits layer.Limits
	limits.Size("vocab_size", c.Vocabulary)
	limits.Size("max_position_embeddings", c.Context)
	limits.Size("hidden_size", c.Width)
	limits.Size("intermediate_size", c.Inner)
	limits.Size("num_hidden_layers", c.Layers)
	limits.Size("num_attention_heads", c.Heads)
	limits.Size("num_key_value_heads", c.SharedHeads)
	limits.Within("head_dim", c.HeadSize, 2, layer.LargestHead)
	limits.Multiple("head_dim", c.HeadSize, "a pair", 2)
	limits.Multiple("num_attention_heads", c.Heads, "num_key_value_heads", c.SharedHeads)
	limits.Within("bos_token_id", c.Start, 0, c.Vocabulary-1)
	limits.Size("the length of eos_token_id", len(c.Ends))
	for _, end := range c.Ends {
		limits.Within("eos_token_id", end, 0, c.Vocabulary-1)
	}
	limits.Positive("rms_norm_eps", c.Epsilon)
	limits.Positive("rope_theta", c.Rope.Theta)
	if c.Rope.Type != "default" {
		limits.Positive("the rope's factor", c.Rope.Factor)
	}
	if c.Rope.Type == "llama3" {
		limits.Positive("high_freq_factor less low_freq_factor", c.Rope.High-c.Rope.Low)
	}
	return limits.Err
}

// frequencies are slowed by the rope's factor: all of them if it is linear, and in Llama 3 those
// that turn few times over the original context.
func (c Config) frequencies() []float32 {
	r, frequencies := c.Rope, layer.Frequencies(c.Rope.Theta, c.HeadSize)
	for j, f := range frequencies {
		kept := 0.0
		if r.Type == "default" {
			continue
		} else if r.Type == "llama3" {
			kept = min(1, max(0, (r.Original*float64(f)/(2*math.Pi)-r.Low)/(r.High-r.Low)))
		}
		frequencies[j] = float32(float64(f) * (kept + (1-kept)/r.Factor))
	}
	return frequencies
}
