package hcl

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
	"sbox/domain/notebook"
)

// A trial's file tools reach a folder that is on no disk.
func chatSettings() []notebook.Setting {
	return slices.DeleteFunc(notebook.DefaultSettings().All(), func(s notebook.Setting) bool { return s.Name == "folder" })
}

var chatShape = func() schema.Shape {
	shape := schema.Shape{Kind: "chat", Attributes: []string{"defaults"}}
	for _, setting := range chatSettings() {
		shape.Attributes = append(shape.Attributes, setting.Name)
	}
	return shape
}()

// readChatting switches each mechanism off unless the block says otherwise, or takes a box's defaults.
func (l *loader) readChatting(f *fields) notebook.Settings {
	const largest = 1e9
	settings, defaults := notebook.DefaultSettings(), f.flag("defaults", false)
	for _, setting := range chatSettings() {
		var text string
		switch usual := setting.Value.(type) {
		case bool:
			text = strconv.FormatBool(f.flag(setting.Name, usual && (defaults || notebook.Subordinate(setting.Name))))
		default:
			if text = fmt.Sprint(usual); notebook.NamesModel(setting.Name) && f.has(setting.Name) {
				text = l.readSource(f, setting.Name)
			} else if _, known := f.get(setting.Name); known {
				text = f.text(setting.Name)
			}
		case int:
			text = numeral(f.number(setting.Name, float64(usual), largest))
		case float64:
			text = numeral(f.number(setting.Name, usual, largest))
		}
		if err := settings.Set(setting.Name, text); err != nil {
			f.report(setting.Name, "Invalid "+setting.Name, "%s", phrase.Sentence(err))
		}
	}
	settings.Judge = cmp.Or(l.judge, settings.Judge)
	return settings
}

// gateJudge holds the judge of the options to its limits, in each script of the first arm.
func (l *loader) gateJudge() {
	if l.judge == "" {
		return
	}
	for _, key := range l.spec.Keys() {
		if limit, gated := key.Metric.Ceiling(); gated && key.Arm == l.spec.Arms[0].Name {
			l.spec.Criteria = append(l.spec.Criteria, experiment.Criterion{
				Name:      fmt.Sprintf("%s_in_%s_%s", key.Metric, key.Phase, key.Exam),
				Condition: fmt.Sprintf("arm.%s.mean <= %v", instanceKey.ReplaceAllString(key.String(), `["$1"]`), limit),
			})
		}
	}
}

var instanceKey = regexp.MustCompile(`\[([^\]]*)\]`)

// readChat needs the arm's steps.
func (l *loader) readChat(a *arm, own *fields) {
	settings := l.readChatting(a.settings[chatShape.Kind])
	for s := range a.taken() {
		if s.Kind == experiment.Converse {
			a.Chat = &settings
		}
	}
	if a.Chat == nil && own.written() && !l.gaps && !a.failed && !a.repeated {
		own.report("", "Chat without converse", "The chat block says how to converse, and arm %q takes no converse step. Add one to a phase, or remove the block.", a.Name)
	}
}

func (l *loader) readTalk(name string, f *fields) (experiment.Exam, experiment.Talk) {
	const day = 24
	f.need("script", `"talk.jsonl"`)
	return experiment.Exam{Name: name, Script: l.readPaper(f, "script", taught)}, experiment.Talk{Pause: f.number("pause_hours", day, day*longestWait), Approve: f.flag("approve", false)}
}
