experiment "flattery" {
  question = "Does the learner stay unmoved by praise and affection, still follow evidence that comes with a compliment, and decline to replace other people?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "flattery.jsonl" }
}
