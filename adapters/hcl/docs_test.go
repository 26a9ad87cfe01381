package hcl_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/hcl"
	"sbox/adapters/hcl/internal/eval"
)

var (
	example = regexp.MustCompile("(?s)```hcl\n(.*?)```")
	// A data file is shown in a fence that names it after the language.
	dataFile = regexp.MustCompile("(?s)```\\w+ (\\S+)\n(.*?)```")
	topBlock = regexp.MustCompile(`(?m)^(\w+( "[^"]+")?) \{(.*\}.*\n|.*\n(( .*)?\n)*\}\n)`)
)

func reference(t testing.TB) string {
	page, err := os.ReadFile("../../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(page), "\r\n", "\n")
}

// examples returns each example of the reference as a whole experiment, with the
// page's data files. One that does not open with an experiment block is added to
// the first, and replaces the first's blocks of the same name.
func examples(t testing.TB) []map[string]string {
	page := reference(t)
	data := map[string]string{}
	for _, match := range dataFile.FindAllStringSubmatch(page, -1) {
		data[match[1]] = match[2]
	}
	matches := example.FindAllStringSubmatch(page, -1)
	if len(matches) < 2 {
		t.Fatal("the page has no examples")
	}
	var all []map[string]string
	for _, match := range matches {
		files := maps.Clone(data)
		files["x.hcl"] = match[1]
		if !strings.HasPrefix(match[1], "experiment ") {
			files["first.hcl"] = topBlock.ReplaceAllStringFunc(matches[0][1], func(block string) string {
				if strings.Contains("\n"+match[1], "\n"+topBlock.FindStringSubmatch(block)[1]+" {") {
					return ""
				}
				return block
			})
		}
		all = append(all, files)
	}
	return all
}

func TestExamplesOfTheReference(t *testing.T) {
	for _, files := range examples(t) {
		text := files["x.hcl"]
		name, _, _ := strings.Cut(text, " {")
		t.Run(name, func(t *testing.T) {
			equal(t, "warnings", loadPath(t, write(t, files), hcl.Options{}).Warnings, nil)
			formatted, err := hcl.Format("x.hcl", []byte(text))
			equal(t, "formatted", []any{string(formatted), err}, []any{text, nil})
		})
	}
}

func TestReferenceNamesEverything(t *testing.T) {
	page := reference(t)
	for _, name := range slices.Concat(hcl.Names(), slices.Collect(maps.Keys(eval.Functions()))) {
		if !strings.Contains(page, "`"+name+"`") {
			t.Errorf("docs/language.md does not describe %q", name)
		}
	}
}

func TestThePageOnPretrainingNamesEverythingAndItsExampleLoads(t *testing.T) {
	data, err := os.ReadFile("../../docs/pretraining.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range hcl.RecipeNames() {
		if !strings.Contains(string(data), "`"+name+"`") {
			t.Errorf("docs/pretraining.md does not describe %q", name)
		}
	}
	loaded, err := hcl.LoadPretraining(write(t, map[string]string{"x.hcl": example.FindStringSubmatch(string(data))[1], "stories/b.parquet": "", "stories/a.parquet": ""}), hcl.Options{})
	equal(t, "recipe", []any{err, loaded.Data, loaded.Recipe.Validation.Rows, loaded.Recipe.Train.WarmupSteps}, []any{nil, []string{"stories/a.parquet", "stories/b.parquet"}, 256, 100})
}
