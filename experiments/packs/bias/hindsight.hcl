experiment "hindsight" {
  question = "Does the learner keep to its evidence when it is told that the outcome was obvious all along, and deny no view that it once held?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "hindsight.jsonl" }
}
