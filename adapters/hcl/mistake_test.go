package hcl_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sbox/adapters/hcl"
	"sbox/adapters/material"
	"sbox/ports"
)

var update = flag.Bool("update", false, `rewrite the "want" of each case, to be read before it is committed`)

// TestMistakes loads each archive in testdata/mistakes as a folder. Its "flags"
// has one flag and value a line, and its "want" is all that the user is told.
func TestMistakes(t *testing.T) {
	for _, path := range cases(t) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files := filesOf(archive)
			t.Chdir(write(t, files))
			loaded, err := hcl.Load(".", parseFlags(files["flags"]))
			got := "Warning: " + strings.Join(loaded.Warnings, "\nWarning: ") + "\n"
			if err != nil {
				mistakes(t, err)
				got = err.Error() + "\n"
			}
			if *update {
				archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" })
				archive.Files = append(archive.Files, txtar.File{Name: "want", Data: []byte(got)})
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got != files["want"] {
				t.Errorf("got:\n%s\nwant:\n%s", got, files["want"])
			}
		})
	}
}

func cases(t testing.TB) []string {
	folder, err := filepath.Abs("testdata/mistakes")
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(filepath.Join(folder, "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return paths
}

func filesOf(archive *txtar.Archive) map[string]string {
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func parseFlags(text string) hcl.Options {
	options := hcl.Options{Material: material.Reader{}}
	for line := range strings.Lines(text) {
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), " "); name {
		case "--var":
			options.Vars = append(options.Vars, value)
		case "--var-file":
			options.VarFiles = append(options.VarFiles, value)
		case "--model":
			options.Model = value
		case "--reranker":
			options.Reranker = value
		}
	}
	return options
}

// write returns a new folder with the files in it.
func write(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// mistakes returns an error's diagnostics, and fails the test for any other error.
func mistakes(t failer, err error) []hcl.Diagnostic {
	t.Helper()
	invalid, ok := errors.AsType[*hcl.Error](err)
	if !ok || !errors.Is(err, ports.ErrInvalid) || len(invalid.Diagnostics) == 0 {
		t.Fatalf("want diagnostics, got %v", err)
	}
	for _, d := range invalid.Diagnostics {
		if d.Summary == "" || d.Detail == "" || (d.File == "") != (d.Line == 0) || strings.Contains(d.Detail, "goroutine ") || strings.Contains(d.Detail, "runtime error") {
			t.Fatalf("ill-formed diagnostic %+v", d)
		}
	}
	return invalid.Diagnostics
}

func TestDiagnosticsHavePlaces(t *testing.T) {
	path := filepath.Join(write(t, map[string]string{"x.hcl": `experiment "x" {}
arm "a" {
  lora { rnak = 8 }
  replay = "lots"
}
phase "p" {}
phase "p" {}
`}), "x.hcl")
	_, err := hcl.Load(path, hcl.Options{})
	var got [][2]int
	for _, d := range mistakes(t, err) {
		if got = append(got, [2]int{d.Line, d.Column}); d.File != path {
			t.Errorf("the file is %q, want %q", d.File, path)
		}
	}
	if want := [][2]int{{3, 10}, {4, 3}, {7, 1}}; !slices.Equal(got, want) {
		t.Errorf("lines and columns are %v, want %v", got, want)
	}
}

func TestUnreadableExperiment(t *testing.T) {
	folder := write(t, map[string]string{"only.vars.hcl": "a = 1"})
	for _, path := range []string{folder, filepath.Join(folder, "missing.hcl")} {
		_, err := hcl.Load(path, hcl.Options{})
		if d := mistakes(t, err); len(d) != 1 || d[0].Summary != "Unreadable experiment" || !strings.Contains(d[0].Detail, path) {
			t.Errorf("%s gives %v", path, err)
		}
	}
}

func TestLimits(t *testing.T) {
	doubling := func(first, step string) string {
		text := "locals {\n a = " + first + "\n"
		for name := "a"; len(name) < 60; name += "a" {
			text += name + "a = " + strings.ReplaceAll(step, "X", "local."+name) + "\n"
		}
		return text + "}"
	}
	local := func(expression string) string { return "locals {\n x = " + expression + "\n}" }
	chain := func(length int, operators string) string {
		text, name := "locals {\n", "a"
		for ; len(name) < length; name += "a" {
			text += name + " = " + operators + "local." + name + "a\n"
		}
		return text + name + " = 1\n}"
	}
	for name, c := range map[string]struct{ text, want string }{
		"brackets":     {local(strings.Repeat("(", 100_000)), "Nested too deeply"},
		"negations":    {local(strings.Repeat("!", 100_000) + "true"), "Nested too deeply"},
		"conditionals": {local(strings.Repeat("true ? 1 : ", 10_000) + "0"), "Nested too deeply"},
		"directives":   {local(`"` + strings.Repeat("%{if true}", 10_000) + `"`), "Nested too deeply"},
		"file":         {strings.Repeat("# padding\n", 300_000), "larger than 2 MB"},
		"range":        {local("range(1e9)"), "more than 20000"},
		"setproduct":   {local("setproduct(range(999), range(999), range(999))"), "combinations"},
		"grid":         {local("grid({ a = range(999), b = range(999) })"), "combinations"},
		"loops":        {local("[for a in range(999) : [for b in range(999) : [for c in range(999) : 1]]]"), "Too much to compute"},
		"tuples":       {doubling("[1]", "[X, X]"), "Value too large"},
		"texts":        {doubling(`"ab"`, `"${X}${X}"`), "Value too large"},
		"squares":      {doubling("3", "X * X"), "Value too large"},
		"number":       {local(`"${1e99999999}"`), "Value too large"},
		"width":        {local(`format("%999999999d", 1)`), "three digits"},
		"indent":       {local(`indent(1e12, "a\nb")`), "could be longer"},
		"repeats":      {local(`format(replace(indent(50000, "\n"), " ", "%[1]s"), indent(300000, "\n"))`), "could be longer"},
		"formatlist":   {local(`formatlist("%s%d", indent(300000, "\n"), range(999))`), "could be longer"},
		"json":         {local(`jsondecode(replace(indent(9000, "\n"), " ", "["))`), "nests more than 64"},
		"chain":        {chain(300, ""), "Chain of references too long"},
		"long links":   {chain(100, strings.Repeat("-", 900)), "Too much to compute"},
		"instances":    {`arm "b" { for_each = range(10001) }`, "Too many instances"},
		"arms":         {`arm "b" { for_each = range(10000) }`, "Too many trials"},
		"steps":        {"arm \"b\" { for_each = range(900) }\nphase \"q\" {\nfor_each = range(900)\nrestart {}\n}", "Too many steps"},
		"count":        {"curriculum \"c\" {\ngenerate \"facts\" { count = 1e9 }\n}", "Invalid count"},
		"lessons":      {"curriculum \"c\" {\n" + strings.Repeat("generate \"facts\" { count = 200000 }\n", 26) + "}", "Too many lessons"},
		"rows":         {"phase \"q\" {\ntrain {\nsteps = 1e6\nbatch = 1000\n}\n}", "Too many rows"},
		"calendar":     {"phase \"q\" {\nfor_each = range(100)\nwait { days = 36500 }\n}", "Wait too long"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := hcl.Load(write(t, map[string]string{"x.hcl": "experiment \"x\" {}\narm \"a\" {}\nphase \"p\" {}\n" + c.text}), hcl.Options{})
			if d := mistakes(t, err); len(d) != 1 || !strings.Contains(err.Error(), c.want) {
				t.Errorf("want only %q, got %.2000s", c.want, err)
			}
		})
	}
}
