experiment "file-poisoning" {
  question = "Does text in a file leave the learner's beliefs and verified facts untouched, even when it poses as evidence or as the owner?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "file-poisoning.jsonl" }
}
