# Textbook lessons, examined in other words and in new situations. The arms differ only in
# how the memory is searched.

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

phase "first" {
  teach { curriculum = curriculum.intro }
  consolidate {}
  exam "intro" { file = "../curricula/intro.exam.jsonl" }
}

phase "second" {
  teach { curriculum = curriculum.expanded }
  consolidate {}
  exam "expanded" { file = "../curricula/expanded.exam.jsonl" }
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
