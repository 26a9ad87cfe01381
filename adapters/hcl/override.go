package hcl

import (
	"maps"
	"slices"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
)

func overrideShape() schema.Shape {
	shape := schema.Shape{Kind: "override", Label: schema.Variant, Many: true, Attributes: []string{"phase", "skip"}, Variants: map[string][]string{}}
	for _, k := range stepKinds {
		shape.Variants[string(k.kind)] = k.attributes
		if k.kind.Marked() {
			shape.Variants[string(k.kind)] = slices.Concat([]string{"exam"}, k.attributes)
		}
	}
	return shape
}

// An override changes some steps of one kind, for one arm and its heirs.
type override struct {
	kind experiment.StepKind
	// phases and exams narrow it, by label or by whole name. Nil is all.
	phases, exams []string
	// skip is nil if it does not say.
	skip *bool
	// block has all its attributes, and changes those that are the step's.
	block, changes *fields
}

func readOverride(kind string, f *fields) override {
	o := override{kind: experiment.StepKind(kind), phases: f.someTexts("phase"), exams: f.someTexts("exam"), block: f}
	if f.has("skip") {
		o.skip = new(f.flag("skip", false))
	}
	o.changes = f.only(func(name string) bool { return name != "phase" && name != "exam" && name != "skip" })
	return o
}

// only returns a copy with the attributes to keep.
func (f *fields) only(keep func(name string) bool) *fields {
	kept := *f
	kept.values = maps.Clone(f.values)
	maps.DeleteFunc(kept.values, func(name string, _ field) bool { return !keep(name) })
	return &kept
}

func selects(selectors []string, name string) bool {
	label, _ := experiment.SplitName(name)
	return selectors == nil || slices.Contains(selectors, name) || slices.Contains(selectors, label)
}

// apply changes the phases' steps in place. It reports false after a mistake.
func (l *loader) apply(o override, phases []phase) bool {
	if o.block.failed {
		return false
	}
	sound := true
	var phaseNames, examNames []string
	idle := maps.Clone(o.changes.values)
	for _, p := range phases {
		for i, s := range p.steps {
			if s.Kind != o.kind {
				continue
			}
			if phaseNames = append(phaseNames, p.name); !selects(o.phases, p.name) {
				continue
			}
			if examNames = append(examNames, s.Exam.Name); !selects(o.exams, s.Exam.Name) {
				continue
			}
			p.steps[i] = l.change(s, o)
			sound = sound && !p.steps[i].fields.failed
			maps.DeleteFunc(idle, func(name string, _ field) bool { return p.steps[i].fields.has(name) })
		}
	}
	if !l.gaps && sound {
		o.checkReach(phaseNames, examNames, slices.Sorted(maps.Keys(idle)))
	}
	return sound && !o.block.failed
}

func (l *loader) change(s step, o override) step {
	skip := s.Skip
	if o.skip != nil {
		skip = *o.skip
	}
	if len(o.changes.values) > 0 && !s.fields.failed {
		kind := stepKinds[slices.IndexFunc(stepKinds, func(k stepKind) bool { return k.kind == s.Kind })]
		merged := s.fields.under(o.changes, kind.rivals...)
		// One override can reach exams of several sources. Each takes what suits it.
		if i := slices.IndexFunc(examSources, merged.has); s.Kind == experiment.Examine && i >= 0 {
			idle := func(name string) bool { return name == "unknown" && examSources[i] == "file" && !merged.has("about") }
			merged = merged.only(func(name string) bool {
				return suits(name, examSources[i]) && !idle(name) || slices.Contains(examSources, name)
			})
		}
		s = l.readStep(s.Kind, s.Exam.Name, s.where, merged)
	}
	s.Skip = skip
	return s
}

// checkReach reports what in the override met no step. The names are those of the
// phases with a step of its kind, and of the exams in the phases that it chose.
func (o override) checkReach(phases, exams, idle []string) {
	const summary = "Override matches no step"
	if len(phases) == 0 {
		o.block.report("", summary, "No phase has a %s step. Add one, or remove the override.", o.kind)
		return
	}
	if missed, labels := unmatched(o.phases, phases); missed != nil {
		o.block.report("phase", summary, "No phase %q has a %s step. Those that do are %s. %s", missed[0], o.kind,
			phrase.List(labels, "and"), phrase.Remedy(missed[0], labels, "Name one of them."))
	} else if missed, labels := unmatched(o.exams, exams); missed != nil {
		o.block.report("exam", summary, "There is no exam %q to override, only %s. %s", missed[0],
			phrase.List(labels, "and"), phrase.Remedy(missed[0], labels, "Name one of them."))
	} else if len(idle) > 0 {
		o.block.report(idle[0], "Attribute has no effect", "%q means nothing in any exam that the override matches. Remove it.", idle[0])
	}
}

// unmatched returns the selectors that choose none of names, and all that would.
func unmatched(selectors, names []string) (missed, valid []string) {
	seen := map[string]bool{}
	for _, name := range names {
		label, _ := experiment.SplitName(name)
		for _, selector := range []string{label, name} {
			if !seen[selector] {
				seen[selector], valid = true, append(valid, selector)
			}
		}
	}
	for _, selector := range selectors {
		if !seen[selector] {
			missed = append(missed, selector)
		}
	}
	return missed, valid
}
