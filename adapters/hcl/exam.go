package hcl

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
)

const defaultTextTokens = 2048

// examSources are what an exam can be of, and examOptions what goes with each.
var (
	examSources = []string{"curriculum", "file", "text", "feedback", "hellaswag"}
	examOptions = map[string][]string{
		"curriculum": {"wording", "unknown", "unknown_kind", "only_unknown", "reverse", "columns", "tasks", "limit", "drop_trained", "answer", "recall", "tools"},
		"file":       {"wording", "about", "unknown", "drop_trained", "answer", "recall", "tools"},
		"feedback":   {"variants", "answer", "recall", "tools"},
		"text":       {"tokens"},
		"hellaswag":  {"convention", "limit", "drop_trained"},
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
		readQuestioning(&exam, f)
		readTasks(&exam, f)
	case "file":
		exam.File, exam.Wording = l.readPaper(f, source, examined), choice(f, "wording", fact.HeldOut, fact.Trained)
		if f.has("about") {
			exam.About, _ = referent[curriculum.Ref](f, "about", "curriculum")
			exam.Unknown = f.whole("unknown", 0, 0, mostUnknown)
		} else {
			f.onlyWith("about", "unknown")
		}
	case "text":
		exam.Text, exam.Tokens = l.readPaper(f, source, examined), f.whole("tokens", defaultTextTokens, 2, longestText)
	case "hellaswag":
		exam.HellaSwag, exam.Convention = l.readPaper(f, source, examined), choice(f, "convention", curriculum.Conventions()...)
		exam.Limit, exam.DropTrained = f.whole("limit", 0, 1, mostLessons), f.flag("drop_trained", false)
	case "feedback":
		const usual, most = 4, 1000
		if exam.Feedback, exam.Variants = true, f.whole("variants", usual, 1, most); !f.flag("feedback", true) {
			f.refuse("feedback", "true, or give the exam another source")
		}
	default:
		return exam
	}
	for _, other := range examSources {
		for _, option := range examOptions[other] {
			if f.has(option) && !suits(option, source) {
				f.report(option, "Attribute has no effect", "%q means nothing in an exam of %s. Remove it.", option, strings.NewReplacer("a feedback", "feedback", "a hellaswag", "HellaSwag").Replace("a "+source))
			}
		}
	}
	if source != "text" && source != "hellaswag" {
		exam.Answer, exam.Recall = readAnswering(f)
		exam.Tools = f.flag("tools", false)
		if exam.DropTrained = f.flag("drop_trained", false); exam.DropTrained && exam.Wording == fact.Trained {
			f.report("drop_trained", "Conflicting attributes", `wording = "trained" admits the questions that drop_trained leaves out. Keep one.`)
		}
	}
	return exam
}

// readQuestioning reads how an exam of a curriculum makes its questions.
func readQuestioning(exam *experiment.Exam, f *fields) {
	if exam.Reverse = f.flag("reverse", false); exam.Unknown > 0 {
		exam.UnknownKind = choice(f, "unknown_kind", experiment.Strangers()...)
	} else if !f.has("unknown") {
		f.onlyWith("unknown", "unknown_kind")
	}
	if exam.Reverse && exam.OnlyUnknown || f.has("columns") && (exam.Reverse || exam.Unknown > 0) {
		f.report("", "Conflicting attributes", `"columns" goes with neither "reverse" nor "unknown", and "reverse" not with "only_unknown". Give each an exam of its own.`)
	}
	const wanted = `an object that names the column of "question" or "opening", of "answer" and perhaps of "rival"`
	value, ok := f.as("columns", cty.Map(cty.String), wanted)
	if !ok {
		return
	}
	c := &exam.Columns
	into := map[string]*string{"question": &c.Question, "opening": &c.Opening, "answer": &c.Answer, "rival": &c.Rival}
	for key, column := range value.AsValueMap() {
		if ok = ok && into[key] != nil && !column.IsNull(); ok {
			*into[key] = column.AsString()
		}
	}
	if !ok || c.Answer == "" || (c.Question == "") == (c.Opening == "") {
		f.refuse("columns", wanted)
	}
}

// readTasks reads what an exam asks of a world. The tasks decide the wording.
func readTasks(exam *experiment.Exam, f *fields) {
	if !f.has("tasks") {
		f.onlyWith("tasks", "limit")
		return
	}
	exam.Tasks, exam.Limit = choice(f, "tasks", experiment.TaskSets()...), f.whole("limit", 0, 1, mostLessons)
	if f.has("wording") || f.has("columns") || exam.Reverse || exam.Unknown > 0 && exam.Tasks != experiment.TaskSet(curriculum.Wording) {
		f.report("tasks", "Conflicting attributes", `"tasks" goes with none of "wording", "columns" and "reverse", and with "unknown" only if it is "wording". Remove one.`)
	}
	if !curriculum.Use(exam.Tasks).HeldOut() {
		exam.Wording = fact.Trained
	}
}

// readAnswering returns a mode and whether to recall, which the modes that rest
// on facts do unless told not to.
func readAnswering(f *fields) (episode.Mode, bool) {
	mode := choice(f, "answer", episode.Modes()...)
	return mode, f.flag("recall", mode != episode.Model)
}

// takenBy returns the step, with what an exam leaves unsaid taken from an arm.
func (s step) takenBy(arm experiment.Faculties) step {
	if s.Kind != experiment.Examine || s.Exam.Scores() {
		return s
	}
	if !s.fields.has("recall") {
		s.Exam.Recall = s.Exam.Recall || arm.Recall
	}
	if !s.fields.has("tools") {
		s.Exam.Tools = arm.Tools
	}
	if !s.fields.has("answer") {
		s.Exam.Answer = arm.Answer
	}
	return s
}

// readPaper records a file of questions, text, scenes or lines, and returns its path.
func (l *loader) readPaper(f *fields, source string, purpose use) string {
	file := l.open(f, source, purpose)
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
	case source == "script" && paper.Lines == nil:
		paper.Lines, err = l.options.Material.Script(file.path, file.bytes)
	case source == "hellaswag" && paper.Scenes == nil:
		paper.Scenes, err = l.options.Material.Scenes(file.path, file.bytes)
	}
	if !file.accept(f, source, purpose, err) {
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
