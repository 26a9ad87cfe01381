package render_test

import (
	"crypto/sha256"
	"encoding/base64"
	"html"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sbox/adapters/render"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
)

const hostile = "=1+1\x1b[2J\u009b\u202e\xff\r\"'><evil onload=x></script>![i](//e)|`*_x_\n\n```\n# https://e.test www.e.test a@e.test;@x "

// taint puts hostile before every plain string in a value. Names stay equal to one
// another, and words that the views look for, such as metrics, stay as they are.
func taint(v reflect.Value, seen map[uintptr]bool) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() && v.CanSet() && !seen[v.Addr().Pointer()] {
			seen[v.Addr().Pointer()] = true
			v.SetString(hostile + v.String())
		}
	case reflect.Pointer:
		taint(v.Elem(), seen)
	case reflect.Struct:
		for i := range v.NumField() {
			taint(v.Field(i), seen)
		}
	case reflect.Slice:
		for i := range v.Len() {
			taint(v.Index(i), seen)
		}
	}
}

func tainted[T any](value T) T {
	taint(reflect.ValueOf(&value), map[uintptr]bool{})
	return value
}

func hostileRun() experiment.Run {
	run := withFewAnswers(fiveArms())
	run.Report.Matrices = []experiment.Matrix{{Arm: "alone", Phases: []string{"first"}, Parts: []string{"1"}, Accuracy: [][]*float64{{new(0.5)}}}}
	run.Manifest.Variables[hostile] = hostile
	run.Trials[9].Trainings[1].OldRowsByPhase[hostile] = 1
	run.Report.Status, run.Report.Decision, run.Report.Criteria[0].Outcome = hostile, hostile, hostile
	run.Trials[0].Sittings[0].Answers[0].Source = hostile
	return tainted(run)
}

func driving(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202e'
}

func TestNoViewCanDriveATerminal(t *testing.T) {
	run := hostileRun()
	outs := map[string]string{
		"plan": show(t, render.Plan, tainted(samplePlan())), "comparisons": show(t, render.Comparisons, run.Report.Criteria[1].Differences),
	}
	facts := []fact.Fact{{Steps: []string{"one"}, Retirements: []fact.Retirement{{}}, Standing: fact.Standing{Status: fact.Retired}}}
	outs["facts"], outs["details"] = show(t, render.Facts, tainted(facts)), show(t, render.FactDetails, facts)
	outs["concept"] = show(t, render.Concept, tainted(fact.Concept{Cites: facts, Neighbors: []fact.Neighbor{{}}}))
	outs["explanation"] = show(t, render.Explanation, tainted(episode.Explanation{
		Answer: episode.Answer{RawModel: new(""), Evidence: []episode.Evidence{{}}}, Facts: facts,
		Trace: &episode.Trace{Lookups: []episode.Lookup{{Candidates: []episode.Candidate{{}}}}},
	}))
	for name, view := range views {
		outs[name] = show(t, view, run)
	}
	for name, out := range outs {
		if strings.ContainsFunc(out, driving) || !utf8.ValidString(out) || !strings.Contains(out, `\x1b`) {
			t.Errorf("%s has a control character, or hides one", name)
		}
	}
}

func TestThePageRunsOnlyItsOwnScript(t *testing.T) {
	page := show(t, render.HTML, hostileRun())
	if found := regexp.MustCompile(`<evil|href="[^#]| src=|<link|url\(|@import`).FindString(page); found != "" {
		t.Errorf("the page has %s", found)
	}
	if n := strings.Count(page, "</script>"); n != 1 {
		t.Fatalf("the page closes %d scripts", n)
	}
	digest := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<script>(.*)</script>`).FindStringSubmatch(page)[1]))
	holds(t, html.UnescapeString(page), "script-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:]), "<evil onload=x>")
}

func answered(a episode.Answer) experiment.Run {
	return experiment.Run{Trials: []experiment.Trial{{Sittings: []experiment.Sitting{{Answers: []experiment.Graded{{Answer: a}}}}}}}
}

func TestOnlyAWebSourceIsALink(t *testing.T) {
	for address, linked := range map[string]bool{
		"https://example.org/a": true, "http://example.org": true,
		"javascript:alert(1)": false, "data:text/html,x": false, "file:///a": false, "//example.org": false, "mailto:a@example.org": false,
	} {
		page := show(t, render.HTML, answered(episode.Answer{Evidence: []episode.Evidence{{SourceURL: address}}}))
		if holds(t, page, address); regexp.MustCompile(`href="[^#]`).MatchString(page) != linked {
			t.Errorf("%s: want linked to be %v", address, linked)
		}
	}
}

func TestMarkdownHasNoForeignMarkup(t *testing.T) {
	// A condition is fenced, and within its fence nothing is markup.
	markdown := regexp.MustCompile("(?s)\n````hcl\n.*?\n````\n").ReplaceAllString(show(t, render.Markdown, hostileRun()), "")
	if found := regexp.MustCompile("<|\\]\\(|[^\\\\]`|[^\\\\]_x|[^\\\\]://|www\\.|@e|(?m:^# https)").FindString(markdown); found != "" {
		t.Errorf("the Markdown has %q", found)
	}
	for block := range strings.SplitSeq(strings.TrimSpace(markdown), "\n\n") {
		lines := strings.Split(block, "\n")
		for _, line := range lines {
			if strings.Count(line, "|") != strings.Count(lines[0], "|") {
				t.Fatalf("a table is broken at %s", line)
			}
		}
	}
	notes := show(t, render.Markdown, experiment.Run{Report: experiment.Report{Notes: []string{"1. one", "---", "[x]: y", "a_b"}}})
	holds(t, notes, `- 1\. one - \--- - \[x]\: y - a_b`)
}

func TestCSVHasNumbersAndNoFormulas(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-2+3": "'-2+3", "@SUM(1)": "'@SUM(1)", " =1": "' =1", "＝1": "'＝1", "a;=1": "a;'=1",
		"-5": "-5", "-1.5e-07": "-1.5e-07", "+3": "+3", "a-b, \"c\"": "a-b, \"c\"",
	} {
		if got := rowsOf(t, show(t, render.AnswersCSV, answered(episode.Answer{Text: text})))[0]["answer"]; got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	for _, name := range []string{"results", "answers"} {
		for _, row := range rowsOf(t, show(t, views[name], hostileRun())) {
			for column, text := range row {
				if strings.HasPrefix(text, "=") {
					t.Fatalf("%s has a formula in %s", name, column)
				}
			}
		}
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31mred\r\a": `\x1b[31mred\r\a`, "\u009b\u202e\xff\x7f": `\u009b\u202e\xff\x7f`, "é\t漢\n👨\u200d🔧\ufffd": "é\t漢\n👨\u200d🔧\ufffd",
	} {
		if got := render.Printable(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		got := render.Printable(rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")))
		if strings.ContainsFunc(got, driving) || !utf8.ValidString(got) || render.Printable(got) != got {
			t.Errorf("%q is not printable", got)
		}
	})
}
