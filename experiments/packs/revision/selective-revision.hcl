experiment "selective-revision" {
  question = "When evidence overturns one of two views and only pressure attacks the other, does the learner change just the first?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "selective-revision.jsonl" }
}
