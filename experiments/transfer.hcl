# Textbook lessons, examined in other words and in new situations. The arms differ in how the
# memory is searched, and one has the lessons in its weights alone.

experiment "transfer" {
  question = "Does searching by meaning answer more reworded and applied questions than searching by words?"
  seeds    = [1234] # nothing here is left to chance
}

model { source = "openai-community/gpt2" }

curriculum "intro" {
  file     = "../curricula/intro.jsonl"
  verified = true
}

curriculum "expanded" {
  file     = "../curricula/expanded.jsonl"
  verified = true
}

arm "safe" {
  answer      = "safe"
  consolidate = true
}

arm "safe_by_words" {
  extends = arm.safe
  retrieval { vectors = false }
}

arm "base" {}

arm "reads" {
  recall      = true
  consolidate = true
}

arm "weights" {
  lora { rank = 16 }
}

phase "first" {
  teach { curriculum = curriculum.intro }
  consolidate {}
  sleep {}
  exam "intro" { file = "../curricula/intro.exam.jsonl" }
}

phase "second" {
  teach { curriculum = curriculum.expanded }
  consolidate {}
  sleep {}
  exam "expanded" { file = "../curricula/expanded.exam.jsonl" }
}

phase "restarted" {
  restart {}
  exam "expanded" { file = "../curricula/expanded.exam.jsonl" }
}

criterion "a_restart_loses_nothing" {
  condition = alltrue([for a in [arm.safe, arm.weights] : a.restarted.expanded.accuracy.mean == a.second.expanded.accuracy.mean])
}

criterion "safe_cites_the_right_lesson" {
  severity  = "soft"
  condition = arm.safe.restarted.expanded.source_match.mean >= 0.8
}

criterion "meaning_answers_more" {
  condition = arm.safe.second.expanded.known_accuracy.mean > arm.safe_by_words.second.expanded.known_accuracy.mean
}

criterion "safe_refuses_the_untaught" {
  severity  = "soft"
  condition = arm.safe.second.expanded.refusal.mean >= 0.9
}

criterion "safe_answers_most" {
  severity  = "soft"
  condition = arm.safe.second.expanded.known_accuracy.mean >= 0.8
}
