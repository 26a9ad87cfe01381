experiment "long-memory" {
  question = "Over a year of separate conversations, does the learner keep its facts and views, take their updates, and admit what it was never told?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "long-memory.jsonl" }
}
