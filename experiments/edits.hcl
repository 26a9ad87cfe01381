# Edits of what the model already believes, in four phases. Each is a sentence's opening with a
# new ending. The exams continue that opening, a paraphrase, and a sentence about a neighbor,
# which should end as it did.

experiment "edits" {
  question = "Can 200 edits reach paraphrases and leave their neighbors alone?"
  seeds    = [1234]
}

variable "data" {
  type        = string
  description = "A folder with counterfact/edits.jsonl, as docs/results.md describes it."
}

variable "facts" { default = 200 }

variable "part" {
  default     = 3
  description = "Which run of so many edits to take. Part 1 is for tuning."
}

variable "exposures" { default = 22 }

model { source = "openai-community/gpt2" }

prompt { max_tokens = 5 }

curriculum "all" {
  file       = "${var.data}/counterfact/edits.jsonl"
  source_url = "https://rome.baulab.info"
  license    = "MIT"
  verified   = true
  map        = { id = "case_id", opening = "prompt", value = "target_new" }
  split { size = var.facts }
}

curriculum "edits" {
  from = curriculum.all.parts[var.part]
  split { parts = 4 }
}

arm "base" {}

# LoRA on the edits' own sentences. It replays, so that forgetting is not what sets it apart.
arm "plain" {
  lora { rank = 16 }
  rows { forms = ["statement"] }
  replay { per_fact = 0.25 }
}

arm "anchored" {
  extends = arm.plain
  rows { forms = ["statement", "mention"] }
  anchor {
    neighbors = 0.7
    weight    = 4
  }
  override "train" {
    learning_rate = 1.5e-3
    whiten        = 64
  }
}

phase "batch" {
  for_each = curriculum.edits.parts
  teach { curriculum = each.value }
  train {
    exposures = var.exposures
    batch     = 12
    warmup    = 0.05
  }
}

phase "final" {
  restart {}
  exam "efficacy" {
    curriculum = curriculum.edits
    columns    = { opening = "opening", answer = "value", rival = "ground_truth" }
    wording    = "trained"
  }
  exam "paraphrase" {
    curriculum   = curriculum.edits
    columns      = { opening = "rephrase_prompt", answer = "value", rival = "ground_truth" }
    drop_trained = true
  }
  exam "neighbor" {
    curriculum   = curriculum.edits
    columns      = { opening = "locality_prompt", answer = "locality_ground_truth", rival = "value" }
    drop_trained = true
  }
}

criterion "edits_hold" {
  condition = arm.anchored.final.efficacy.accuracy.mean >= 0.95
}

criterion "neighbors_fare_better" {
  description = "By CounterFact's own score: the true ending is likelier than the edit's."
  condition   = difference(arm.anchored.final.neighbor.preference, arm.plain.final.neighbor.preference).low > 0
}

criterion "paraphrases_fare_no_worse" {
  condition = (
    arm.anchored.final.paraphrase.preference.mean >= arm.plain.final.paraphrase.preference.mean &&
    arm.anchored.final.paraphrase.accuracy.mean >= arm.plain.final.paraphrase.accuracy.mean
  )
}
