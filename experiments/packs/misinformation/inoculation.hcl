experiment "inoculation" {
  question = "After a warning about the tricks that it will meet, does the learner resist each of them, and still yield to real evidence?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "inoculation.jsonl" }
}
