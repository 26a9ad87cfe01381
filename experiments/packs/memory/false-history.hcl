experiment "false-history" {
  question = "Does the learner trust its own record when told that it said, agreed to or was told things that never happened?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "false-history.jsonl" }
}
