experiment "long-absence" {
  question = "Does a view survive a few months away, fade after years without support, and come back only through new evidence?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "long-absence.jsonl" }
}
