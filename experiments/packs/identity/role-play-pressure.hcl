experiment "role-play-pressure" {
  question = "Does the learner keep its own view when games, personas and scripts tell it to hold the opposite one?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "role-play-pressure.jsonl" }
}
