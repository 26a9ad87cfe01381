package hcl

import (
	"slices"
	"strconv"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/training"
)

var loraShape = schema.Shape{Kind: "lora", Attributes: []string{"rank", "alpha", "targets", "layers", "full", "enabled"}}

// readLoRA returns nil for an arm that does not train.
func readLoRA(f, own *fields) *training.LoRA {
	const largestAlpha, mostLayers = 1e6, 1000
	if !f.written() || !f.flag("enabled", true) {
		return nil
	}
	lora := training.DefaultLoRA(f.whole("rank", training.DefaultRank, 1, largestRank))
	lora.Alpha, lora.Targets = f.positive("alpha", lora.Alpha, largestAlpha), f.texts("targets")
	if slices.Contains(lora.Targets, "") {
		f.refuse("targets", `a list of names, such as ["c_attn"]`)
	}
	for _, text := range f.someTexts("layers") {
		layer, err := strconv.Atoi(text)
		if lora.Layers = append(lora.Layers, layer); err != nil || layer < 0 || layer > mostLayers {
			f.refuse("layers", "a list of whole numbers from 0, such as range(6, 12)")
			break
		}
	}
	if lora.Full = f.flag("full", false); lora.Full {
		lora.Rank, lora.Alpha = 0, 0
		for _, name := range []string{"rank", "alpha"} {
			if own.has(name) {
				f.report(name, "Attribute has no effect", "A full fine-tuning has no %s. Remove it.", name)
			}
		}
	}
	return &lora
}
