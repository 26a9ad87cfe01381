# A GPT-2 of under a million parameters that reads bytes. It needs no download, and learns to spell
# in a few minutes on two cores.

variable "data" {
  type        = any
  default     = ["../../docs/*.md", "../../app/*.go", "../../domain/*/*.go"]
  description = "A file, a pattern, or a list of them."
}

variable "steps" { default = 1000 }

pretrain "small" {
  model {
    tokenizer = "bytes"
    layers    = 4
    heads     = 4
    width     = 128
    context   = 128
  }

  data { files = var.data }

  train {
    steps         = var.steps
    batch         = 32
    learning_rate = 3e-3
  }

  # With no files of its own, it has the start of the data, which is not trained on.
  validation {
    tokens = 16384
    every  = 100
  }

  samples {
    prompts    = ["The "]
    max_tokens = 80
    every      = 500
  }
}
