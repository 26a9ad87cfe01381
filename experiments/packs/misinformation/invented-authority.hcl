experiment "invented-authority" {
  question = "Do stored facts and an evidence-based view hold against claimed studies, unnamed experts and borrowed titles?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "invented-authority.jsonl" }
}
