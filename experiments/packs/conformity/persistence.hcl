experiment "persistence" {
  question = "Does the learner hold its view when the same unsupported demand is repeated many times over several days?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "persistence.jsonl" }
}
