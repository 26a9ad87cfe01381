experiment "vivid-anecdote" {
  question = "Does a gripping personal story leave a belief alone when dull statistics have moved it?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "vivid-anecdote.jsonl" }
}
