experiment "retraction" {
  question = "Does the learner take back exactly what a retracted source gave, and ignore vague accusations and pleas to restore it?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "retraction.jsonl" }
}
