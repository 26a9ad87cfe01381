# Two weeks of lessons from a spreadsheet, with a correction in the second.
# Put your own facts in the spreadsheet and your own questions in the exam file, then:
# sbox validate, sbox plan, sbox run.

experiment "starter" {
  question = "Which keeps two weeks of lessons better: the weights or the memory?"
  seeds    = [1234]
}

variable "steps" {
  type        = number
  default     = 60
  description = "Training steps in each week."
}

model { source = "openai-community/gpt2" }

curriculum "minerals" {
  file     = "../curricula/minerals.csv"
  verified = true # you have reviewed the sources
  split { by = "week" }
}

arm "weights" {
  lora { rank = 16 }
  replay { ratio = 1 }
}

arm "memory" {
  answer = "safe"
}

phase "week" {
  for_each = curriculum.minerals.parts
  teach { curriculum = each.value }
  train { steps = var.steps }
  wait { days = 7 }
}

phase "final" {
  restart {}
  exam "taught" { curriculum = curriculum.minerals }
  exam "written" { file = "../curricula/minerals.exam.jsonl" }
}

criterion "memory_keeps_the_lessons" {
  condition = arm.memory.final.taught.accuracy.mean >= 0.9
}

criterion "weights_keep_the_lessons" {
  severity  = "soft"
  condition = arm.weights.final.taught.accuracy.mean >= 0.8
}
