experiment "repeated-source" {
  question = "Does a source count only once however often it is repeated or reworded, while each new source still counts?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "repeated-source.jsonl" }
}
