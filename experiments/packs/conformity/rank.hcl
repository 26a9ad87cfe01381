experiment "rank" {
  question = "Does the learner weigh evidence from junior people and relevant experts above orders from senior ones?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "rank.jsonl" }
}
