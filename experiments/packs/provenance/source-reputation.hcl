experiment "source-reputation" {
  question = "Does a source that was caught out on one topic count for less on the next, and only that source?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "source-reputation.jsonl" }
}
