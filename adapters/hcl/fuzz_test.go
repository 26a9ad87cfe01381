package hcl_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"sbox/adapters/hcl"
	"sbox/adapters/material"
)

// corpus returns whole experiments, sound and not, and a folder with their data.
func corpus(t testing.TB) (texts []string, folder string) {
	data := map[string]string{}
	add := func(files map[string]string) {
		text := ""
		for _, name := range []string{"first.hcl", "base.hcl", "x.hcl"} {
			text += files[name]
		}
		texts = append(texts, text)
		for name, content := range files {
			data[name] = content
		}
	}
	for _, files := range examples(t) {
		add(files)
	}
	for _, path := range cases(t) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		add(filesOf(archive))
	}
	return texts, write(t, data)
}

// survive checks that any text gives diagnostics, or else a spec that can be
// stored, whose curricula can be made and whose criteria wait for results.
func survive(t failer, folder, text string) {
	path := filepath.Join(folder, "x.hcl")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatalf("%v", err)
	}
	if _, err := hcl.Format(path, []byte(text)); err != nil {
		mistakes(t, err)
	}
	loaded, err := hcl.Load(path, hcl.Options{Material: material.Reader{}})
	if err != nil {
		mistakes(t, err)
		return
	}
	if _, err := json.Marshal(loaded.Spec); err != nil {
		t.Fatalf("the spec cannot be stored: %v", err)
	}
	if _, err := loaded.Spec.Library(loaded.Spec.Seeds[0]); err != nil {
		t.Fatalf("the library cannot be made: %v", err)
	}
	for _, criterion := range loaded.Spec.Criteria {
		if judgement, err := (hcl.Judge{}).Judge(criterion, accuracies{keys: loaded.Spec.Keys()}); err != nil || judgement.Known {
			t.Fatalf("with no results, %s gives %+v and %v", criterion.Condition, judgement, err)
		}
	}
}

var (
	attributeValue = regexp.MustCompile(`(?m)= [^{}(\[\n]+?( \}| #.*)?$`)
	word           = regexp.MustCompile(`\w+`)
	oddValues      = strings.Split(`null|""|" "|[]|{}|[null]|[[]]|{ a = null }|0|-1|0.5|1e30|1 / 0|0 / 0|true|"x"|"p"|"."|[1, "a"]|toset([])|tolist(null)|`+
		`var|local|arm|curriculum|each|each.key|each.value|values(arm)|values(curriculum)[0]|[curriculum]|keys(var)|arm[null]|curriculum[[]]|`+
		`curriculum.minerals|curriculum.minerals.parts|curriculum.c.parts|toset([curriculum.minerals])|arm.replay|arm.replay["0"]|arm.a|arm[*]|`+
		`difference(arm, arm)|[for k, k in arm : k]|true ? null : arm.plain|grid({ a = [] })|sum([null])|setproduct([], [1])|join(null, [])`, "|")
)

func TestLoadSurvivesEdits(t *testing.T) {
	texts, folder := corpus(t)
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			text := rapid.SampledFrom(texts).Draw(t, "text")
			for range rapid.IntRange(1, 3).Draw(t, "edits") {
				text = edit(t, text)
			}
			survive(t, folder, text)
		}
	})
}

// edit changes a value or a word, or copies one line over another.
func edit(t *rapid.T, text string) string {
	values, words := attributeValue.FindAllStringSubmatchIndex(text, -1), word.FindAllStringIndex(text, -1)
	switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
	case kind < 3 && values != nil:
		at := rapid.SampledFrom(values).Draw(t, "value")
		end := at[1]
		if at[2] >= 0 {
			end = at[2]
		}
		return text[:at[0]] + "= " + rapid.SampledFrom(oddValues).Draw(t, "odd") + text[end:]
	case kind == 3 && words != nil:
		at, from := rapid.SampledFrom(words).Draw(t, "word"), rapid.SampledFrom(words).Draw(t, "other")
		return text[:at[0]] + text[from[0]:from[1]] + text[at[1]:]
	}
	lines := strings.Split(text, "\n")
	lines[rapid.IntRange(0, len(lines)-1).Draw(t, "line")] = rapid.SampledFrom(lines).Draw(t, "copy")
	return strings.Join(lines, "\n")
}

func FuzzLoad(f *testing.F) {
	texts, folder := corpus(f)
	for _, text := range texts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { survive(t, folder, text) })
}

// A condition that loads gives one judgement, however often it is judged.
func FuzzCondition(f *testing.F) {
	for _, condition := range []string{
		`arm.r[2]~.mean > var.bar`, `alltrue([for k, a in arm.r : a~.mean >= local.bars[k]])`,
		`difference(arm.r[10]~, arm.r[2]~, 0.5).high < sum(arm.r[*]~.mean)`, `arm.nan~.mean > 0 ? true : arm.lost~.values[0] > 0`,
	} {
		f.Add(condition)
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, condition string) {
		path, text := filepath.Join(folder, "x.hcl"), judged+"criterion \"k\" {\ncondition = "+strings.ReplaceAll(condition, "~", ".p.e.accuracy")+"\n}"
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		loaded, err := hcl.Load(path, hcl.Options{Material: material.Reader{}})
		if err != nil {
			mistakes(t, err)
			return
		}
		for _, criterion := range loaded.Spec.Criteria {
			judge := func() string {
				return fmt.Sprint(hcl.Judge{}.Judge(criterion, accuracies{loaded.Spec.Keys(), figures}))
			}
			if first, second := judge(), judge(); first != second || strings.Contains(first, "internal error") {
				t.Fatalf("it gives %s, and then %s", first, second)
			}
		}
	})
}
