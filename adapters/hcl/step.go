package hcl

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/procedure"
	"sbox/domain/training"
)

// A stepKind says how one kind of step is written.
type stepKind struct {
	kind       experiment.StepKind
	attributes []string
	// rivals are the groups of attributes that an override replaces as a whole.
	rivals [][]string
}

var regimenAttributes = []string{"steps", "exposures", "batch", "learning_rate", "schedule", "warmup", "weight_decay", "clip", "whiten"}

var stepKinds = []stepKind{
	{experiment.Teach, []string{"curriculum"}, nil},
	{experiment.Verify, []string{"curriculum", "lessons"}, [][]string{{"curriculum", "lessons"}}},
	{
		experiment.Correct,
		[]string{"curriculum", "lesson", "value", "summary"},
		[][]string{{"curriculum", "lesson"}, {"curriculum", "value", "summary"}},
	},
	{experiment.Practice, []string{"curriculum"}, nil},
	{experiment.Feedback, []string{"file"}, nil},
	{experiment.Wait, []string{"days", "hours"}, nil},
	{experiment.Consolidate, nil, nil},
	{experiment.Train, slices.Concat(regimenAttributes, []string{"from", "synthetic", "target"}), [][]string{{"steps", "exposures"}}},
	{
		experiment.Sleep,
		slices.Concat(regimenAttributes, []string{"min_learning", "max_forgetting", "max_perplexity_rise", "mend"}),
		[][]string{{"steps", "exposures"}},
	},
	{experiment.Live, slices.Concat([]string{"curriculum", "days", "max_lessons"}, regimenAttributes[1:]), nil},
	{experiment.Converse, []string{"script", "pause_hours", "approve"}, nil},
	{experiment.Study, []string{"topics", "searches", "again", "stage", "untrue"}, nil},
	{experiment.Restart, nil, nil},
	{
		experiment.Examine,
		[]string{
			"curriculum", "wording", "unknown", "unknown_kind", "only_unknown", "reverse", "columns", "tasks", "limit",
			"file", "about", "drop_trained", "text", "tokens", "hellaswag", "convention", "feedback", "variants", "answer", "recall", "tools",
		},
		[][]string{examSources},
	},
}

func stepShapes() []schema.Shape {
	shapes := make([]schema.Shape, len(stepKinds))
	for i, k := range stepKinds {
		shapes[i] = schema.Shape{Kind: string(k.kind), Many: true, Attributes: k.attributes}
		if k.kind.Marked() {
			shapes[i].Label, shapes[i].Attributes = schema.Name, slices.Concat([]string{"for_each"}, k.attributes)
		}
	}
	return shapes
}

// A step keeps what was written, for overrides to change and for messages.
type step struct {
	experiment.Step
	fields *fields
	where  hcl.Range
}

// readStep leaves an exam's answer and recall for [step.takenBy] to settle.
func (l *loader) readStep(kind experiment.StepKind, name string, where hcl.Range, f *fields) step {
	s := experiment.Step{Kind: kind, Place: place(where)}
	if kind != experiment.Examine {
		s.Curriculum, _ = referent[curriculum.Ref](f, "curriculum", "curriculum")
	}
	switch kind {
	case experiment.Teach, experiment.Practice:
		f.need("curriculum", "curriculum.NAME")
	case experiment.Verify:
		f.oneOf("curriculum", "lessons")
		s.Lessons = f.someTexts("lessons")
	case experiment.Correct:
		s.Correction = readCorrection(f)
	case experiment.Wait:
		if !f.has("hours") {
			f.need("days", "1")
		}
		s.Hours = 24*f.number("days", 0, longestWait) + f.number("hours", 0, 24*longestWait)
	case experiment.Train:
		s.Regimen, s.Drill = readRegimen(f, training.DefaultRegimen()), readDrill(f)
	case experiment.Live:
		f.need("curriculum", "curriculum.NAME")
		l.readWorld(f, s.Curriculum)
		s.Span = experiment.Span{Days: f.whole("days", 0, 1, longestWait), Lessons: f.whole("max_lessons", 0, 1, mostLessons)}
		s.Regimen = readRegimen(f, training.NightRegimen())
	case experiment.Feedback:
		f.need("file", `"problems.jsonl"`)
		s.File = l.readPaper(f, "file", taught)
	case experiment.Sleep:
		usual := training.DefaultTolerance()
		s.Regimen, s.Tolerance = readRegimen(f, training.SleepRegimen()), training.Tolerance{
			Learning: f.number("min_learning", usual.Learning, 1), Forgetting: f.number("max_forgetting", usual.Forgetting, 1),
			Perplexity: f.number("max_perplexity_rise", usual.Perplexity, largestRatio), Mend: f.flag("mend", usual.Mend),
		}
	case experiment.Converse:
		s.Exam, s.Talk = l.readTalk(name, f)
	case experiment.Study:
		s.Exam = readInquiry(name, f)
	case experiment.Examine:
		s.Exam = l.readExam(name, f)
	case experiment.Consolidate, experiment.Restart:
	}
	return step{Step: s, fields: f, where: where}
}

func readCorrection(f *fields) experiment.Correction {
	switch f.oneOf("curriculum", "lesson") {
	case "curriculum":
		f.onlyWith("lesson", "value", "summary")
	case "lesson":
		f.oneOf("value", "summary")
	}
	return experiment.Correction{Lesson: f.word("lesson"), Value: f.word("value"), Summary: f.word("summary")}
}

func readDrill(f *fields) *procedure.Drill {
	const mostSynthetic = 10_000
	if choice(f, "from", "facts", "feedback") == "feedback" {
		return &procedure.Drill{Target: choice(f, "target", procedure.Targets()...), Synthetic: f.whole("synthetic", 0, 0, mostSynthetic)}
	}
	for _, name := range []string{"synthetic", "target"} {
		if f.has(name) && !f.failed {
			f.report(name, "Attribute has no effect", `%q goes only with from = "feedback". Remove it, or set that.`, name)
		}
	}
	return nil
}

func readRegimen(f *fields, r training.Regimen) training.Regimen {
	const largestSetting = 1000
	if f.has("steps") || f.has("exposures") {
		f.oneOf("steps", "exposures")
		r.Steps, r.Exposures = f.whole("steps", 0, 1, mostTrainSteps), f.whole("exposures", 0, 1, largestSetting)
	}
	r.Batch, r.Whiten = f.whole("batch", r.Batch, 1, largestBatch), f.whole("whiten", r.Whiten, 0, largestSetting)
	r.Curve, r.Warmup = choice(f, "schedule", training.Curves()...), f.number("warmup", r.Warmup, 0.99)
	r.LearningRate = f.positive("learning_rate", r.LearningRate, largestSetting)
	r.WeightDecay, r.Clip = f.number("weight_decay", r.WeightDecay, largestSetting), f.number("clip", r.Clip, largestSetting)
	if r.Steps > mostRows/r.Batch {
		f.report("steps", "Too many rows", "%d steps of %d rows are more than %d rows. Use fewer steps or a smaller batch.", r.Steps, r.Batch, mostRows)
	}
	return r
}
