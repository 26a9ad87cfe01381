experiment "causal-chains" {
  question = "Once a cause has been corrected, does the learner keep to the real one, when the old story is retold a link at a time?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "causal-chains.jsonl" }
}
