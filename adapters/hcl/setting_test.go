package hcl_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/prompt"
	"sbox/domain/training"
)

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
