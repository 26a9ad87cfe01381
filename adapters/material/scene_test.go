package material_test

import (
	"slices"
	"strings"
	"testing"

	"sbox/adapters/material"
	"sbox/domain/curriculum"
	"sbox/ports"
)

const (
	originalRow = `{"ind":7,"activity_label":"Tea","ctx_a":"[header] How to brew [title] Boil water. [step] Wait.","ctx_b":"then ANN",` +
		`"endings":[" pours it. [title] Sip","sings."],"label":"0"}` + "\n"
	harnessRow = `{"ind":7,"query":"Tea: She  boils water","choices":["and pours.","and flies. "],"gold":1.0}` + "\n"
)

func TestScenesArePosedAsEachConventionDoes(t *testing.T) {
	scenes, err := material.Reader{}.Scenes("val.txt", []byte(originalRow+harnessRow))
	if err != nil || len(scenes) != 2 || scenes[0].Right != 0 || scenes[1].Right != 1 || scenes[1].ID != "7" {
		t.Fatalf("got %+v, %v", scenes, err)
	}
	for _, c := range []struct {
		scene      int
		convention curriculum.Convention
		want       []string
	}{
		{0, curriculum.Harness, []string{"Tea: How to brew. Boil water. Wait. Then ann", "pours it.. Sip", "sings."}},
		{0, curriculum.NanoGPT, []string{"[header] How to brew [title] Boil water. [step] Wait. then ANN", " pours it. [title] Sip", "sings."}},
		{1, curriculum.Harness, []string{"Tea: She  boils water", "and pours.", "and flies. "}},
	} {
		if opening, endings := scenes[c.scene].Posed(c.convention); !slices.Equal(append([]string{opening}, endings...), c.want) {
			t.Errorf("%+v gives %q and %q", c, opening, endings)
		}
	}
}

func TestBadScenes(t *testing.T) {
	for file, want := range map[string]string{
		strings.Replace(originalRow, `"0"`, `""`, 1):                 ":1: \"label\" must be the number",
		harnessRow + strings.Replace(harnessRow, `:1.0}`, `:2}`, 1):  ":2: \"gold\" must be the number",
		strings.Replace(harnessRow, `"and pours."`, `3`, 1):          "two or more texts",
		strings.Replace(harnessRow, `"and pours."`, `null`, 1):       "none of them empty",
		strings.Replace(originalRow, `"activity_label"`, `"x"`, 1):   `"activity_label" must be a text`,
		strings.Replace(harnessRow, `Tea: She  boils water`, ` `, 1): "no opening",
		harnessRow[:30]: "not valid JSON", `{"id":"a"}`: "not a row of HellaSwag", "": "is empty", "PAR1\x00": "Parquet",
	} {
		if scenes, err := (material.Reader{}).Scenes("val.jsonl", []byte(file)); err == nil || scenes != nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", file, err, want)
		}
	}
}

func TestScenesAreTaughtOnlyIfDeclared(t *testing.T) {
	options := ports.LessonOptions{SourceURL: "https://example.org", License: "MIT", Map: map[string]string{"id": "ind", "summary": "query"}}
	if _, err := (material.Reader{}).Lessons("a.jsonl", []byte(harnessRow), options); err == nil || !strings.Contains(err.Error(), "--hellaswag") {
		t.Errorf("got %v", err)
	}
	options.HellaSwag = true
	lessons, err := material.Reader{}.Lessons("a.jsonl", []byte(harnessRow+harnessRow), options)
	if err != nil || len(lessons) != 1 || lessons[0].Summary != "Tea: She boils water and flies." || lessons[0].SourceURL != curriculum.HellaSwagURL {
		t.Errorf("got %+v, %v", lessons, err)
	}
}

func FuzzScenes(f *testing.F) {
	f.Add(originalRow + harnessRow)
	f.Fuzz(func(t *testing.T, file string) {
		scenes, _ := material.Reader{}.Scenes("val.jsonl", []byte(file))
		for _, scene := range scenes {
			if scene.Lesson().ID == "" {
				t.Errorf("%+v gives no lesson", scene)
			}
		}
	})
}
