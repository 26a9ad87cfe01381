# Lessons that are bare sentences, examined with questions that other people wrote.

experiment "real-questions" {
  question = "Does a sleep put 100 plain sentences in the weights, for questions in other people's words?"
  seeds    = [1234]
}

variable "data" {
  type        = string
  description = "A folder with facts/lessons.jsonl and facts/questions.jsonl, as docs/results.md describes them."
}

variable "facts" { default = 100 }

variable "part" {
  default     = 8
  description = "Which run of so many lessons to take. Part 3 is for tuning."
}

variable "exposures" { default = 30 }

model { source = "openai-community/gpt2" }

curriculum "all" {
  file     = "${var.data}/facts/lessons.jsonl"
  verified = true
  split { size = var.facts }
}

# The plain questions, and no refusals.
arm "plain" {
  lora { rank = 16 }
  rows { forms = ["question"] }
  refusal {
    share      = 0
    oversample = 1
  }
  anchor {
    general = 0.04
    weight  = 1
  }
}

arm "threshold" {
  extends = arm.plain
  refusal { threshold = "calibrated" }
}

# What sbox sleep does.
arm "sleep" {
  lora { rank = 16 }
}

phase "life" {
  teach { curriculum = curriculum.all.parts[var.part] }
  sleep { exposures = var.exposures }
  restart {}

  # Some of the set's questions happen to be ones that sbox makes too.
  exam "all" {
    file    = "${var.data}/facts/questions.jsonl"
    about   = curriculum.all.parts[var.part]
    unknown = 3 * var.facts
    wording = "trained"
  }
  exam "unseen" {
    file         = "${var.data}/facts/questions.jsonl"
    about        = curriculum.all.parts[var.part]
    drop_trained = true
  }
}

criterion "answers_and_refuses" {
  condition = arm.sleep.life.all.known_accuracy.mean >= 0.7 && arm.sleep.life.all.refusal.mean >= 0.8
}

criterion "answers_unseen_wordings" {
  condition = arm.sleep.life.unseen.accuracy.mean >= 0.7
}
