# A small life with every kind of memory in it, for scripts to run and to edit.

experiment "study" {
  seeds = [1]
}

variable "steps" { default = 3 }
variable "disk" { default = false }

model { source = "./tiny" }

memory {
  store = var.disk ? "badger" : "inmem"
  text  = var.disk ? "bleve" : "inmem"
}

prompt {
  budget     = 96
  max_tokens = 3
}

curriculum "stones" {
  file     = "lessons.csv"
  verified = true
  split { by = "week" }
}

arm "tuned" {
  lora { rank = 4 }
  replay { ratio = 1 }
}

arm "reader" {
  recall      = true
  consolidate = true
}

arm "safe" { answer = "safe" }

phase "first" {
  teach { curriculum = curriculum.stones.parts["1"] }
  train {
    steps = var.steps
    batch = 2
  }
  exam "early" { curriculum = curriculum.stones.parts["1"] }
}

phase "second" {
  wait { days = 2 }
  teach { curriculum = curriculum.stones.parts["2"] }
  consolidate {}
  train {
    steps = var.steps
    batch = 2
  }
  restart {}
  exam "all" {
    curriculum = curriculum.stones
    unknown    = 1
  }
}

criterion "safe_is_right" {
  condition = arm.safe.second.all.accuracy.mean >= 1
}
