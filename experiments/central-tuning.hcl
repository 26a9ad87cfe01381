# The four settings that were tried for each side of central-question.hcl: on a seed of its own,
# and in the development wording.

experiment "central-tuning" {
  question = "Which learning rate and whitening suit a life, and which suit static training?"
  seeds    = [7]
}

variable "size" { default = "medium" }

variable "days" { default = 5 }

variable "exposures" { default = 15 }

model { source = "openai-community/gpt2" }

prompt { max_tokens = 10 }

curriculum "world" {
  verified = true
  generate "world" { size = var.size }
}

life { reliability = { friend = 0.6 } }

locals {
  settings = {
    usual = { rate = 1e-3, whiten = 64 }
    slow  = { rate = 5e-4, whiten = 64 }
    fast  = { rate = 2e-3, whiten = 64 }
    plain = { rate = 1e-3, whiten = 0 }
  }
}

arm "life" {
  for_each = local.settings
  lora { rank = 16 }
  rows { forms = ["question", "paraphrase"] }
  refusal { share = 0.33 }
  override "live" {
    learning_rate = each.value.rate
    whiten        = each.value.whiten
  }
}

arm "static" {
  for_each = local.settings
  extends  = arm.life[each.key]
  life { regime = "static" }
  budget { match = arm.life["usual"] }
}

phase "grow" {
  for_each = [1, 2, 3, 4]
  live {
    curriculum = curriculum.world
    days       = var.days
    exposures  = var.exposures
  }
}

phase "final" {
  exam "development" {
    curriculum = curriculum.world
    tasks      = "test"
  }
}
