package nanochat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"sbox/adapters/gomlx/internal/layer"
)

// A Config is model_config in a checkpoint's meta file, with the constants that no file stores.
type Config struct {
	Context     int    `json:"sequence_len"`
	Vocabulary  int    `json:"vocab_size"`
	Layers      int    `json:"n_layer"`
	Heads       int    `json:"n_head"`
	SharedHeads int    `json:"n_kv_head"`
	Width       int    `json:"n_embd"`
	Windows     string `json:"window_pattern"`
	constants   constants
}

// constants have changed over nanochat's history. Zero stands for the one that the tensors point to.
type constants struct {
	RotaryBase  float64 `json:"rotary_base"`
	Cap         float64 `json:"softcap"`
	Sharpness   float64 `json:"qk_scale"`
	GateScale   float64 `json:"gate_scale"`
	ShortWindow int     `json:"short_window"`
}

// ParseConfig reads a meta file.
func ParseConfig(meta []byte) (Config, error) {
	var file struct {
		Config Config `json:"model_config"`
	}
	if err := json.Unmarshal(meta, &file); err != nil {
		return Config{}, err
	}
	c := file.Config
	const longestContext = 1 << 16
	var limits layer.Limits
	limits.Within("sequence_len", c.Context, 2, longestContext)
	limits.Size("vocab_size", c.Vocabulary)
	limits.Size("n_layer", c.Layers)
	limits.Size("n_head", c.Heads)
	limits.Size("n_kv_head", c.SharedHeads)
	limits.Size("n_embd", c.Width)
	limits.Multiple("n_embd", c.Width, "twice n_head", 2*c.Heads)
	limits.Within("n_embd / n_head", c.Width/max(1, c.Heads), 2, layer.LargestHead)
	limits.Multiple("n_head", c.Heads, "n_kv_head", c.SharedHeads)
	if c.Windows = strings.ToUpper(cmp.Or(c.Windows, "L")); strings.Trim(c.Windows, "SL") != "" {
		return c, fmt.Errorf("window_pattern is %.20q, and may have only S and L", c.Windows)
	}
	return c, limits.Err
}

// Override takes the constants that the model's user has set, in JSON.
func (c *Config) Override(overrides []byte) error {
	decoder, k := json.NewDecoder(bytes.NewReader(overrides)), &c.constants
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(k); err != nil {
		return fmt.Errorf("it takes rotary_base, softcap, qk_scale, gate_scale and short_window: %w", err)
	} else if min(k.RotaryBase, k.Cap, k.Sharpness, k.GateScale, float64(k.ShortWindow)) < 0 {
		return errors.New("each of its numbers must be above 0")
	}
	return nil
}

// The channels that a value's gate reads, before March 2026 and since.
const earlyGate, lateGate = 32, 12

// settled returns the constants, with those of the variant where none is set.
func (c Config) settled(gate int, smears bool) constants {
	const tile = 128
	tiles := func(parts int) int { return (c.Context + parts*tile - 1) / (parts * tile) * tile }
	k, own := constants{10_000, 15, 1, 2, c.Context / 2}, c.constants
	if smears {
		k = constants{100_000, 15, 1.2, 3, tiles(4)}
	} else if gate == lateGate {
		k = constants{100_000, 15, 1.15, 3, tiles(3)}
	}
	return constants{
		cmp.Or(own.RotaryBase, k.RotaryBase), cmp.Or(own.Cap, k.Cap), cmp.Or(own.Sharpness, k.Sharpness), cmp.Or(own.GateScale, k.GateScale), cmp.Or(own.ShortWindow, k.ShortWindow),
	}
}
