package hcl

import (
	"slices"
	"strconv"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/training"
)

var (
	loraShape   = schema.Shape{Kind: "lora", Attributes: []string{"rank", "alpha", "targets", "enabled"}}
	replayShape = schema.Shape{Kind: "replay", Attributes: []string{"ratio", "share", "hold"}}
)

// readLoRA returns nil for an arm that does not train.
func readLoRA(f *fields) *training.LoRA {
	const largestAlpha = 1e6
	if !f.written() || !f.flag("enabled", true) {
		return nil
	}
	lora := training.DefaultLoRA(f.whole("rank", training.DefaultRank, 1, largestRank))
	lora.Alpha, lora.Targets = f.positive("alpha", lora.Alpha, largestAlpha), f.texts("targets")
	if slices.Contains(lora.Targets, "") {
		f.refuse("targets", `a list of names, such as ["c_attn"]`)
	}
	return &lora
}

func readReplay(a *arm, own *fields) training.Replay {
	replay := training.Replay{Hold: training.HoldSteps}
	f, lora := a.settings[replayShape.Kind], a.settings[loraShape.Kind]
	if !f.written() {
		return replay
	}
	if a.LoRA == nil {
		// A repeated arm may switch lora off in some of its instances.
		if own.written() && !a.failed && !own.flawed && (!lora.written() || !a.repeated) {
			own.report("", "Replay without lora", "Replay mixes old rows into training, and arm %q does not train. Give it a lora block, or remove this one.", a.Name)
		}
		return replay
	}
	replay.Hold = choice(f, "hold", training.HoldSteps, training.HoldExposures)
	switch f.oneOf("ratio", "share") {
	case "ratio":
		replay.Ratio = f.number("ratio", 0, largestRatio)
	case "share":
		// Rounding makes a share of 0.8 the same as a ratio of 4.
		share := f.number("share", 0, 0.99)
		replay.Ratio, _ = strconv.ParseFloat(strconv.FormatFloat(share/(1-share), 'g', 12, 64), 64)
	}
	return replay
}
