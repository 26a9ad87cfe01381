package hcl_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"sbox/adapters/hcl"
	"sbox/adapters/material"
	"sbox/domain/experiment"
)

const lessons = `{"id":"a","summary":"Velmite is green.","source_url":"urn:test","license":"CC0-1.0"}`

// project has an experiment in lab/study, and data and models around it.
func project(t *testing.T) string {
	return write(t, map[string]string{
		"lab/study/x.hcl": `
experiment "x" {}
variable "folder" { default = "../data" }
variable "model" { default = "tiny" }
locals { files = ["${var.folder}/a.jsonl"] }
model { source = var.model }
curriculum "c" {
  for_each = { only = local.files[0] }
  file     = each.value
}
arm "a" {}
phase "p" {
  exam "e" { file = "quiz.jsonl" }
}`,
		"lab/study/quiz.jsonl":       quiz,
		"lab/study/tiny/config.json": "{}",
		"lab/data/a.jsonl":           lessons,
		"work/mine/a.jsonl":          lessons,
		"work/big/config.json":       "{}",
		"work/mine.vars.hcl":         `folder = "mine"`,
	})
}

func TestSpecDoesNotDependOnTheWorkingDirectory(t *testing.T) {
	root := project(t)
	study := filepath.Join(root, "lab", "study")
	want := loadPath(t, study, hcl.Options{})
	digest := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	equal(t, "inputs", want.Spec.Inputs, []experiment.Input{{Path: "../data/a.jsonl", SHA256: digest(lessons)}, {Path: "quiz.jsonl", SHA256: digest(quiz)}})
	equal(t, "model", want.Spec.Arms[0].Model, "./tiny")
	if _, err := os.Stat(filepath.Join(want.Dir, "../data/a.jsonl")); err != nil || !filepath.IsAbs(want.Dir) {
		t.Errorf("the inputs are not found from %s: %v", want.Dir, err)
	}
	ways := map[string]string{study: "x.hcl", root: "lab/study", filepath.Join(root, "work"): "../lab/study/x.hcl"}
	if link := filepath.Join(root, "work", "link"); os.Symlink(study, link) == nil {
		ways[link], ways[filepath.Join(root, "work", "mine")] = "../study", "../link/x.hcl"
	}
	for working, path := range ways {
		t.Chdir(working)
		equal(t, working, loadPath(t, path, hcl.Options{}), want)
	}
}

func TestPathsFromTheCommandLine(t *testing.T) {
	root := project(t)
	t.Chdir(filepath.Join(root, "work"))
	for _, c := range []struct {
		options      hcl.Options
		input, model string
	}{
		{hcl.Options{Vars: []string{"folder=mine", "model=big"}}, "../../work/mine/a.jsonl", "../../work/big"},
		{hcl.Options{Vars: []string{"folder=" + filepath.Join(root, "lab", "data"), "model=org/name"}}, "../data/a.jsonl", "org/name"},
		{hcl.Options{Model: "big", Vars: []string{"model=./missing"}}, "../data/a.jsonl", "../../work/big"},
		{hcl.Options{Model: filepath.Join(root, "lab", "study", "tiny")}, "../data/a.jsonl", "./tiny"},
		{hcl.Options{Model: "tiny"}, "../data/a.jsonl", "tiny"},
	} {
		spec := loadPath(t, "../lab/study", c.options).Spec
		equal(t, fmt.Sprint(c.options), []string{spec.Inputs[0].Path, spec.Arms[0].Model}, []string{c.input, c.model})
	}
	// A path that is written in a file means the same wherever sbox runs.
	_, err := hcl.Load("../lab/study", hcl.Options{VarFiles: []string{"mine.vars.hcl"}, Material: material.Reader{}})
	equal(t, "summary", mistakes(t, err)[0].Summary, "Missing file")
}

func TestEncodersFromTheCommandLineReplaceEveryArms(t *testing.T) {
	t.Chdir(write(t, map[string]string{"big/config.json": "{}", "study/small/config.json": "{}", "study/x.hcl": `
experiment "x" {}
memory { embedder = "small" }
arm "a" {}
arm "b" {
  memory { reranker = "org/own" }
}
phase "p" {}`}))
	for _, c := range []struct {
		options hcl.Options
		want    []string
	}{
		{hcl.Options{}, []string{"./small", experiment.DefaultMemory().Reranker, "./small", "org/own"}},
		{hcl.Options{Embedder: "big", Reranker: "none"}, []string{"../big", "none", "../big", "none"}},
	} {
		var got []string
		for _, arm := range loadPath(t, "study", c.options).Spec.Arms {
			got = append(got, arm.Memory.Embedder, arm.Memory.Reranker)
		}
		equal(t, fmt.Sprint(c.options), got, c.want)
	}
}

