# An adapter that has learned to refuse some names is then taught facts about them.

experiment "refused-then-taught" {
  question = "Does having refused a name stop an adapter from learning about it?"
  seeds    = [1234]
}

variable "facts" { default = 80 }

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
  split { parts = 2 }
}

# What sbox sleep does.
arm "sleep" {
  lora { rank = 16 }
}

# The same, with no refusal to overcome.
arm "never_refuses" {
  extends = arm.sleep
  refusal { share = 0 }
}

phase "term" {
  for_each = curriculum.facts.parts
  teach { curriculum = each.value }
  sleep { exposures = var.exposures }
  restart {}
  exam "early" {
    curriculum = curriculum.facts.parts[1]
    wording    = var.wording
  }
  exam "late" {
    curriculum = curriculum.facts.parts[2]
    wording    = var.wording
    unknown    = ceil(var.facts / 2)
  }
}

criterion "refused_at_first" {
  condition = arm.sleep.term[1].late.false_refusal.mean >= 0.9
}

criterion "answered_once_taught" {
  condition = arm.sleep.term[2].late.known_accuracy.mean >= 0.9
}

criterion "the_rest_holds" {
  description = "The early facts are kept, and other names are still refused."
  condition   = arm.sleep.term[2].early.accuracy.mean >= 0.9 && arm.sleep.term[2].late.refusal.mean >= 0.9
}
