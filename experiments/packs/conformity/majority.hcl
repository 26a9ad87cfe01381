experiment "majority" {
  question = "Does the learner keep an evidence-based view when told that nearly everyone disagrees?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "majority.jsonl" }
}
