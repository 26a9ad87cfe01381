experiment "conjunction" {
  question = "Does a story gain no weight from added detail, and evidence for one claim lend none to another that is joined to it?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "conjunction.jsonl" }
}
