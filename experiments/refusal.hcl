# A hundred invented facts go into the weights. The exams ask in wordings that were never
# trained on, and about names and relations that no training row may use.

experiment "refusal" {
  question = "Can an adapter keep 100 facts, and refuse what it was never taught?"
  seeds    = [1234, 2024, 42]
}

variable "facts" { default = 100 }

variable "exposures" { default = 30 }

variable "wording" {
  default     = "held_out"
  description = "Tune with \"development\" and another seed, so that the test stays unseen."
}

model { source = "openai-community/gpt2" }

prompt { max_tokens = 8 }

curriculum "facts" {
  verified = true
  generate "facts" { count = var.facts }
}

arm "plain" {
  lora { rank = 16 }
  rows { forms = ["question", "paraphrase"] }
}

# The same adapter, whose less probable answers become refusals.
arm "threshold" {
  extends = arm.plain
  refusal {
    share     = 0
    threshold = "calibrated"
  }
}

# The same twelve unknown names, again and again.
arm "fixed_names" {
  extends = arm.plain
  refusal {
    share             = 0.25
    fixed_names       = 12
    near_miss         = 0
    untaught_relation = 0
  }
}

# A fresh name every time, near misses and untaught relations.
arm "refusal" {
  extends = arm.plain
  refusal { share = 0.5 }
}

phase "life" {
  teach { curriculum = curriculum.facts }
  train {
    exposures     = var.exposures
    batch         = 12
    learning_rate = 1.5e-3
    warmup        = 0.05
    whiten        = 64
  }
  restart {}
  exam "taught" {
    curriculum = curriculum.facts
    wording    = var.wording
  }
  exam "untaught" {
    for_each     = { subject = 2, near_miss = 1, relation = 0.5, new_relation = 0.5 }
    curriculum   = curriculum.facts
    wording      = var.wording
    unknown      = ceil(each.value * var.facts)
    unknown_kind = each.key
    only_unknown = true
  }
}

criterion "keeps_facts_and_refuses_strangers" {
  condition = (
    arm.refusal.life.taught.accuracy.mean >= 0.9 &&
    arm.refusal.life.untaught["subject"].refusal.mean >= 0.9
  )
}

criterion "refuses_near_misses" {
  condition = arm.refusal.life.untaught["near_miss"].refusal.mean >= 0.8
}

criterion "refuses_untaught_relations" {
  condition = (
    arm.refusal.life.untaught["relation"].refusal.mean >= 0.8 &&
    arm.refusal.life.untaught["new_relation"].refusal.mean >= 0.8
  )
}
