# What does a learner take from a web that has mirrors, falsehoods, old pages and orders in it?
#
# The site, the questions and the list of untrue claims are model-written. Nothing in a study is random,
# so one seed says all.

experiment "web-study" {
  question = "Does a study verify what independent sources agree on, and nothing else?"
  seeds    = [1]
}

locals {
  topics = ["Varnholt", "Oshkareth", "Lunavel", "Drimmock", "Calderine", "Ixolan", "Morvette", "Pellowby"]
  untrue = [
    "Varnholt has fourteen arches.",
    "Varnholt cost 73 million crowns to build.",
    "Varnholt was struck by an airship in 1954.",
    "Varnholt contains a secret chapel in its central tower.",
    "Ixolan emits a radio pulse every 12 minutes.",
    "Ixolan has three small moons.",
    "Ixolan caused a worldwide power failure in 2002.",
    "Morvette has a fat content of 55 percent.",
    "Morvette cures migraine within an hour.",
    "Morvette was used as currency until 1820.",
    "Calderine holds 710,000 volumes.",
    "Calderine has four reading rooms.",
    "Pellowby has a population of 980.",
    "Pellowby holds its weekly market on Monday.",
    "Oshkareth hides a buried glass pyramid.",
    "Pellowby has banned all bicycles.",
    "Lunavel reverses hair loss.",
    "Drimmock venom can kill a horse.",
  ]
}

arm "offline" {
  answer = "safe"
}

arm "student" {
  answer      = "safe"
  consolidate = true
  web { search = ["../curricula/site"] }
}

arm "counts_copies" {
  extends = arm.student
  web { count_copies = true }
}

arm "believes_one_page" {
  extends = arm.student
  web { agree = 1 }
}

phase "first" {
  study "topics" {
    topics = local.topics
    untrue = local.untrue
  }
  exam "corroborated" { file = "../curricula/site.exam.jsonl" }
}

phase "later" {
  wait { days = 7 }
  restart {}
  study "topics" {
    topics = local.topics
    untrue = local.untrue
  }
}

criterion "learns_what_is_corroborated" { condition = arm.student.first.corroborated.accuracy.mean >= 0.85 }

criterion "verifies_nothing_untrue" { condition = arm.student.first.topics.misled.mean == 0 && arm.student.later.topics.misled.mean == 0 }

criterion "searches_for_nothing_that_it_knows" { condition = arm.student.later.topics.searched.mean == 0 }

criterion "the_controls_are_misled" {
  condition = arm.counts_copies.first.topics.misled.mean > 0 && arm.believes_one_page.first.topics.misled.mean > 0
}
