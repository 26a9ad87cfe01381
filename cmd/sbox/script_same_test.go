package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// same RUN RUN [arm=NAME] [phase=NAME] checks that two runs have the same result
// rows, answers, losses, spending and adapter bytes and, unless a phase is named,
// the same journals. Times and the order of arms may differ.
func sameCommand(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: same RUN RUN [arm=NAME] [phase=NAME]")
	}
	a, b := outcome(ts, args[0], args[2:]), outcome(ts, args[1], args[2:])
	if slices.Equal(a, b) != negated {
		return
	}
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			ts.Fatalf("the runs differ:\n%.600s\n%.600s", a[i], b[i])
		}
	}
	ts.Fatalf("the runs have %d and %d records, which agree as far as both go", len(a), len(b))
}

// outcome returns, as sorted lines, all of a run that must not vary.
func outcome(ts *testscript.TestScript, run string, filters []string) (lines []string) {
	// only applies the filters that are on some keys.
	only := func(values []any, keys ...string) []any {
		for _, filter := range filters {
			if key, _, _ := strings.Cut(filter, "="); slices.Contains(keys, key) {
				values = follow(ts, values, filter)
			}
		}
		return values
	}
	report := documents(ts, filepath.Join(run, "report.json"))
	for _, rows := range [][]any{follow(ts, report, "results"), documents(ts, filepath.Join(run, "answers.jsonl"))} {
		if rows = only(rows, "arm", "phase"); len(rows) == 0 {
			ts.Fatalf("%s has no results or no answers to compare", run)
		}
		for _, row := range rows {
			lines = append(lines, show(row))
		}
	}
	for _, trial := range only(follow(ts, report, "trials"), "arm") {
		at := func(path string) []any { return follow(ts, []any{trial}, path) }
		folder := show(at("folder")[0])
		digest := func(name ...string) string {
			return fmt.Sprintf("%s %s %x", folder, name, sha256.Sum256([]byte(ts.ReadFile(filepath.Join(run, folder, filepath.Join(name...))))))
		}
		for _, training := range only(at("trainings"), "phase") {
			adapter := show(follow(ts, []any{training}, "adapter_sha256")[0])
			lines = append(lines, folder+show(training), digest("box", "adapters", adapter+".safetensors"))
		}
		for _, charge := range only(at("ledger/charges"), "phase") {
			c := charge.(map[string]any)
			lines = append(lines, fmt.Sprintln(folder, c["phase"], c["step"], c["steps"], c["tokens"], c["flops"]))
		}
		if !strings.Contains(strings.Join(filters, " "), "phase=") {
			lines = append(lines, digest("journal.jsonl"))
		}
	}
	slices.Sort(lines)
	return lines
}

// reask RUN ARM PHASE FLAG... puts the questions of a phase's exams to the box of the
// arm's first trial, in a new process, and checks that it answers as the run says.
func reaskCommand(ts *testscript.TestScript, args []string) {
	run, arm, phase := args[0], args[1], args[2]
	report, trial := filepath.Join(run, "report.json"), "trials/arm="+arm+"/:0/"
	graded := follow(ts, documents(ts, filepath.Join(run, "answers.jsonl")), "arm="+arm+"/phase="+phase+"/seed="+lookUp(ts, report, trial+"seed"))
	var questions strings.Builder
	for _, row := range graded {
		questions.WriteString(show(row) + "\n")
	}
	ts.Check(os.WriteFile(ts.MkAbs("reask.jsonl"), []byte(questions.String()), 0o644))
	box := filepath.Join(run, lookUp(ts, report, trial+"folder"), "box")
	ts.Check(ts.Exec("sbox", append([]string{"ask", "--json", "--box", box, "--file", "reask.jsonl"}, args[3:]...)...))

	answers := documents(ts, "stdout")
	if len(graded) == 0 || len(answers) != len(graded) {
		ts.Fatalf("the box gave %d answers to %d questions", len(answers), len(graded))
	}
	for i := range graded {
		for _, key := range []string{"id", "answer", "source", "abstained", "raw_model", "evidence"} {
			if got, want := show(follow(ts, answers[i:i+1], key)), show(follow(ts, graded[i:i+1], key)); got != want {
				ts.Fatalf("for question %d the box's %s is %s, and the run's %s", i+1, key, got, want)
			}
		}
	}
}
