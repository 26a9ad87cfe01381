package hcl

import (
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
)

const defaultTextTokens = 2048

// examSources are what an exam can be of, and examOptions what goes with each.
var (
	examSources = []string{"curriculum", "file", "text"}
	examOptions = map[string][]string{
		"curriculum": {"wording", "unknown", "only_unknown", "answer", "recall"},
		"file":       {"wording", "answer", "recall"},
		"text":       {"tokens"},
	}
)

// suits reports whether an attribute means anything in an exam of a source.
func suits(attribute, source string) bool {
	return attribute == source || slices.Contains(examOptions[source], attribute)
}

func (l *loader) readExam(name string, f *fields) experiment.Exam {
	exam := experiment.Exam{Name: name}
	source := f.oneOf(examSources...)
	switch source {
	case "curriculum":
		exam.Curriculum, _ = referent[curriculum.Ref](f, "curriculum", "curriculum")
		exam.Wording = choice(f, "wording", fact.HeldOut, fact.Development, fact.Trained)
		exam.Unknown, exam.OnlyUnknown = f.whole("unknown", 0, 0, mostUnknown), f.flag("only_unknown", false)
		if exam.OnlyUnknown && exam.Unknown == 0 && !f.failed {
			f.report("only_unknown", "Empty exam", "The exam asks only about unknown subjects, and has none. Add unknown = 12, or another count.")
		}
	case "file":
		exam.File, exam.Wording = l.readPaper(f, source), choice(f, "wording", fact.HeldOut, fact.Trained)
	case "text":
		exam.Text, exam.Tokens = l.readPaper(f, source), f.whole("tokens", defaultTextTokens, 2, longestText)
	default:
		return exam
	}
	for _, other := range examSources {
		for _, option := range examOptions[other] {
			if f.has(option) && !suits(option, source) {
				f.report(option, "Attribute has no effect", "%q means nothing in an exam of a %s. Remove it.", option, source)
			}
		}
	}
	if source != "text" {
		exam.Answer, exam.Recall = readAnswering(f)
	}
	return exam
}

// readAnswering returns a mode and whether to recall, which the modes that rest
// on facts do unless told not to.
func readAnswering(f *fields) (episode.Mode, bool) {
	mode := choice(f, "answer", episode.Modes()...)
	return mode, f.flag("recall", mode != episode.Model)
}

// takenBy returns the step, with what an exam leaves unsaid taken from an arm.
func (s step) takenBy(arm experiment.Faculties) step {
	if s.Kind != experiment.Examine || s.Exam.Text != "" {
		return s
	}
	if !s.fields.has("recall") {
		s.Exam.Recall = s.Exam.Recall || arm.Recall
	}
	if !s.fields.has("answer") {
		s.Exam.Answer = arm.Answer
	}
	return s
}

// readPaper records a file of questions or of text, and returns its path.
func (l *loader) readPaper(f *fields, source string) string {
	file := l.open(f, source, examined)
	if file == nil {
		return ""
	}
	paper := l.spec.Papers[file.path]
	var err error
	switch {
	case source == "file" && paper.Questions == nil:
		paper.Questions, err = l.options.Material.Questions(file.path, file.bytes)
	case source == "text" && paper.Text == "":
		paper.Text, err = l.options.Material.Text(file.path, file.bytes)
	}
	if !file.accept(f, source, examined, err) {
		return ""
	}
	if source == "file" && len(paper.Questions) == 0 || source == "text" && paper.Text == "" {
		f.report(source, "Empty exam", "%q has nothing to ask. Fill it, or remove the exam.", file.path)
		return ""
	}
	if l.spec.Papers == nil {
		l.spec.Papers = map[string]experiment.Paper{}
	}
	l.spec.Papers[file.path] = paper
	return file.path
}
