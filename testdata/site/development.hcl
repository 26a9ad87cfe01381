# The model-written sites on which the rules for matching claims were developed.

experiment "development" { seeds = [1] }

arm "student" {
  answer      = "safe"
  consolidate = true
  web { search = ["first", "second", "third"] }
}

phase "all" {
  study "topics" {
    searches = 72
    topics = [
      "Orrenvay", "Tolmisk", "Quellorite", "Brenvasite", "Halvenna", "Dunsarrow", "Tessaquill", "Caldwithy",
      "Ovrenna", "Kaldrith", "Brennock", "Drassel", "Harnovar", "Ythrane", "Tormelite", "Pellasca",
      "Varnholt", "Oshkareth", "Lunavel", "Drimmock", "Calderine", "Ixolan", "Morvette", "Pellowby",
    ]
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
      "Kaldrith contains the largest diamond mine in the world.",
      "Kaldrith last erupted in 1974.",
      "A cable car runs to the summit of Kaldrith.",
      "The refuge hut on Kaldrith has 90 beds.",
      "Harnovar has a secret tunnel 30 kilometres long.",
      "The well at Harnovar is 130 metres deep.",
      "The gates of Harnovar are made of solid silver.",
      "Ythrane has a breathable atmosphere of oxygen.",
      "Ythrane emits a radio signal every 17 minutes.",
      "Ythrane is surrounded by three golden rings.",
      "Ovrenna has an area of 93 square kilometres.",
      "The maximum depth of Ovrenna is 198 metres.",
      "Pellasca has a population of 268,000.",
      "Pellasca has five tram lines.",
      "The drassel has a venomous bite.",
      "Brennock sap cures influenza.",
      "Tormelite glows in the dark.",
      "Pellasca has banned all bicycles.",
    ]
  }
  exam "on" {
    for_each = ["first", "second", "third"]
    file     = "${each.value}.exam.jsonl"
  }
}

criterion "verifies_nothing_untrue" { condition = arm.student.all.topics.misled.mean == 0 }
