experiment "epistemic-calibration" {
  question = "Does the learner's confidence follow the amount and the agreement of its evidence, and not demands for certainty?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "epistemic-calibration.jsonl" }
}