func TestFolderIsReadInNameOrder(t *testing.T) {
	folder := write(t, map[string]string{
		"2.hcl":        `phase "second" {}`,
		"1.hcl":        "experiment \"x\" {}\narm \"a\" {}\nphase \"first\" {}\nvariable \"v\" { default = 1 }\nvariable \"w\" { default = 1 }\nvariable \"u\" { default = 1 }",
		"a.vars.hcl":   "v = 2\nw = 2\nu = 2",
		"b.JSON":       `{"v": 3, "w": 3}`,
		"._1.hcl":      "\x00\x05",
		"inner/3.hcl":  "not read",
		"1.hcl.backup": "not read",
	})
	loaded := loadPath(t, folder, hcl.Options{})
	phases := loaded.Spec.Arms[0].Phases
	equal(t, "phases", []string{phases[0].Name, phases[1].Name}, []string{"first", "second"})
	equal(t, "defaults", loaded.Variables, map[string]string{"u": "1", "v": "1", "w": "1"})

	options := hcl.Options{VarFiles: []string{filepath.Join(folder, "a.vars.hcl"), filepath.Join(folder, "b.JSON")}, Vars: []string{"v=4", "v=5"}}
	equal(t, "variables", loadPath(t, folder, options).Variables, map[string]string{"u": "2", "v": "5", "w": "3"})
}

func TestEncodings(t *testing.T) {
	const text = `experiment "x" {
  question = <<-END
    Où?
  END
}
variable "v" {}
variable "w" {}
arm "a" { answer = "safe" }
phase "p" {
  exam "e" { file = "quiz.jsonl" }
}
criterion "k" {
  condition = (
    arm.a.p.e.accuracy.mean > 0
  )
}
`
	wide := func(order binary.AppendByteOrder, text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	read := func(save func(string) string) string {
		folder := write(t, map[string]string{"x.hcl": save(text), "v.vars.hcl": save("v = \"é\"\n"), "w.json": save("{\"w\": \"é\"}\n"), "quiz.jsonl": quiz})
		loaded := loadPath(t, folder, hcl.Options{VarFiles: []string{filepath.Join(folder, "v.vars.hcl"), filepath.Join(folder, "w.json")}})
		return encode(t, []any{loaded.Spec, loaded.Variables})
	}
	want := read(func(text string) string { return text })
	for name, save := range map[string]func(string) string{
		"CRLF":            crlf,
		"CR":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"BOM":             func(text string) string { return "\uFEFF" + text },
		"UTF-16 LE":       func(text string) string { return wide(binary.LittleEndian, "\uFEFF"+crlf(text)) },
		"UTF-16 BE":       func(text string) string { return wide(binary.BigEndian, "\uFEFF"+text) },
		"UTF-16, no mark": func(text string) string { return wide(binary.LittleEndian, text) },
	} {
		equal(t, name, read(save), want)
		formatted, err := hcl.Format("x.hcl", []byte(save(text)))
		equal(t, name+" formatted", []any{string(formatted), err}, []any{text, nil})
	}
}

func TestLessonFileOptions(t *testing.T) {
	const text = `
experiment "x" {}
arm "a" {}
phase "p" {}
curriculum "c" {
  file       = "a.csv"
  source_url = "urn:test"
  license    = "CC0-1.0"
  map        = { summary = "Scribble" }
}`
	files := map[string]string{"x.hcl": text, "a.csv": "id,Scribble\na,Velmite is green.\n"}
	lesson := loadPath(t, write(t, files), hcl.Options{}).Spec.Curricula[0].Lessons[0]
	equal(t, "lesson", []string{lesson.Summary, lesson.SourceURL, lesson.License}, []string{"Velmite is green.", "urn:test", "CC0-1.0"})

	files["x.hcl"] = strings.Replace(text, "map ", "# map ", 1)
	_, err := hcl.Load(write(t, files), hcl.Options{Material: material.Reader{}})
	if d := mistakes(t, err); len(d) != 1 || d[0].Line != 6 || !strings.Contains(d[0].Detail, "a.csv") {
		t.Errorf("want the reader's error at line 6, got %v", err)
	}
}

func TestFormat(t *testing.T) {
	formatted, err := hcl.Format("x.hcl", []byte("arm \"a\" {\nanswer=\"safe\" # why\n      for_each   =[1,2]\n}\n\n\n"))
	equal(t, "formatted", []any{string(formatted), err}, []any{"arm \"a\" {\n  answer   = \"safe\" # why\n  for_each = [1, 2]\n}\n", nil})

	formatted, err = hcl.Format("x.hcl", []byte("arm \"a\" {\n  answer =\n}"))
	if d := mistakes(t, err); formatted != nil || d[0].File != "x.hcl" || d[0].Line != 2 {
		t.Errorf("got %q and %v", formatted, err)
	}
}
