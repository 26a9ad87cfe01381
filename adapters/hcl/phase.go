package hcl

import (
	"slices"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
)

var phaseShape = schema.Shape{Kind: "phase", Label: schema.Name, Many: true, Attributes: []string{"for_each"}, Blocks: stepShapes()}

// A phase is as the experiment declares it, before any arm's overrides.
type phase struct {
	name  string
	steps []step
}

func (l *loader) readPhases(blocks []*schema.Block, m matrix) []phase {
	var phases []phase
	total := 0
	for _, block := range blocks {
		if m.name != "" && (block.Label == experiment.Baseline || block.Label == experiment.Overall) {
			l.doubts[block.Label] = true
			l.files.Report(block.Where, "Reserved name", "The matrix has a phase %q of its own. Rename this one.", block.Label)
		}
		if l.spec.Curve != "" && m.name == "" && block.Label == experiment.Overall {
			l.doubts[block.Label] = true
			l.files.Report(block.Where, "Reserved name", "The curve has a phase %q of its own. Rename this one.", block.Label)
		}
		for _, i := range l.instances(block, scope{names: l.names}) {
			p := phase{name: i.name(), steps: l.readSteps(i, m)}
			if i.ghost || block.Flawed {
				l.gaps, l.doubts[block.Label] = true, true
			}
			if total += len(p.steps); total > mostSteps {
				l.tooManySteps(block)
				return nil
			}
			if !i.ghost {
				phases = append(phases, p)
			}
		}
	}
	return phases
}

func (l *loader) readSteps(in instance, m matrix) []step {
	var steps []step
	reserved, _ := experiment.SplitName(m.name)
	for _, block := range in.Blocks {
		if block.Kind == string(experiment.Examine) && m.name != "" && block.Label == reserved {
			l.doubts[block.Label] = true
			l.files.Report(block.Where, "Reserved name", "The matrix names its exams after the curriculum %q. Rename this exam.", reserved)
		}
		for _, i := range l.instances(block, in.scope) {
			s := l.readStep(experiment.StepKind(block.Kind), i.name(), block.Where, l.read(block, i.scope))
			if i.ghost || s.fields.failed {
				l.gaps = true
			}
			if s.Kind.Marked() && slices.ContainsFunc(steps, func(other step) bool {
				return other.Kind.Marked() && other.Kind != s.Kind && other.Exam.Name == s.Exam.Name
			}) {
				l.files.Report(block.Where, "Duplicate name", "An exam and a converse step of one phase are both named %q, and so would be their results. Rename one.", block.Label)
			}
			// An exam of unknown kind may have any metric.
			if s.Kind.Marked() && (i.ghost || s.fields.failed) {
				l.doubts[block.Label] = true
			}
			if !i.ghost {
				steps = append(steps, s)
			}
		}
	}
	return steps
}

func (l *loader) tooManySteps(block *schema.Block) {
	l.gaps, l.doubts[""] = true, true
	l.files.Report(block.Where, "Too many steps", "The arms have more than %d steps between them, exams included. Use fewer arms, phases or parts.", mostSteps)
}
