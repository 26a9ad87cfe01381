# One fact, with the controls that tell learning from looking up and from guessing.

experiment "single-fact" {
  question = "Is one taught fact really known: reworded, with memory off, after a restart, and only for its own subject?"
  seeds    = [1234, 2024, 42]
}

variable "steps" {
  type    = number
  default = 20
}

model { source = "openai-community/gpt2" }

curriculum "fact" {
  verified = true
  generate "facts" { count = 1 }
}

arm "context" {
  recall = true
}

arm "weights" {
  lora { rank = 16 }
}

arm "safe" {
  answer = "safe"
}

phase "before" {
  exam "paraphrase" { curriculum = curriculum.fact }
}

phase "after" {
  teach { curriculum = curriculum.fact }
  train { steps = var.steps }
  exam "trained" {
    curriculum = curriculum.fact
    wording    = "trained"
  }
  exam "paraphrase" { curriculum = curriculum.fact }
  exam "memory_off" {
    curriculum = curriculum.fact
    recall     = false
  }
}

phase "restarted" {
  wait { days = 30 }
  restart {}
  exam "paraphrase" { curriculum = curriculum.fact }
  exam "untaught" {
    curriculum   = curriculum.fact
    unknown      = 12
    only_unknown = true
  }
}

criterion "unknown_before" {
  condition = alltrue([for a in [arm.context, arm.weights, arm.safe] : a.before.paraphrase.accuracy.mean <= 1 / 3])
}

criterion "known_after_a_restart" {
  condition = alltrue([for a in [arm.context, arm.weights, arm.safe] : a.restarted.paraphrase.accuracy.mean >= 2 / 3])
}

criterion "only_the_weights_know_it_with_memory_off" {
  condition = (
    arm.weights.after.memory_off.accuracy.mean >= 0.9 &&
    arm.context.after.memory_off.accuracy.mean <= 1 / 3 &&
    arm.safe.after.memory_off.accuracy.mean == 0
  )
}

criterion "safe_mode_refuses_the_untaught" {
  condition = arm.safe.restarted.untaught.refusal.mean == 1
}

criterion "weights_refuse_the_untaught" {
  description = "An adapter that fails this may have learned only to give one answer to everything."
  severity    = "soft"
  condition   = arm.weights.restarted.untaught.refusal.mean >= 0.9
}
