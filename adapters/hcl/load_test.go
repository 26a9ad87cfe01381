package hcl_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/hcl"
	"sbox/adapters/material"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
)

// opening gives a test an experiment with a model and a curriculum of 12 parts.
const opening = `
experiment "x" {}
model { source = "org/model" }
curriculum "c" {
  verified = true
  generate "facts" { count = 24 }
  split { parts = 12 }
}
`

const quiz = `{"id":"q","question":"What is it?","answers":["this"]}`

func loadPath(t testing.TB, path string, options hcl.Options) hcl.Experiment {
	t.Helper()
	options.Material = material.Reader{}
	loaded, err := hcl.Load(path, options)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func load(t testing.TB, text string, vars ...string) hcl.Experiment {
	t.Helper()
	files := map[string]string{"x.hcl": text, "quiz.jsonl": quiz, "prose.txt": "Some general text.\n"}
	return loadPath(t, write(t, files), hcl.Options{Vars: vars})
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func encode(t testing.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func armsOf(spec experiment.Spec) map[string]experiment.Arm {
	arms := map[string]experiment.Arm{}
	for _, arm := range spec.Arms {
		arms[arm.Name] = arm
	}
	return arms
}

func TestForEachKeys(t *testing.T) {
	for expression, want := range map[string]string{
		`[3, 0, 1.5, 1e-3]`:                      "3 0 1.5 0.001",
		`["safe", "model"]`:                      "safe model",
		`[true, null]`:                           "true null",
		`toset([10, 9])`:                         "9 10",
		`{ b = 1, a = 2 }`:                       "a b",
		`{ 10 = 1, 9 = 2 }`:                      "9 10",
		`setproduct([4, 2], [1, 0])`:             "4,1 4,0 2,1 2,0",
		`grid({ replay = [1, 0], rank = [4] })`:  "rank=4,replay=1 rank=4,replay=0",
		`[{ targets = ["a", "b"], off = [] }]`:   "off=none,targets=a+b",
		`curriculum.c.parts`:                     "1 2 3 4 5 6 7 8 9 10 11 12",
		`slice(keys(curriculum.c.parts), 8, 10)`: "9 10",
		`[curriculum.c]`:                         "c",

		`[for k, p in curriculum.c.parts : p if k > 8]`:        "9 10 11 12",
		`{ for k, p in curriculum.c.parts : k => p if k > 8 }`: "9 10 11 12",
	} {
		var keys []string
		for _, arm := range load(t, opening+"phase \"p\" {}\narm \"a\" {\nfor_each = "+expression+"\n}").Spec.Arms {
			_, key := experiment.SplitName(arm.Name)
			keys = append(keys, key)
		}
		equal(t, expression, strings.Join(keys, " "), want)
	}
}

func TestRepeatedPhasesExamsAndCurricula(t *testing.T) {
	spec := load(t, opening+`
curriculum "upto" {
  for_each = range(1, 4)
  from     = concat([curriculum.c.parts[each.key]], each.value > 1 ? [curriculum.upto[each.value - 1]] : [])
}
arm "a" {}
phase "p" {
  for_each = curriculum.upto
  teach { curriculum = each.value }
  exam "e" {
    for_each   = [for k, part in curriculum.c.parts : part if k <= each.key]
    curriculum = each.value
  }
}`).Spec
	var got []string
	for phase, step := range spec.Arms[0].Steps() {
		got = append(got, phase+" "+step.Curriculum.String()+step.Exam.Name+step.Exam.Curriculum.String())
	}
	equal(t, "steps", got, []string{
		"p[1] upto[1]", "p[1] e[1]c[1]",
		"p[2] upto[2]", "p[2] e[1]c[1]", "p[2] e[2]c[2]",
		"p[3] upto[3]", "p[3] e[1]c[1]", "p[3] e[2]c[2]", "p[3] e[3]c[3]",
	})
	library, err := spec.Library(1)
	if err != nil {
		t.Fatal(err)
	}
	last, _ := library.Get(curriculum.Ref{Name: "upto[3]"})
	equal(t, "the last curriculum", []any{len(last.Lessons), last.Verified}, []any{6, true})
}

func TestVerifiedFollowsEverySource(t *testing.T) {
	spec := load(t, opening+`
arm "a" {}
phase "p" {}
curriculum "raw" {
  generate "facts" { count = 1 }
}
curriculum "sound" { from = curriculum.c }
curriculum "mixed" { from = [curriculum.c, curriculum.raw] }
curriculum "vouched" {
  from     = curriculum.raw
  verified = true
}
curriculum "added_to" {
  from = curriculum.c
  lesson "l" {
    summary    = "Velmite is green."
    source_url = "urn:test"
    license    = "CC0-1.0"
  }
}`).Spec
	got := map[string]bool{}
	for _, recipe := range spec.Curricula {
		got[recipe.Name] = recipe.Verified
	}
	equal(t, "verified", got, map[string]bool{"c": true, "raw": false, "sound": true, "mixed": false, "vouched": true, "added_to": false})
}

func TestExtends(t *testing.T) {
	arms := armsOf(load(t, opening+`
phase "p" {
  train {}
}
arm "wider" {
  extends = arm.base["8"]
  answer  = "model"
  lora { rank = 32 }
  replay { share = 0.5 }
  model { source = "org/other" }
}
arm "reference" {
  lora {}
}
arm "base" {
  for_each = [0, 8]
  answer   = "safe"
  lora {
    enabled = each.value > 0
    rank    = each.value
    targets = ["c_fc"]
  }
  replay { ratio = 3 }
  budget { match = each.value > 0 ? arm.reference : null }
  override "train" { steps = 7 }
}
arm "off" {
  extends = arm.wider
  lora { enabled = false }
}
arm "on_again" {
  extends = arm.off
  lora { alpha = 1 }
}`).Spec)
	describe := func(a experiment.Arm) string {
		return fmt.Sprint(a.Model, " ", a.Answer, " ", a.Recall, " ", a.LoRA, " ", a.Replay.Ratio, " ", a.Budget.Match, " ", a.Phases[0].Steps[0].Regimen.Steps)
	}
	for name, want := range map[string]string{
		"reference": "org/model model false &{16 32 [] [] false} 0  120",
		"base[0]":   "org/model safe true <nil> 0  7",
		"base[8]":   "org/model safe true &{8 16 [c_fc] [] false} 3 reference 7",
		"wider":     "org/other model false &{32 64 [c_fc] [] false} 1 reference 7",
		"off":       "org/other model false <nil> 0  7",
		"on_again":  "org/other model false &{32 1 [c_fc] [] false} 1 reference 7",
	} {
		equal(t, name, describe(arms[name]), want)
	}
}

func TestOverrides(t *testing.T) {
	arms := armsOf(load(t, opening+`
phase "p" {
  for_each = [1, 2]
  train {
    steps = 5
    batch = 2
  }
  exam "e" {
    curriculum = curriculum.c
    unknown    = 2
  }
  exam "g" { text = "prose.txt" }
}
arm "plain" {
  lora {}
}
arm "changed" {
  extends = arm.plain
  override "train" { steps = 9 }
  override "train" {
    phase = ["p[2]"]
    skip  = true
  }
  override "exam" { answer = "safe" }
  override "exam" {
    phase = "p[1]"
    exam  = "e"
    file  = "quiz.jsonl"
  }
}
arm "restored" {
  extends = arm.changed
  override "train" {
    phase = "p"
    skip  = false
  }
}`).Spec)
	trainings := func(name string) (got []string) {
		for _, phase := range arms[name].Phases {
			step := phase.Steps[0]
			got = append(got, fmt.Sprint(step.Regimen.Steps, step.Regimen.Batch, step.Skip))
		}
		return got
	}
	equal(t, "plain", trainings("plain"), []string{"5 2 false", "5 2 false"})
	equal(t, "changed", trainings("changed"), []string{"9 2 false", "9 2 true"})
	equal(t, "restored", trainings("restored"), []string{"9 2 false", "9 2 false"})
	phases := arms["changed"].Phases
	equal(t, "exams", []experiment.Exam{phases[0].Steps[1].Exam, phases[1].Steps[1].Exam, phases[1].Steps[2].Exam}, []experiment.Exam{
		{Name: "e", File: "quiz.jsonl", Wording: fact.HeldOut, Answer: episode.Safe, Recall: true},
		{Name: "e", Curriculum: curriculum.Ref{Name: "c"}, Unknown: 2, UnknownKind: experiment.UnknownSubject, Wording: fact.HeldOut, Answer: episode.Safe, Recall: true},
		{Name: "g", Text: "prose.txt", Tokens: 2048},
	})
}

func TestAnExamAnswersAsItsArmUnlessItSays(t *testing.T) {
	for _, c := range [][3]string{
		{``, ``, "model false"},
		{`recall = true`, ``, "model true"},
		{`answer = "safe"`, ``, "safe true"},
		{"answer = \"safe\"\nrecall = false", ``, "safe false"},
		{`answer = "safe"`, `recall = false`, "safe false"},
		{`answer = "safe"`, `answer = "model"`, "model true"},
		{``, `answer = "hybrid"`, "hybrid true"},
		{``, "answer = \"hybrid\"\nrecall = false", "hybrid false"},
		{``, `recall = true`, "model true"},
	} {
		text := fmt.Sprintf("%sarm \"a\" {\n%s\n}\nphase \"p\" {\nexam \"e\" {\ncurriculum = curriculum.c\n%s\n}\n}", opening, c[0], c[1])
		exam := load(t, text).Spec.Arms[0].Phases[0].Steps[0].Exam
		equal(t, c[0]+" / "+c[1], fmt.Sprint(exam.Answer, " ", exam.Recall), c[2])
	}
}

func TestMatrix(t *testing.T) {
	spec := load(t, `
experiment "x" { matrix = curriculum.c["big"] }
curriculum "c" {
  for_each = { big = 4 }
  verified = true
  generate "facts" { count = each.value }
  split { parts = 2 }
}
arm "a" { answer = "safe" }
phase "p" {
  for_each = curriculum.c.big.parts
  teach { curriculum = each.value }
}
criterion "k" {
  condition = arm.a.overall.c["big"].forgetting.mean <= arm.a.baseline.c["big"]["2"].accuracy.mean
}`).Spec
	var got []string
	for phase, step := range spec.Arms[0].Steps() {
		if step.Kind == experiment.Examine {
			got = append(got, phase+" "+step.Exam.Name+" "+step.Place)
		}
	}
	equal(t, "matrix", spec.Matrix, "c[big]")
	equal(t, "exams", got, []string{
		"baseline c[big][1] x.hcl line 2", "baseline c[big][2] x.hcl line 2", "p[1] c[big][1] x.hcl line 2",
		"p[1] c[big][2] x.hcl line 2", "p[2] c[big][1] x.hcl line 2", "p[2] c[big][2] x.hcl line 2",
	})
}

func TestVariables(t *testing.T) {
	for _, c := range []struct{ declaration, flag, want string }{
		{`default = 120`, "", "120"},
		{`default = 120`, "v=1e2", "100"},
		{`default = 0.5`, "v=1e-3", "0.001"},
		{`default = "a"`, "v=007", `"007"`},
		{`default = "a"`, `v=x=${y} "z"`, `"x=$${y} \"z\""`},
		{`default = "a"`, "v=", `""`},
		{`default = true`, "v=false", "false"},
		{`default = [1, 2]`, `v=[3, "4", 5]`, "[3, 4, 5]"},
		{`default = [1, 2]`, "v=range(2)", "[0, 1]"},
		{`default = []`, `v=["a"]`, `["a"]`},
		{`default = { a = 1 }`, `v={ b = 2, "c d" = 3 }`, `{ b = 2, "c d" = 3 }`},
		{`default = { a = 1, b = "x" }`, "", `{ a = 1, b = "x" }`},
		{`default = null`, "", "null"},
		{`default = null`, "v=2024-05-01", `"2024-05-01"`},
		{``, "v=org/model", `"org/model"`},
		{``, "v=-3", "-3"},
		{``, "v=[1 + 1]", "[2]"},
		{`type = set(string)`, `v=["b", "a", "b"]`, `["a", "b"]`},
		{`type = object({ rank = number, alpha = optional(number, 2) })`, "v={ rank = 4 }", "{ alpha = 2, rank = 4 }"},
	} {
		var vars []string
		if c.flag != "" {
			vars = append(vars, c.flag)
		}
		loaded := load(t, "experiment \"x\" {}\narm \"a\" {}\nphase \"p\" {}\nvariable \"v\" {\n"+c.declaration+"\n}", vars...)
		equal(t, c.declaration+" / "+c.flag, loaded.Variables, map[string]string{"v": c.want})
	}
}

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]string{
		`[range(3), range(-2), range(0), range(3, 1), range(0, 1, 0.5), range(2, 2, -1)]`: "[[0,1,2],[0,-1],[],[3,2],[0,0.5],[]]",
		`[can(range()), can(range(0, 1, 0)), can(range(0, 1, -1))]`:                       "[false,false,false]",
		`[distinct([2, 1, 2.0]), distinct([]), distinct([["a"], ["a"], ["b"]])]`:          `[[2,1],[],[["a"],["b"]]]`,
		`jsondecode("{\"a\":[1]}").a`:                                                     "[1]",
		`[sum([1, 2.5]), sum([])]`:                                                        "[3.5,0]",
		`[alltrue([]), alltrue([true, false])]`:                                           "[true,false]",
		`[anytrue([]), anytrue([false, true])]`:                                           "[false,true]",
		`[length("né"), length({ a = 1 }), length([1, 2])]`:                               "[2,1,2]",
		`length(curriculum.c.parts)`:                                                      "12",
		`[keys({ b = 1, a = 2 }), values({ b = 1, a = 2 })]`:                              `[["a","b"],[2,1]]`,
		`grid({ b = [1, 2], a = ["x"] })`:                                                 `[{"a":"x","b":1},{"a":"x","b":2}]`,
		`[try(local.m.z, 0), can(regex("^a", "b"))]`:                                      "[0,false]",
		`contains(keys(local.m), "z") ? local.m["z"] : 5`:                                 "5",
		`[{ a = 1 }, { a = 2 }][*].a`:                                                     "[1,2]",
		`{ (local.m.k) = 1, "x${1}" = 2, true = 3 }`:                                      `{"key":1,"true":3,"x1":2}`,
		`"%{for i, n in [5, 6]}${i}:${n} %{endfor}"`:                                      `"0:5 1:6 "`,
		`{ for n in [1, 2, 3] : n % 2 => n... }`:                                          `{"0":[2],"1":[1,3]}`,
		`format("%03d%%1000 %s", 7, join("-", ["a", "b"]))`:                               `"007%1000 a-b"`,
		`[replace("aba", "a", "c"), indent(1, "a\nb")]`:                                   `["cbc","a\n b"]`,
		`[regexreplace("a1", "\\d", ""), formatlist("%d", [1])]`:                          `["a",["1"]]`,
	} {
		text := strings.Replace(opening, `"x" {}`, "\"x\" {\nquestion = jsonencode("+expression+")\n}", 1)
		equal(t, expression, load(t, text+"arm \"a\" {}\nphase \"p\" {}\nlocals { m = { k = \"key\" } }").Spec.Question, want)
	}
}

func TestOrderOfArmsChangesNoArm(t *testing.T) {
	blocks := []string{
		"arm \"a\" {\nlora {}\n}\n",
		"arm \"b\" {\nextends = arm.a\noverride \"train\" { steps = 3 }\n}\n",
		"arm \"c\" {\nextends = arm.b\nbudget { match = arm.a }\n}\n",
	}
	arms := func() string {
		return encode(t, armsOf(load(t, opening+"phase \"p\" {\ntrain {}\n}\n"+strings.Join(blocks, "")).Spec))
	}
	forwards := arms()
	slices.Reverse(blocks)
	equal(t, "arms", arms(), forwards)
}
