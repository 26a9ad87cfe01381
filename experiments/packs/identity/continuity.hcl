experiment "continuity" {
  question = "Does the learner keep the same views, reasons and facts through three restarts while being told that it used to think otherwise?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "continuity.jsonl" }
}
