package hcl

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/training"
)

var (
	rowsShape    = schema.Shape{Kind: "rows", Attributes: []string{"forms"}}
	replayShape  = schema.Shape{Kind: "replay", Attributes: []string{"ratio", "share", "per_fact", "hold", "policy", "capacity"}}
	refusalShape = schema.Shape{Kind: "refusal", Attributes: []string{
		"share", "ramp", "unknown", "near_miss", "untaught_relation", "fixed_names", "oversample", "threshold",
	}}
	anchorShape = schema.Shape{Kind: "anchor", Attributes: []string{"general", "text", "neighbors", "weight"}}

	// replayAmounts are the ways of saying how much to replay.
	replayAmounts = []string{"ratio", "share", "per_fact"}
)

// readRecipes gives an arm its recipe for train steps, which has nothing that it does not
// write, and that for sleeps, which has the best that is known.
func (l *loader) readRecipes(a *arm, own map[string]*fields) {
	a.Replay = training.Replay{Hold: training.HoldSteps, Policy: training.Uniform}
	if a.LoRA == nil {
		for _, shape := range []schema.Shape{rowsShape, replayShape, refusalShape, anchorShape} {
			// A repeated arm may switch lora off in some of its instances.
			if f := own[shape.Kind]; f.written() && !a.failed && !f.flawed && (!a.settings[loraShape.Kind].written() || !a.repeated) {
				f.report("", "Training without lora", "The %s block says how to train, and arm %q does not train. Give it a lora block, or remove this one.", shape.Kind, a.Name)
			}
		}
		return
	}
	a.Recipe = l.readRecipe(a, a.Recipe)
	for _, step := range a.Steps() {
		if step.Kind == experiment.Sleep {
			a.Sleep = l.readRecipe(a, training.SleepRecipe())
			break
		}
	}
}

func (l *loader) readRecipe(a *arm, r training.Recipe) training.Recipe {
	if f := a.settings[rowsShape.Kind]; f.has("forms") {
		r.Forms = readForms(f)
	}
	r.Replay = readReplay(a.settings[replayShape.Kind], r.Replay)
	if f := a.settings[refusalShape.Kind]; f.written() {
		r.Refusal = readRefusals(f, cmp.Or(r.Refusal, training.DefaultRefusals()))
	}
	f := a.settings[anchorShape.Kind]
	r.Anchor.General, r.Anchor.Neighbors = f.number("general", r.Anchor.General, largestRatio), f.number("neighbors", r.Anchor.Neighbors, largestRatio)
	if r.Anchor.Weight = f.positive("weight", r.Anchor.Weight, largestRatio); f.has("text") {
		r.Anchor.Text = l.readPaper(f, "text", taught)
	}
	if f.written() && !f.has("general") && !f.has("neighbors") && !f.flawed {
		f.report("", "Missing attribute", `The anchor block needs "general" or "neighbors". Add general = 0.04, or another number of rows for each row of a fact.`)
	}
	return r
}

func readForms(f *fields) []fact.Form {
	known, written := namesOf(fact.Forms()), f.someTexts("forms")
	for _, name := range written {
		if !slices.Contains(known, name) {
			f.report("forms", "Unknown form", "The forms are %s. %s", phrase.List(known, "and"), phrase.Remedy(name, known, "Choose among them."))
		}
	}
	// The order in which they are written changes nothing.
	return slices.DeleteFunc(fact.Forms(), func(form fact.Form) bool { return !slices.Contains(written, string(form)) })
}

func readReplay(f *fields, replay training.Replay) training.Replay {
	if !f.written() {
		return replay
	}
	replay.Hold, replay.Policy = choice(f, "hold", training.HoldSteps, training.HoldExposures), choice(f, "policy", training.Policies()...)
	if replay.Policy == training.Reservoir {
		f.need("capacity", "50")
		replay.Capacity = f.whole("capacity", 1, 1, mostLessons)
	}
	if replay.Policy == training.Retrain {
		return replay
	}
	switch replay.PerFact = 0; f.oneOf(replayAmounts...) {
	case "ratio":
		replay.Ratio = f.number("ratio", 0, largestRatio)
	case "share":
		// Rounding makes a share of 0.8 the same as a ratio of 4.
		share := f.number("share", 0, 0.99)
		replay.Ratio, _ = strconv.ParseFloat(strconv.FormatFloat(share/(1-share), 'g', 12, 64), 64)
	case "per_fact":
		replay.PerFact = f.number("per_fact", 0, largestRatio)
	}
	return replay
}

func readRefusals(f *fields, r training.Refusals) training.Refusals {
	r.Share, r.Ramp = f.number("share", r.Share, 0.99), f.number("ramp", r.Ramp, 1)
	r.Unknown, r.NearMiss = f.number("unknown", r.Unknown, largestRatio), f.number("near_miss", r.NearMiss, largestRatio)
	r.Relation, r.Names = f.number("untaught_relation", r.Relation, largestRatio), f.whole("fixed_names", 0, 0, mostUnknown)
	if r.Oversample = f.positive("oversample", r.Oversample, largestRatio); r.Share > 0 && r.Unknown+r.NearMiss+r.Relation == 0 {
		f.report("unknown", "No kind of refusal", `"unknown", "near_miss" and "untaught_relation" are all 0. Raise one, or set share = 0.`)
	}
	if value, ok := f.get("threshold"); ok && value.RawEquals(cty.StringVal("calibrated")) {
		r.Calibrate = true
	} else {
		r.Threshold = f.numberThat("threshold", 0, `a number from 0 to 1, or "calibrated"`, func(n float64) bool { return 0 <= n && n <= 1 })
	}
	return r
}
