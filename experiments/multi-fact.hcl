# Twelve subjects with two relations each, so that an answer needs both the subject
# and the relation.

experiment "multi-fact" {
  question = "Do many facts go into the weights without being mixed up, and what does that cost the model?"
  seeds    = [1234, 2024, 42]
}

variable "steps" {
  type    = number
  default = 120
}

model { source = "openai-community/gpt2" }

curriculum "facts" {
  verified = true
  generate "facts" {
    count       = 24
    per_subject = 2
  }
}

arm "base" {}

arm "context" {
  recall = true
}

arm "weights" {
  lora { rank = 16 }
}

arm "safe" {
  answer = "safe"
}

phase "school" {
  teach { curriculum = curriculum.facts }
  train { steps = var.steps }
  restart {}
  exam "trained" {
    curriculum = curriculum.facts
    wording    = "trained"
  }
  exam "held_out" {
    curriculum = curriculum.facts
    unknown    = 24
  }
  exam "prose" {
    text   = "../curricula/prose.txt"
    tokens = 640
  }
}

criterion "weights_learn_in_every_seed" {
  condition = min(arm.weights.school.held_out.known_accuracy.values...) >= 0.8
}

criterion "weights_beat_the_base_model" {
  condition = difference(arm.weights.school.held_out.known_accuracy, arm.base.school.held_out.known_accuracy).low > 0.5
}

criterion "safe_mode_is_right_or_silent" {
  condition = arm.safe.school.held_out.known_accuracy.mean >= 0.95 && arm.safe.school.held_out.refusal.mean == 1
}

criterion "weights_refuse_the_untaught" {
  severity  = "soft"
  condition = arm.weights.school.held_out.refusal.mean >= 0.9
}

criterion "general_text_holds_up" {
  description = "Training raises perplexity on ordinary prose by at most a tenth."
  severity    = "soft"
  condition   = arm.weights.school.prose.perplexity.mean <= 1.1 * arm.base.school.prose.perplexity.mean
}
