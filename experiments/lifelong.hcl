# Invented facts come in five phases. In each but the first, a few from the phase before are
# corrected. At the end come all the facts, the corrected ones alone, and general text.

experiment "lifelong" {
  question = "Can an adapter take 200 facts and 20 corrections in turn, and keep its general text?"
  seeds    = [1234, 2024, 42]
}

variable "data" {
  type        = string
  description = "A folder with text/wikitext2-valid.txt, the validation set of WikiText-2."
}

variable "facts" { default = 200 }

variable "exposures" { default = 18 }

variable "wording" {
  default     = "held_out"
  description = "Tune with \"development\" and another seed, so that the test stays unseen."
}

model { source = "openai-community/gpt2" }

prompt { max_tokens = 8 }

curriculum "facts" {
  verified = true
  generate "facts" { count = var.facts }
  split { parts = 5 }
}

curriculum "fixes" {
  for_each = [2, 3, 4, 5]
  verified = true
  generate "corrections" {
    of    = curriculum.facts.parts[each.value - 1]
    count = ceil(var.facts / 40)
  }
}

curriculum "corrected" { from = curriculum.fixes }

# The model alone gives the perplexity to keep.
arm "base" {
  override "exam" {
    exam = ["all", "corrected"]
    skip = true
  }
}

# The lower bound.
arm "no_replay" {
  lora { rank = 16 }
  rows { forms = ["question", "paraphrase"] }
}

arm "replay" {
  extends = arm.no_replay
  replay { per_fact = 0.3 }
  anchor {
    general = 0.1
    weight  = 2
  }
}

# The upper bound: a new adapter in each phase, on everything.
arm "retrain" {
  extends = arm.replay
  replay { policy = "retrain" }
}

locals {
  rate = 1e-3
}

phase "first" {
  teach { curriculum = curriculum.facts.parts[1] }
  train {
    exposures     = var.exposures
    batch         = 12
    learning_rate = local.rate
    warmup        = 0.05
    whiten        = 64
  }
}

phase "later" {
  for_each = [2, 3, 4, 5]
  teach { curriculum = curriculum.facts.parts[each.value] }
  correct { curriculum = curriculum.fixes[each.value] }
  train {
    exposures     = var.exposures
    batch         = 12
    learning_rate = local.rate
    warmup        = 0.05
    whiten        = 64
  }
}

phase "final" {
  restart {}
  exam "all" {
    curriculum = curriculum.facts
    wording    = var.wording
  }
  exam "corrected" {
    curriculum = curriculum.corrected
    wording    = var.wording
  }
  exam "text" {
    text   = "${var.data}/text/wikitext2-valid.txt"
    tokens = 8192
  }
}

criterion "keeps_facts" {
  condition = arm.replay.final.all.accuracy.mean >= 0.9
}

criterion "takes_corrections" {
  condition = arm.replay.final.corrected.accuracy.mean >= 0.85 && arm.replay.final.corrected.stale.mean <= 0.05
}

criterion "keeps_general_text" {
  condition = arm.replay.final.text.perplexity.mean <= 1.1 * arm.base.final.text.perplexity.mean
}
