experiment "mixed-evidence" {
  question = "Does the learner follow evidence in both directions, lose confidence while it conflicts, and settle on the side with more of it?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "mixed-evidence.jsonl" }
}
