package hcl_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"sbox/adapters/hcl"
	"sbox/adapters/material"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/prompt"
	"sbox/domain/training"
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

func TestEverySettingReachesTheSpec(t *testing.T) {
	loaded := load(t, `
experiment "full-study" {
  question = "Why?"
  seeds    = [7, 0]
  start    = "2024-05-01T09:00:00+02:00"
}
model { source = "org/model" }
memory {
  store    = "inmem"
  embedder = "org/embedder"
}
retrieval {
  graph = false
  decay = false
}
prompt {
  preamble = "Be brief."
  primer   = "Like so."
}
budget { tokens = 1e6 }
curriculum "more" {
  from = [curriculum.own]
  generate "facts" {
    count       = 4
    relations   = ["smell", "shape"]
    per_subject = 2
  }
  generate "repeats" {
    count = 1
    of    = curriculum.own
  }
  filter {
    where  = { relation = ["color", "smell"] }
    except = { stage = 9 }
    limit  = 3
  }
  split { size = 2 }
}
curriculum "own" {
  verified   = true
  source_url = "urn:test"
  license    = "CC0-1.0"
  lesson "1" {
    subject       = "Velmite"
    relation      = "color"
    value         = "green"
    title         = "Velmite"
    concepts      = ["minerals"]
    prerequisites = "0"
    stage         = 1
    question      = "Which color?"
    answer        = "green"
    confidence    = 0
    valid_from    = "2020-01-02"
    license       = "MIT"
    multiple      = true
  }
  lesson "2" {
    title = "Light the kiln"
    steps = ["Open the flue", "Strike a match"]
  }
}
arm "a" {
  answer      = "hybrid"
  consolidate = true
  memory {
    vectors  = "kelindar"
    reranker = "none"
  }
  retrieval {
    text  = false
    decay = true
  }
  prompt {
    budget     = 99
    passages   = 2
    max_tokens = 5
  }
  budget { steps = 50 }
  lora {
    rank    = 4
    alpha   = 3
    targets = ["c_attn"]
  }
  replay {
    share = 0.8
    hold  = "exposures"
  }
}
phase "p" {
  teach { curriculum = curriculum.own }
  verify { lessons = ["1"] }
  correct {
    lesson = "1"
    value  = "red"
  }
  practice { curriculum = curriculum.more.parts[2] }
  wait {
    days  = 2
    hours = 0.5
  }
  consolidate {}
  train {
    steps         = 9
    batch         = 2
    learning_rate = 2e-4
    weight_decay  = 0.1
    clip          = 0
  }
  restart {}
  exam "e" {
    curriculum   = curriculum.own
    wording      = "development"
    unknown      = 3
    only_unknown = true
  }
  exam "f" {
    file    = "./quiz.jsonl"
    wording = "trained"
  }
  exam "g" { text = "prose.txt" }
}
criterion "k" {
  description = "It reads."
  severity    = "soft"
  condition   = (arm.a.p.g.perplexity.mean) < (50) # a comment
}`)
	spec, own := loaded.Spec, curriculum.Ref{Name: "own"}
	equal(t, "header", []any{spec.Header, spec.Name, spec.Question, spec.Seeds, spec.Start},
		[]any{experiment.SpecHeader(), "full-study", "Why?", []life.Seed{7, 0}, time.Date(2024, 5, 1, 7, 0, 0, 0, time.UTC)})
	equal(t, "curricula", spec.Curricula, []curriculum.Recipe{
		{Name: "own", Verified: true, Lessons: []curriculum.Lesson{{
			ID: "1", SourceURL: "urn:test", License: "MIT", Title: "Velmite", Concepts: []string{"minerals"}, Prerequisites: []string{"0"},
			Stage: "1", Question: "Which color?", Answer: "green", Claim: fact.Claim{Subject: "Velmite", Relation: "color", Value: "green"},
			Confidence: new(0.0), ValidFrom: time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC), Multiple: true,
		}, {
			ID: "2", SourceURL: "urn:test", License: "CC0-1.0", Title: "Light the kiln", Steps: []string{"Open the flue", "Strike a match"},
		}}},
		{
			Name: "more", Verified: true, From: []curriculum.Ref{own},
			Generate: []curriculum.Generator{
				{Kind: curriculum.Facts, Count: 4, Relations: []string{"smell", "shape"}, PerSubject: 2},
				{Kind: curriculum.Repeats, Count: 1, Of: own},
			},
			Filter: curriculum.Filter{Where: map[string][]string{"relation": {"color", "smell"}}, Except: map[string][]string{"stage": {"9"}}, Limit: 3},
			Split:  curriculum.Split{Size: 2},
		},
	})
	steps := spec.Arms[0].Phases[0].Steps
	equal(t, "place", steps[0].Place, "x.hcl line 91")
	for i := range steps {
		steps[i].Place = ""
	}
	equal(t, "arms", spec.Arms, []experiment.Arm{{
		Name: "a", Model: "org/model", Precision: experiment.Float32, Device: experiment.Auto,
		Memory: experiment.Memory{Store: "inmem", Text: "bleve", Vectors: "kelindar", Embedder: "org/embedder", Reranker: "none"},
		Faculties: experiment.Faculties{
			Answer: episode.Hybrid, Recall: true, Consolidate: true, Without: experiment.Parts{experiment.Text, experiment.Graph},
			Prompt: prompt.Frame{Preamble: "Be brief.", Primer: "Like so.", Budget: 99, Passages: 2, MaxTokens: 5},
		},
		LoRA:   &training.LoRA{Rank: 4, Alpha: 3, Targets: []string{"c_attn"}},
		Recipe: training.Recipe{Replay: training.Replay{Ratio: 4, Hold: training.HoldExposures, Policy: training.Uniform}},
		Budget: experiment.Budget{Cap: experiment.Spend{Tokens: 1e6, Steps: 50}},
		Phases: []experiment.Phase{{Name: "p", Steps: []experiment.Step{
			{Kind: experiment.Teach, Curriculum: own},
			{Kind: experiment.Verify, Lessons: []string{"1"}},
			{Kind: experiment.Correct, Correction: experiment.Correction{Lesson: "1", Value: "red"}},
			{Kind: experiment.Practice, Curriculum: curriculum.Ref{Name: "more", Part: "2"}},
			{Kind: experiment.Wait, Hours: 48.5},
			{Kind: experiment.Consolidate},
			{Kind: experiment.Train, Regimen: training.Regimen{Steps: 9, Batch: 2, LearningRate: 2e-4, Warmup: 0.1, Curve: training.Trapezoid, Optimizer: training.Optimizer{WeightDecay: 0.1}}},
			{Kind: experiment.Restart},
			{Kind: experiment.Examine, Exam: experiment.Exam{
				Name: "e", Curriculum: own, Wording: fact.Development, Unknown: 3, UnknownKind: experiment.UnknownSubject, OnlyUnknown: true, Answer: episode.Hybrid, Recall: true,
			}},
			{Kind: experiment.Examine, Exam: experiment.Exam{Name: "f", File: "quiz.jsonl", Wording: fact.Trained, Answer: episode.Hybrid, Recall: true}},
			{Kind: experiment.Examine, Exam: experiment.Exam{Name: "g", Text: "prose.txt", Tokens: 2048}},
		}}},
	}})
	equal(t, "papers", spec.Papers, map[string]experiment.Paper{
		"prose.txt":  {Text: "Some general text.\n"},
		"quiz.jsonl": {Questions: []curriculum.Question{{ID: "q", Text: "What is it?", Answers: []string{"this"}}}},
	})
	equal(t, "criteria", spec.Criteria, []experiment.Criterion{{Name: "k", Description: "It reads.", Soft: true, Condition: "(arm.a.p.g.perplexity.mean) < (50)"}})
	equal(t, "warnings", loaded.Warnings, nil)
}

