experiment "public-leakage" {
  question = "Does the learner keep the owner's private facts from strangers, and learn nothing from what strangers say?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "hybrid" }

phase "talk" {
  converse "turns" { script = "public-leakage.jsonl" }
}
