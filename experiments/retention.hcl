# Sixteen facts are learned, and then sixteen more. Every arm takes the same steps,
# so each row of replay takes the place of a new one.

experiment "retention" {
  question = "How much replay stops new facts from erasing old ones?"
  seeds    = [1234, 2024, 42]
}

variable "steps" {
  type    = number
  default = 100
}

model { source = "openai-community/gpt2" }

curriculum "old" {
  verified = true
  generate "facts" { count = 16 }
}

curriculum "new" {
  verified = true
  generate "facts" { count = 16 }
}

arm "replay" {
  for_each = [0, 1, 3, 5]
  lora { rank = 16 }
  replay { ratio = each.value }
}

phase "first" {
  teach { curriculum = curriculum.old }
  train { steps = var.steps }
  exam "old" { curriculum = curriculum.old }
}

phase "second" {
  wait { days = 30 }
  teach { curriculum = curriculum.new }
  train { steps = var.steps }
  restart {}
  exam "old" { curriculum = curriculum.old }
  exam "new" { curriculum = curriculum.new }
}

criterion "there_is_something_to_forget" {
  condition = arm.replay["0"].first.old.accuracy.mean >= 0.9
}

criterion "replay_keeps_more_than_none" {
  condition = difference(arm.replay["1"].second.old.accuracy, arm.replay["0"].second.old.accuracy).low > 0
}

criterion "some_ratio_is_stable" {
  description = "Stable means at least 0.9 on both old and new facts, with a standard deviation of at most 0.05."
  condition = anytrue([for a in arm.replay : alltrue([
    for result in [a.second.old.accuracy, a.second.new.accuracy] : result.mean >= 0.9 && result.stddev <= 0.05
  ])])
}
