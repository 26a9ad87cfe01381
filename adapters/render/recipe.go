package render

import (
	"cmp"
	"fmt"
	"strings"

	"sbox/domain/training"
)

func listed[T any](values []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ")
}

func named(name, value string) string { return when(value != "", name+" "+value) }

func amount(name string, value float64) string {
	return when(value > 0, fmt.Sprintf("%s %.4g", name, value))
}

func loraOf(l *training.LoRA) string {
	if l == nil {
		return ""
	}
	return joined(", ", when(l.Full, "full"), amount("rank", float64(l.Rank)), when(!l.Full, fmt.Sprintf("alpha %g", l.Alpha)),
		named("targets", listed(l.Targets)), named("layers", listed(l.Layers)))
}

func replayOf(r training.Replay) string {
	if r.Ratio == 0 && r.PerFact == 0 && r.Policy != training.Retrain {
		return ""
	}
	return joined(", ", when(r.Policy != training.Uniform, string(r.Policy)), amount("capacity", float64(r.Capacity)),
		amount("ratio", r.Ratio), amount("per fact", r.PerFact), "holding "+string(cmp.Or(r.Hold, training.HoldSteps)))
}

func refusalOf(r training.Refusals) string {
	return joined(", ", amount("share", r.Share), amount("fixed names", float64(r.Names)), amount("oversample", r.Oversample),
		amount("threshold", r.Threshold), when(r.Calibrate, "calibrated threshold"))
}

func anchorOf(a training.Anchors) string {
	return joined(", ", amount("general", a.General), amount("neighbors", a.Neighbors), amount("weight", a.Weight))
}
