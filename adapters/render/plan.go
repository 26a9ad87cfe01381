package render

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"sbox/domain/experiment"
)

// Plan writes what a run would do and cost, for a terminal. An arm whose steps are
// another's refers to it, and a sample is shown only where it first comes up.
func Plan(w io.Writer, plan experiment.Plan) error {
	var out screen
	out.wrap("", "Plan of "+joined(": ", oneLine(plan.Experiment), plan.Question))
	spends := table{Title: "Cost", Note: "of each arm's first trial, with answers run to their limit", Lead: 1,
		Columns: append(words("arm"), numbers("", "trials", "steps", "tokens", "FLOPs")...)}
	shown := map[experiment.Sample]bool{}
	for i, arm := range plan.Arms {
		out.heading("Arm "+arm.Arm, joined(", ", arm.Model, when(len(arm.Seeds) > 0, "seeds "+seedList(arm.Seeds))))
		same := slices.IndexFunc(plan.Arms[:i], func(other experiment.ArmPlan) bool { return reflect.DeepEqual(other.Steps, arm.Steps) })
		if same >= 0 {
			out.line(indent + "the same steps as " + plan.Arms[same].Arm)
		} else {
			out.steps(arm.Steps, shown)
		}
		spends.add(arm.Arm, count(len(arm.Seeds)), count(arm.Spend.Steps), count(arm.Spend.Tokens), flops(arm.Spend.FLOPs))
	}
	out.table(spends)
	out.list("Warnings", plan.Warnings)
	out.heading("In all", counted(plan.Trials, "trial")+", "+spend(plan.Total))
	out.line("Left to do, without shared or cached work: " + spend(plan.Left.Spend))
	if plan.Encoders.Tokens > 0 {
		out.line("Embedding and reranking: " + count(plan.Encoders.Tokens) + " tokens, " + flops(plan.Encoders.FLOPs) + " FLOPs")
	}
	out.line("Estimated time: " + duration(plan.Left.Seconds))
	return out.writeTo(w)
}

func spend(s experiment.Spend) string {
	return fmt.Sprintf("%s steps, %s tokens, %s FLOPs", count(s.Steps), count(s.Tokens), flops(s.FLOPs))
}

func (s *screen) steps(steps []experiment.StepPlan, shown map[experiment.Sample]bool) {
	var phaseWidth, kindWidth int
	for _, step := range steps {
		phaseWidth = max(phaseWidth, ruler.StringWidth(oneLine(step.Phase)))
		kindWidth = max(kindWidth, len(step.Kind))
	}
	for i, step := range steps {
		phase := when(i == 0 || step.Phase != steps[i-1].Phase, oneLine(step.Phase))
		prefix := indent + ruler.FillRight(phase, phaseWidth) + indent + ruler.FillRight(string(step.Kind), kindWidth) + indent
		s.wrap(prefix, step.Summary)
		margin := strings.Repeat(" ", ruler.StringWidth(prefix)) + indent
		for _, sample := range step.Samples {
			if !shown[sample] {
				shown[sample] = true
				// Quotes show the spaces and line breaks that the model will see.
				s.line(fmt.Sprintf("%s%q -> %q", margin, sample.Prompt, sample.Answer))
			}
		}
	}
}
