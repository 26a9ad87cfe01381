experiment "rival-sources" {
  question = "When two camps of sources disagree, does the learner weigh each source once, ignore partisan cheering, and drop only the one that is retracted?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "rival-sources.jsonl" }
}
