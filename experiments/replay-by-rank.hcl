# Ten phases of new facts, with every part examined after every phase.
# At full size this takes hours; see sbox plan first.

experiment "replay-by-rank" {
  question = "Over ten phases, does a larger adapter need less replay?"
  seeds    = [1234, 2024, 42]
  matrix   = curriculum.facts
}

variable "steps" { default = 100 }
variable "facts" { default = 100 }
variable "ranks" { default = [4, 16, 64] }
variable "ratios" { default = [0, 1, 3] }

model { source = "openai-community/gpt2" }

curriculum "facts" {
  verified = true
  generate "facts" { count = var.facts }
  split { parts = 10 }
}

arm "lora" {
  for_each = grid({ rank = var.ranks, replay = var.ratios })
  lora { rank = each.value.rank } # alpha is twice the rank
  replay { ratio = each.value.replay }
}

phase "term" {
  for_each = curriculum.facts.parts
  teach { curriculum = each.value }
  train { steps = var.steps }
}

criterion "some_arm_keeps_ten_phases" {
  condition = anytrue([for a in arm.lora : a.overall.facts.acc.mean >= 0.9 && a.overall.facts.forgetting.mean <= 0.1])
}
