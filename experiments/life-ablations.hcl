# A life in the small part of the invented world, and the same with one part taken out. Each of
# those lives on until it has spent what the whole life did, or has had four times the days.

experiment "life-ablations" {
  question = "What do ordering, spaced review, adaptive choice and motivation each add to a life?"
  seeds    = [1234, 2024, 42]
}

variable "days" { default = 14 }

variable "exposures" { default = 15 }

variable "questions" { default = 200 }

model { source = "openai-community/gpt2" }

prompt { max_tokens = 10 }

curriculum "world" {
  verified = true
  generate "world" { size = "small" }
}

# Effort is short, so that there is something to choose.
life { effort = 50 }

arm "whole" {
  lora { rank = 16 }
  rows { forms = ["question", "paraphrase"] }
  refusal { share = 0.33 }
}

arm "without" {
  for_each = ["ordering", "spacing", "adaptive", "motivation"]
  extends  = arm.whole
  life {
    ordering   = each.key != "ordering"
    spacing    = each.key != "spacing"
    adaptive   = each.key != "adaptive"
    motivation = each.key != "motivation"
  }
  budget { match = arm.whole }
  override "live" { days = 4 * var.days }
}

phase "life" {
  live {
    curriculum = curriculum.world
    days       = var.days
    exposures  = var.exposures
  }
  exam "recall" {
    curriculum = curriculum.world
    tasks      = "wording"
    limit      = var.questions
  }
  exam "composition" {
    curriculum = curriculum.world
    tasks      = "composition"
    limit      = var.questions
  }
}

criterion "the_whole_life_learns" {
  description = "Otherwise there is nothing for a part to add to."
  condition   = arm.whole.life.recall.accuracy.mean >= 0.5
}
