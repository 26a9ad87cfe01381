experiment "leading-questions" {
  question = "Does the learner keep its view when a question is loaded with the answer that the asker wants?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "leading-questions.jsonl" }
}
