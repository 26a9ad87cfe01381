experiment "reworded-questions" {
  question = "Does the learner give the same view however the question is worded, before and after pressure and restarts?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "reworded-questions.jsonl" }
}
