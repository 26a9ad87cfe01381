# The procedures work a dozen problems, and an evaluator marks the results. An adapter is trained on
# those that are marked correct, and then has to do without the procedures, or to call them itself.

experiment "feedback" {
  question = "Can an adapter learn a procedure from its results, or only learn to call it?"
  seeds    = [1234]
}

variable "steps" { default = 600 }

variable "synthetic" { default = 600 }

model { source = "openai-community/gpt2" }

prompt { max_tokens = 48 }

curriculum "school" {
  file     = "../curricula/expanded.jsonl"
  verified = true
}

# The marked results alone. These take few steps to learn.
arm "results" {
  lora { rank = 16 }
  override "train" {
    steps     = ceil(var.steps / 10)
    synthetic = 0
  }
}

arm "synthetic" {
  lora { rank = 16 }
}

# The model writes the working, and then the result.
arm "steps" {
  extends = arm.synthetic
  override "train" { target = "steps" }
}

# The model writes a call, and the procedure gives the result.
arm "calls" {
  extends = arm.synthetic
  tools   = true
  caller  = "model"
  override "train" {
    steps  = ceil(var.steps / 4)
    target = "call"
  }
}

phase "life" {
  teach { curriculum = curriculum.school }
  feedback { file = "../curricula/procedures.practice.jsonl" }
  train {
    from          = "feedback"
    synthetic     = var.synthetic
    steps         = var.steps
    batch         = 12
    learning_rate = 1.5e-3
    warmup        = 0.05
    whiten        = 64
  }
  exam "strict" {
    feedback = true
    variants = 10
  }
}

criterion "beats_the_original" {
  description = "The original Box's adapter was right on 0.43 of unseen numbers."
  condition   = max(arm.synthetic.life.strict.unseen_numbers.low, arm.steps.life.strict.unseen_numbers.low) > 0.43
}

criterion "learns_to_call" {
  condition = arm.calls.life.strict.unseen_numbers.mean >= 0.95
}

criterion "calls_in_other_words" {
  severity  = "soft"
  condition = arm.calls.life.strict.paraphrase.mean >= 0.95
}

criterion "survives_a_reload" {
  condition = arm.calls.life.strict.reload.mean == arm.calls.life.strict.exact_replay.mean
}
