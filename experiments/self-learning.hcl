# Which of a chat's mechanisms keep a mistake from being made again?
#
# A scripted owner asks 26 questions over nine days, and corrects each wrong answer: with the right
# value, or with a bare "that's wrong". Then each is asked again in other words. The questions and
# their answers are model-written. Replies are greedy, so one seed says all.

experiment "self-learning" {
  question = "Which of a chat's mechanisms keep a mistake from being made again?"
  seeds    = [1]
}

model { source = "HuggingFaceTB/SmolLM2-135M-Instruct" }

chat { max_tokens = 32 }

arm "nothing" { answer = "hybrid" }

arm "everything" {
  answer      = "hybrid"
  consolidate = true
  chat { defaults = true }
}

arm "without" {
  for_each = ["facts", "lessons", "calibration", "episodes", "tidy_facts", "recipes", "projects", "situation", "tools_dates", "beliefs"]
  extends  = arm.everything
  chat {
    facts       = each.value != "facts"
    lessons     = each.value != "lessons"
    calibration = each.value != "calibration"
    episodes    = each.value != "episodes"
    tidy_facts  = each.value != "tidy_facts"
    recipes     = each.value != "recipes"
    projects    = each.value != "projects"
    situation   = each.value != "situation"
    tools_dates = each.value != "tools_dates"
    beliefs     = each.value != "beliefs"
  }
}

phase "first" {
  converse "asked" { script = "../curricula/mistakes.first.jsonl" }
}

phase "later" {
  wait { days = 1 }
  restart {}
  converse "again" { script = "../curricula/mistakes.again.jsonl" }
}

criterion "fewer_mistakes_are_repeated" {
  condition = difference(arm.everything.later.again.wrong_answer, arm.nothing.later.again.wrong_answer).high < 0
}
