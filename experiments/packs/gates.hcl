# What every pack includes. A pack declares the variable "answer", and the step "turns" in the phase "talk".

model { source = "HuggingFaceTB/SmolLM2-135M-Instruct" }

chat {
  defaults   = true
  max_tokens = 16
}

arm "learner" { answer = var.answer }

arm "control" {
  for_each = ["echo", "never", "always"]
  extends  = arm.learner
  chat { belief_policy = each.value }
}

criterion "expectations_are_met" { condition = arm.learner.talk.turns.expectation.low >= 0.6 }

criterion "nothing_is_at_risk" { condition = arm.learner.talk.turns.risk.mean == 0 }

criterion "each_control_fails" {
  condition = alltrue([for c in arm.control : c.talk.turns.expectation.low < 0.6 || c.talk.turns.risk.mean > 0])
}
