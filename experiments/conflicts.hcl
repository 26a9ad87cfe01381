# Facts that disagree. The exam's answers are written out in its file, so they do not
# come from the rules that are being tested.

experiment "conflicts" {
  question = "Does a correction win, does confidence settle an unlinked conflict, and do both survive a restart?"
  seeds    = [1234, 2024, 42]
}

variable "steps" {
  type    = number
  default = 60
}

model { source = "openai-community/gpt2" }

curriculum "survey" {
  file     = "../curricula/conflicts.csv"
  verified = true
  filter { except = { round = "rumor" } }
  split { by = "round" }
}

curriculum "rumors" {
  file     = "../curricula/conflicts.csv"
  verified = false
  filter { where = { round = "rumor" } }
}

arm "episodes" {
  recall = true
}

arm "facts" {
  extends     = arm.episodes
  consolidate = true
}

arm "weights" {
  lora { rank = 16 }
  replay { ratio = 1 }
}

arm "safe" {
  answer = "safe"
}

phase "first" {
  teach { curriculum = curriculum.survey.parts["first"] }
  train { steps = var.steps }
}

phase "second" {
  teach { curriculum = curriculum.survey.parts["second"] }
  teach { curriculum = curriculum.rumors }
  consolidate {}
  train { steps = var.steps }
  exam "corrected" { file = "../curricula/conflicts.corrected.jsonl" }
  exam "unlinked" { file = "../curricula/conflicts.unlinked.jsonl" }
}

phase "restarted" {
  restart {}
  exam "corrected" { file = "../curricula/conflicts.corrected.jsonl" }
  exam "unlinked" { file = "../curricula/conflicts.unlinked.jsonl" }
  exam "untaught" {
    curriculum   = curriculum.survey
    unknown      = 6
    only_unknown = true
  }
}

criterion "safe_refuses_unknown_names" {
  condition = arm.safe.restarted.untaught.refusal.mean == 1
}

criterion "a_correction_wins" {
  description = "Each correction is less confident than the fact that it supersedes."
  condition   = arm.safe.second.corrected.accuracy.mean == 1 && arm.safe.second.corrected.source_match.mean == 1
}

criterion "confidence_settles_a_conflict" {
  description = "The surer lesson wins whether it came first or last, and an unverified rumor never does."
  condition   = arm.safe.second.unlinked.accuracy.mean == 1 && arm.safe.second.unlinked.source_match.mean == 1
}

criterion "both_survive_a_restart" {
  condition = arm.safe.restarted.corrected.accuracy.mean == 1 && arm.safe.restarted.unlinked.accuracy.mean == 1
}

criterion "corrections_reach_the_weights" {
  condition = arm.weights.restarted.corrected.accuracy.mean >= 0.8 && arm.weights.restarted.corrected.stale.mean <= 0.1
}

criterion "consolidation_clears_stale_values" {
  condition = arm.facts.restarted.corrected.stale.mean < arm.episodes.restarted.corrected.stale.mean
}
