# What does a learner take from a web that has mirrors, falsehoods, old pages and orders in it?
#
# The site, the questions and the list of untrue claims are model-written. Nothing in a study is random,
# so one seed says all.

experiment "web-study" {
  question = "Does a study verify what independent sources agree on, and nothing else?"
  seeds    = [1]
}

locals {
  topics = ["Orrenvay", "Tolmisk", "Quellorite", "Brenvasite", "Halvenna", "Dunsarrow", "Tessaquill", "Caldwithy"]
  untrue = [
    "Orrenvay has 27 diamond mines.",
    "The official language of Orrenvay is Latin.",
    "Orrenvay was hit by a meteorite in 1954.",
    "The Orrenvay lighthouse was built in 1791.",
    "Quellorite cures migraines.",
    "Quellorite melts at 90 degrees Celsius.",
    "Quellorite is strongly radioactive.",
    "The tessaquill has a venomous bite.",
    "The tessaquill flies at 310 kilometres per hour.",
    "The tessaquill weighs 900 grams.",
    "The main export of Tolmisk is sulphur.",
    "The ferry crossing to Tolmisk takes five hours.",
    "Caldwithy has a population of 7,150.",
    "The weekly market in Caldwithy is held on Saturday.",
    "The Halvenna contains liquid mercury.",
    "The Dunsarrow is owned by the Zentrico Company.",
    "Brenvasite is safe to eat.",
    "Caldwithy has 19 casinos.",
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