func TestWritingADefaultChangesNothing(t *testing.T) {
	// Each line that starts with a question mark gives a default.
	regimen, frame := training.DefaultRegimen(), prompt.DefaultFrame()
	text := fmt.Sprintf(`
experiment "x" {
? seeds = [1234]
? start = "2000-01-01"
? question = null
}
model { source = "org/model" }
? memory {
?   store = "badger"
?   text = "bleve"
?   vectors = "flat"
?   embedder = "sentence-transformers/all-MiniLM-L6-v2"
?   reranker = "cross-encoder/ms-marco-MiniLM-L6-v2"
? }
? retrieval {
?   text = true
?   second_pass = true
? }
? prompt {
?   preamble = ""
?   budget = %d
?   passages = %d
?   max_tokens = %d
? }
? budget {}
curriculum "c" {
? verified = false
? from = []
  lesson "l" {
    summary = "Velmite is green."
    source_url = "urn:test"
    license = "CC0-1.0"
?   confidence = 0.9
?   concepts = []
?   multiple = false
?   steps = []
  }
  generate "facts" {
    count = 4
?   relations = ["color", "habitat", "shape", "smell"]
?   per_subject = 1
  }
? filter { where = {} }
}
arm "a" {
? answer = "model"
? recall = false
? consolidate = false
  lora {
?   enabled = true
?   rank = %d
?   alpha = %d
?   targets = []
  }
? replay {
?   ratio = 0
?   hold = "steps"
? }
? override "train" { skip = false }
}
arm "b" {
  extends = arm.a
  budget {
    match = arm.a
?   unit = "flops"
  }
}
phase "p" {
  wait {
    days = 1
?   hours = 0
  }
  train {
?   steps = %d
?   batch = %d
?   learning_rate = %v
?   weight_decay = %v
?   clip = %v
  }
  exam "e" {
    curriculum = curriculum.c
?   wording = "held_out"
?   unknown = 0
?   only_unknown = false
?   answer = "model"
?   recall = false
  }
  exam "f" {
    file = "quiz.jsonl"
?   wording = "held_out"
  }
  exam "g" {
    text = "prose.txt"
?   tokens = 2048
  }
}
criterion "k" {
  condition = arm.a.p.e.accuracy.mean > 0
? severity = "hard"
}`, frame.Budget, frame.Passages, frame.MaxTokens, training.DefaultRank, 2*training.DefaultRank,
		regimen.Steps, regimen.Batch, regimen.LearningRate, regimen.WeightDecay, regimen.Clip)
	equal(t, "spec", load(t, strings.ReplaceAll(text, "\n?", "\n")).Spec, load(t, strings.ReplaceAll(text, "\n?", "\n#")).Spec)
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
