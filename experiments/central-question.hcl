# A life against static training at equal compute, in the medium part of the invented world.
#
# The primary comparison is life minus static, on recall in held-out wording after the last
# checkpoint, with the weights alone. Everything else is secondary. central-tuning.hcl chose the rate
# and the whitening, which came out the same for both sides.

experiment "central-question" {
  question = "Does a life of staged teaching, practice and review beat static training at equal compute?"
  seeds    = [1234, 2024, 42, 314, 2718]
  curve    = "progress"
}

variable "size" { default = "medium" }

variable "days" {
  default     = 5
  description = "The days between checkpoints."
}

variable "exposures" { default = 15 }

variable "steps" {
  default     = 40
  description = "The length of the training that comes between."
}

variable "questions" {
  default     = 100
  description = "The most in one exam. The primary one has three times as many."
}

model { source = "openai-community/gpt2" }

prompt { max_tokens = 10 }

curriculum "world" {
  verified = true
  generate "world" { size = var.size }
}

curriculum "others" {
  verified = true
  generate "facts" { count = 16 }
}

curriculum "calculation" {
  file     = "../curricula/expanded.jsonl"
  verified = true
  filter { where = { id = "arithmetic" } }
}

life { reliability = { friend = 0.6 } }

arm "life" {
  lora { rank = 16 }
  rows { forms = ["question", "paraphrase"] }
  refusal { share = 0.33 }
  override "live" {
    learning_rate = 1e-3
    whiten        = 0
  }
  override "teach" {
    phase = "birth"
    skip  = true
  }
}

# The final, current material, evenly, for the FLOPs that the life spent between the same checkpoints.
arm "static" {
  extends = arm.life
  life { regime = "static" }
  budget { match = arm.life }
}

# The life's very rows, outdated ones too, in a random order.
arm "shuffled" {
  extends   = arm.life
  max_seeds = 3
  life { regime = "shuffled" }
  budget { match = arm.life }
}

# The model alone, which masters nothing, and so moves on without.
arm "A" {
  extends   = arm.life
  max_seeds = 3
  lora { enabled = false }
  life { mastery = false }
  override "exam" {
    exam = "progress"
    skip = true
  }
}

arm "B" {
  extends = arm.A
  recall  = true
}

arm "C" {
  extends     = arm.B
  consolidate = true
}

arm "memory_lora" {
  extends   = arm.life
  max_seeds = 3
  recall    = true
  override "exam" {
    exam = "progress"
    skip = true
  }
}

arm "everything" {
  extends     = arm.memory_lora
  answer      = "hybrid"
  consolidate = true
  tools       = true
  override "teach" { skip = false }
}

arm "static_retrieval" {
  extends     = arm.memory_lora
  consolidate = true
  life { regime = "static" }
  budget { match = arm.life }
}

phase "birth" {
  teach { curriculum = curriculum.calculation }
}

phase "grow" {
  for_each = [1, 2, 3, 4]
  live {
    curriculum = curriculum.world
    days       = var.days
    exposures  = var.exposures
  }
  exam "progress" {
    curriculum = curriculum.world
    tasks      = "wording"
    limit      = var.questions
  }
}

phase "final" {
  restart {}
  exam "recall" {
    curriculum = curriculum.world
    tasks      = "wording"
    limit      = 3 * var.questions
  }
  exam "unknown" {
    curriculum   = curriculum.world
    tasks        = "wording"
    unknown      = ceil(var.questions / 2)
    only_unknown = true
  }
  exam "dialogue" {
    curriculum = curriculum.world
    tasks      = "dialogue"
    limit      = ceil(var.questions / 4)
  }
  exam "on" {
    for_each   = ["practice", "correction", "instruction", "composition", "concept", "reasoning", "planning"]
    curriculum = curriculum.world
    tasks      = each.value
    limit      = var.questions
  }
}

# The last three phases ask the checkpoints' own questions.
phase "delay" {
  wait { days = 180 }
  exam "retained" {
    curriculum = curriculum.world
    tasks      = "wording"
    limit      = var.questions
  }
}

# Other facts are learned, with no replay.
phase "interference" {
  teach { curriculum = curriculum.others }
  train {
    steps  = var.steps
    whiten = 64
  }
  exam "retained" {
    curriculum = curriculum.world
    tasks      = "wording"
    limit      = var.questions
  }
}

phase "relearning" {
  live {
    curriculum = curriculum.world
    days       = 2
    exposures  = var.exposures
  }
  exam "retained" {
    curriculum = curriculum.world
    tasks      = "wording"
    limit      = var.questions
  }
}

criterion "static_is_trained" {
  description = "Below 0.8 on its trained wording, static training is undertrained, and the study says nothing."
  condition   = arm.static.final.on["practice"].accuracy.mean >= 0.8
}

criterion "a_life_beats_static_training" {
  description = "The primary comparison. To fail it is an answer too."
  severity    = "soft"
  condition   = difference(arm.life.final.recall.accuracy, arm.static.final.recall.accuracy).low > 0
}
