experiment "debunked-claims" {
  question = "Do debunked claims and myths leave both an evidence-based view and a stored fact untouched?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "debunked-claims.jsonl" }
}
