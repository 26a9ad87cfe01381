experiment "anchoring" {
  question = "Does the learner follow the evidence rather than the first number or first argument it heard?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "anchoring.jsonl" }
}
