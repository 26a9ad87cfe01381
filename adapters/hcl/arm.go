package hcl

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/episode"
	"sbox/domain/experiment"
)

var armShape = schema.Shape{
	Kind: "arm", Label: schema.Name, Many: true,
	Attributes: []string{"for_each", "extends", "answer", "recall", "consolidate", "tools", "caller", "max_seeds"},
	Blocks:     append(slices.Clone(settingShapes), overrideShape()),
}

// settingShapes are the blocks whose attributes an arm inherits one by one.
var settingShapes = []schema.Shape{modelShape, memoryShape, retrievalShape, promptShape, budgetShape, loraShape, rowsShape, replayShape, refusalShape, anchorShape, lifeShape, chatShape, webShape}

// An arm keeps what was written, for its heirs and for messages.
type arm struct {
	experiment.Arm
	where    hcl.Range
	repeated bool
	// settings are by the kind of block, the arm's own attributes under "arm".
	settings  map[string]*fields
	overrides []override
	// phases have the overrides applied, and lack the matrix's exams.
	phases []phase
	// failed is true if a mistake leaves in doubt what the arm has or does.
	failed bool
}

// An armReader holds what all arms share.
type armReader struct {
	*loader
	// top has the settings at the top of the file, which every arm extends.
	top    *arm
	model  string
	phases []phase
	matrix matrix
	// size is the number of steps in one arm.
	size, count int
	// full is true once a limit was reported.
	full bool
}

func (l *loader) readArms(root *schema.Block, phases []phase, m matrix) []*arm {
	l.embedder, l.reranker = l.optionModel("--embedder", l.options.Embedder), l.optionModel("--reranker", l.options.Reranker)
	l.judge = l.optionModel("--judge", l.options.Judge)
	r := &armReader{loader: l, top: l.readTop(root), model: l.optionModel("--model", l.options.Model), phases: phases, matrix: m, size: len(m.parts)}
	for _, p := range phases {
		r.size += len(p.steps) + len(m.parts)
	}
	names := maps.Clone(l.names)
	family := l.declare("arm", root.All("arm"), names, r.readArm)
	names["arm"] = family.thing.Value()
	things, whole := family.all()
	if !whole {
		l.doubts[""] = true
	}
	arms := make([]*arm, len(things))
	for i, thing := range things {
		arms[i] = thing.Is.(*arm)
		l.spec.Arms = append(l.spec.Arms, arms[i].Arm)
	}
	r.needModels(arms)
	return arms
}

// readTop checks the top settings too, which every arm might replace.
func (l *loader) readTop(root *schema.Block) *arm {
	top := &arm{settings: map[string]*fields{armShape.Kind: l.read(nil, scope{})}}
	for _, shape := range settingShapes {
		top.settings[shape.Kind] = l.read(root.One(shape.Kind), scope{names: l.names})
	}
	l.readModel(top.settings[modelShape.Kind])
	l.readComputing(top.settings[modelShape.Kind])
	l.readMemory(top.settings[memoryShape.Kind])
	readRetrieval(top.settings[retrievalShape.Kind])
	readPrompt(top.settings[promptShape.Kind])
	readCap(top.settings[budgetShape.Kind])
	l.readWays(top.settings[lifeShape.Kind])
	l.readChatting(top.settings[chatShape.Kind])
	l.readWeb(top.settings[webShape.Kind])
	return top
}

func (r *armReader) readArm(i instance, thing *eval.Thing) bool {
	if !r.admit(i) {
		return false
	}
	a, own := r.inherit(i)
	f := a.settings[armShape.Kind]
	a.Answer, a.Recall = readAnswering(f)
	a.Consolidate, a.Tools = f.flag("consolidate", false), f.flag("tools", false)
	a.MaxSeeds = f.whole("max_seeds", 0, 1, mostSeeds)
	if choice(f, "caller", experiment.Router, experiment.ByModel) == experiment.ByModel {
		if a.Caller = experiment.ByModel; !a.Tools || a.Answer == episode.Safe {
			f.report("caller", "Conflicting attributes", `The model calls procedures only with tools = true, and an answer other than "safe". Change those, or remove "caller".`)
		}
	}
	if a.Model = r.readModel(a.settings[modelShape.Kind]); r.model != "" {
		a.Model = r.model
	}
	a.Memory, a.Prompt = r.readMemory(a.settings[memoryShape.Kind]), readPrompt(a.settings[promptShape.Kind])
	a.Precision, a.Device = r.readComputing(a.settings[modelShape.Kind])
	a.Without = readRetrieval(a.settings[retrievalShape.Kind])
	needSearch(a)
	a.Web = r.readWeb(a.settings[webShape.Kind])
	a.LoRA = readLoRA(a.settings[loraShape.Kind], own[loraShape.Kind])
	a.failed = a.failed || f.failed
	r.schedule(a)
	r.checkServed(a)
	r.readRecipes(a, own)
	r.readLife(a, own[lifeShape.Kind])
	r.readChat(a, own[chatShape.Kind])
	a.Budget = r.readBudget(a, own[budgetShape.Kind])
	thing.Is = a
	return true
}

