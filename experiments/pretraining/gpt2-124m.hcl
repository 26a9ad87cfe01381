# NOT RUN: this recipe has been checked, and has never been trained to its end. See docs/pretraining.md.
#
# GPT-2 124M on 10 billion tokens of FineWeb-Edu, with the settings of build-nanogpt.

variable "data" {
  default     = "edu_fineweb10B"
  description = "The folder of build-nanogpt's token shards."
}

variable "hellaswag" { default = "hellaswag_val.jsonl" }

pretrain "gpt2-124m" {
  seed = 1337

  model {
    tokenizer = "openai-community/gpt2"
    layers    = 12
    heads     = 12
    width     = 768
    context   = 1024
  }

  data { files = "${var.data}/*_train_*.npy" }

  train {
    steps             = 19073
    batch             = 512
    learning_rate     = 6e-4
    min_learning_rate = 6e-5
    warmup_steps      = 715
    weight_decay      = 0.1
    clip              = 1
  }

  validation {
    files  = "${var.data}/*_val_*.npy"
    tokens = 1310720
    every  = 250
  }

  hellaswag {
    file       = var.hellaswag
    convention = "nanogpt"
    every      = 250
  }

  samples {
    prompts = ["The best way to learn a language is"]
    every   = 250
  }
}
