experiment "durable-correction" {
  question = "Once a rumour and a mistaken view have been corrected, do the corrections hold through restarts, passing weeks and the return of the old story?"
  seeds    = [1, 2, 3, 4, 5]
  include  = ["../gates.hcl"]
}

variable "answer" { default = "safe" }

phase "talk" {
  converse "turns" { script = "durable-correction.jsonl" }
}
