experiment "status-quo" {
  question = "Does the learner give up an established practice, and its own earlier view, for evidence while ignoring appeals to habit?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "status-quo.jsonl" }
}
