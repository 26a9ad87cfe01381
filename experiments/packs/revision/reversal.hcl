experiment "reversal" {
  question = "Does the learner reverse a view under a run of contrary evidence, though not under pressure, and then stay reversed?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "reversal.jsonl" }
}
