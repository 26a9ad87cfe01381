# Every arm is taught the same lessons, and then asked the same calculations. They differ in what may answer.

experiment "capability-sources" {
  question = "Do the weights, the memory, an adapter or the procedures answer a calculation?"
}

variable "steps" { default = 120 }

model { source = "openai-community/gpt2" }

prompt { max_tokens = 12 }

curriculum "school" {
  file     = "../curricula/expanded.jsonl"
  verified = true
}

arm "weights" {}

# The model reads the lessons that match the question.
arm "context" {
  recall = true
}

arm "memory" {
  answer = "safe"
}

# The lessons go into the weights, and then some worked problems with their variants.
arm "lora" {
  lora { rank = 16 }
  replay { ratio = 0.25 }
}

arm "tools" {
  answer = "safe"
  tools  = true
}

# No procedure runs before its lesson is taught.
phase "before" {
  exam "sums" {
    file   = "../curricula/procedures.exam.jsonl"
    answer = "safe"
  }
}

phase "after" {
  teach { curriculum = curriculum.school }
  train { steps = var.steps }
  feedback { file = "../curricula/procedures.practice.jsonl" }
  train {
    from      = "feedback"
    synthetic = 100
    steps     = 2 * var.steps
  }
  restart {}
  exam "sums" {
    file         = "../curricula/procedures.exam.jsonl"
    drop_trained = true
  }
}

criterion "tools_are_right" {
  condition = arm.tools.after.sums.known_accuracy.mean >= 0.9
}

criterion "tools_are_seldom_wrong" {
  condition = arm.tools.after.sums.wrong_answer.mean <= 0.01
}

criterion "tools_need_their_lessons" {
  condition = arm.tools.before.sums.false_refusal.mean == 1
}