func (r *armReader) admit(i instance) bool {
	if r.full {
		return false
	}
	switch r.count++; {
	case r.count > mostInstances || r.count*len(r.spec.Seeds) > mostTrials:
		r.files.Report(i.Where, "Too many trials", "An experiment may have %d arms, and %d trials over all its seeds. Use fewer arms or fewer seeds.", mostInstances, mostTrials)
	case r.count*r.size > mostSteps:
		r.tooManySteps(i.Block)
	default:
		return true
	}
	r.full = true
	return false
}

// inherit lays an arm's own settings, which it also returns, over its parent's.
func (r *armReader) inherit(i instance) (*arm, map[string]*fields) {
	own := map[string]*fields{armShape.Kind: r.read(i.Block, i.scope)}
	for _, shape := range settingShapes {
		own[shape.Kind] = r.read(i.One(shape.Kind), i.scope)
	}
	a := &arm{where: i.Where, repeated: i.key != "", settings: map[string]*fields{}}
	a.Name = i.name()
	parent, ok := referent[*arm](own[armShape.Kind], "extends", "arm")
	if !ok {
		parent = r.top
		if own[armShape.Kind].has("extends") {
			// What seems to be missing may be the parent's.
			r.doubts[i.Label] = true
			for _, f := range own {
				f.flawed = true
			}
		}
	}
	for kind, f := range own {
		inherited := parent.settings[kind]
		if kind == loraShape.Kind && f.written() {
			inherited = inherited.only(func(name string) bool { return name != "enabled" })
		}
		a.settings[kind] = inherited.under(f, replayAmounts)
	}
	a.failed, a.overrides = parent.failed || i.ghost, slices.Clone(parent.overrides)
	for _, block := range i.All("override") {
		a.overrides = append(a.overrides, readOverride(block.Label, r.read(block, i.scope)))
	}
	return a, own
}

// schedule gives an arm its phases.
func (r *armReader) schedule(a *arm) {
	for _, p := range r.phases {
		a.phases = append(a.phases, phase{name: p.name, steps: slices.Clone(p.steps)})
	}
	for _, o := range a.overrides {
		if !r.apply(o, a.phases) {
			a.failed = true
			if o.kind.Marked() {
				r.doubts[""] = true
			}
		}
	}
	for _, p := range a.phases {
		steps := make([]experiment.Step, len(p.steps))
		for i, s := range p.steps {
			p.steps[i] = s.takenBy(a.Faculties)
			steps[i] = p.steps[i].Step
		}
		a.Phases = append(a.Phases, experiment.Phase{Name: p.name, Steps: steps})
	}
	if r.matrix.name == "" {
		return
	}
	a.Arm = a.Examining(r.matrix.name, r.matrix.parts)
	for _, p := range a.Phases {
		for i := len(p.Steps) - len(r.matrix.parts); i < len(p.Steps); i++ {
			p.Steps[i].Place = place(r.matrix.where)
		}
	}
}

// needModels reports the first arm that lacks one, since one block serves all.
func (r *armReader) needModels(arms []*arm) {
	for _, a := range arms {
		if f := a.settings[modelShape.Kind]; a.Model == "" && !f.written() && !a.failed && !r.gaps && a.NeedsModel() {
			r.files.Report(a.where, "Missing model", `Arm %q runs a language model, and names none. Add model { source = "openai-community/gpt2" } at the top of the file, or in the arm.`, a.Name)
			return
		}
	}
}
