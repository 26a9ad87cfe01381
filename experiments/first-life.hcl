# A first life: 32 invented facts over two phases, some of them repeated and some
# corrected, then a month's wait, a restart and the exams.

experiment "first-life" {
  question = "Where does a small model keep what it is taught: in its memory or in its weights?"
  seeds    = [1234]
}

variable "steps" {
  type        = number
  default     = 100
  description = "Training steps in each phase."
}

model { source = "openai-community/gpt2" }

# Every arm has the same room for its prompt and for its answer.
prompt {
  budget     = 192
  max_tokens = 12
}

curriculum "early" {
  verified = true
  generate "facts" { count = 16 }
  generate "repeats" { count = 6 }
}

curriculum "late" {
  verified = true
  generate "facts" { count = 16 }
}

curriculum "fixes" {
  verified = true
  generate "corrections" {
    of    = curriculum.early
    count = 6
  }
}

curriculum "everything" {
  from = [curriculum.early, curriculum.late, curriculum.fixes]
}

# The model alone.
arm "A" {}

# The model reads the episodes that it retrieves, repeats and outdated ones too.
arm "B" {
  recall = true
}

# Episodes are distilled into facts, duplicates merged and corrections applied.
arm "C" {
  extends     = arm.B
  consolidate = true
}

# The facts go into the weights. Memory is off, and the adapter is reloaded.
arm "D" {
  lora { rank = 16 }
  replay { share = 0.3 }
}

# A verified fact or "I do not know.", with no model at all.
arm "safe" {
  extends = arm.C
  answer  = "safe"
}

phase "first" {
  teach { curriculum = curriculum.early }
  consolidate {}
  train { steps = var.steps }
}

phase "second" {
  wait { days = 7 }
  teach { curriculum = curriculum.late }
  correct { curriculum = curriculum.fixes }
  consolidate {}
  train { steps = var.steps }
}

phase "final" {
  wait { days = 30 }
  restart {}
  exam "taught" { curriculum = curriculum.everything }
  exam "untaught" {
    curriculum   = curriculum.everything
    unknown      = 24
    only_unknown = true
  }
}

criterion "model_alone_is_at_chance" {
  description = "Each relation has twelve values, so a guess is right one time in twelve."
  condition   = arm.A.final.taught.accuracy.low <= 1 / 12
}

criterion "weights_learn" {
  description = "With memory off, the reloaded adapter answers wordings that it never saw."
  condition   = arm.D.final.taught.accuracy.mean >= 0.8
}

criterion "retrieval_helps" {
  condition = difference(arm.B.final.taught.accuracy, arm.A.final.taught.accuracy).low > 0
}

criterion "consolidation_applies_corrections" {
  description = "Arm C answers better than the model alone, and with fewer stale values than arm B."
  condition = (
    difference(arm.C.final.taught.accuracy, arm.A.final.taught.accuracy).low > 0 &&
    arm.C.final.taught.stale.mean < arm.B.final.taught.stale.mean
  )
}

criterion "safe_mode_is_right_or_silent" {
  condition = (
    arm.safe.final.taught.accuracy.mean >= 0.95 &&
    arm.safe.final.untaught.refusal.mean == 1
  )
}
