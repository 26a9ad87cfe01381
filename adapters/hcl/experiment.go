package hcl

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/life"
)

var experimentShape = schema.Shape{Kind: "experiment", Label: schema.Name, Attributes: []string{"question", "seeds", "start", "matrix", "curve", "include"}}

const (
	defaultSeed = 1234
	// largestSeed survives a JSON reader that knows only floating point.
	largestSeed = 1<<53 - 1
)

// A header is the experiment block. Its seeds are read apart, because the
// curricula need them and its matrix needs a curriculum.
type header struct {
	loader    *loader
	block     *schema.Block
	readSeeds func() cty.Value
}

// A matrix is a curriculum whose parts are examined after every phase. The zero
// matrix is none.
type matrix struct {
	name  string
	parts []string
	where hcl.Range
}

func (l *loader) declareExperiment(root *schema.Block) header {
	h := header{loader: l, block: root.One("experiment")}
	l.spec.Seeds = []life.Seed{defaultSeed}
	var where hcl.Range
	if h.block != nil {
		l.spec.Name, where = h.block.Label, h.block.Where
	}
	h.readSeeds = l.once("seeds", where, func() cty.Value {
		if seeds := readSeeds(l.read(h.block, scope{names: l.names}, "question", "start", "matrix", "curve")); seeds != nil {
			l.spec.Seeds = seeds
		}
		return cty.True
	})
	return h
}

// seeds returns the default if the experiment's own are wrong.
func (h header) seeds() []life.Seed {
	h.readSeeds()
	return h.loader.spec.Seeds
}

func readSeeds(f *fields) []life.Seed {
	wanted := fmt.Sprintf("a list of 1 to %d whole numbers, each from 0 to %d", mostSeeds, int64(largestSeed))
	list, ok := f.as("seeds", cty.List(cty.Number), wanted)
	if !ok {
		return nil
	}
	if list.LengthInt() == 0 || list.LengthInt() > mostSeeds {
		f.refuse("seeds", wanted)
		return nil
	}
	var seeds []life.Seed
	for _, element := range list.AsValueSlice() {
		number, accuracy := int64(-1), big.Exact
		if !element.IsNull() {
			number, accuracy = element.AsBigFloat().Int64()
		}
		if accuracy != big.Exact || number < 0 || number > largestSeed {
			f.refuse("seeds", wanted)
			return nil
		}
		if slices.Contains(seeds, life.Seed(number)) {
			f.report("seeds", "Duplicate seed", "The seed %d is given twice, which would count one trial as two. Remove one.", number)
			return nil
		}
		seeds = append(seeds, life.Seed(number))
	}
	return seeds
}

func (h header) read() matrix {
	l := h.loader
	h.readSeeds()
	f := l.read(h.block, scope{names: l.names}, "seeds")
	l.spec.Question, l.spec.Start = f.text("question"), f.date("start", life.Birth())
	if l.spec.Curve = f.word("curve"); f.has("curve") && l.spec.Curve == "" {
		l.doubts[experiment.Overall] = true
	}
	ref, ok := referent[curriculum.Ref](f, "matrix", "curriculum")
	if ok {
		parts := l.shelf.get(ref).Parts
		if len(parts) > 0 {
			l.spec.Matrix = ref.Name
			return matrix{name: ref.Name, parts: parts, where: f.at("matrix")}
		}
		f.report("matrix", "Matrix has no parts", "A matrix examines each part of a curriculum, and %q has none. Name a whole curriculum that has a split block.", ref)
	}
	if f.has("matrix") || f.flawed {
		l.gaps, l.doubts[""] = true, true
	}
	return matrix{}
}

// checkCurve needs the arms.
func (h header) checkCurve() {
	l := h.loader
	drawn := slices.ContainsFunc(l.spec.Keys(), func(key experiment.Key) bool { return key.Metric == experiment.MeanAccuracy })
	if l.spec.Curve != "" && !drawn && !l.gaps && len(l.doubts) == 0 {
		l.doubts[experiment.Overall] = true
		l.files.Report(h.block.Attributes["curve"].SrcRange, "Unknown exam", "No arm sits an exam of questions named %q. Name one that is sat after each training.", l.spec.Curve)
	}
}
