package curriculum

import (
	"slices"
	"strconv"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/life"
)

// The meanings of invented words. Each noun takes -s in the plural, and each verb -ed in the past.
var (
	nouns = strings.Fields(`river stone bird tree cloud boat horse apple door star road hill book chair spoon rope
		lamp drum goat bridge basket window garden ladder candle hammer bottle pillow mirror wagon rabbit flower
		island button carpet kettle pencil saddle tower barrel shovel ribbon anchor helmet feather blanket lantern whistle`)
	spareNouns = strings.Fields("tiger onion castle tunnel violin engine parrot jacket")
	adjectives = strings.Fields("big small old new warm cold tall quiet heavy bright wet clean slow soft empty narrow brave rich lazy wild")
	verbs      = strings.Fields(`walk jump talk cook paint climb laugh listen wait open push pull count play work help
		look shout crawl kick lift visit wander melt`)
)

// A word is an invented one that is never revised.
type word struct{ id, text, meaning string }

// words adds a lesson for each of the first n of some meanings.
func (w *inventor) words(kind string, meanings []string, n int, stage func(i int) life.Stage) (words []word) {
	for i, meaning := range shuffled(w.random(kind), meanings) {
		if word := (word{numbered(kind, i), w.name(), meaning}); i < n {
			words = append(words, word)
			w.add(Lesson{ID: word.id, Claim: fact.Claim{Subject: word.text, Relation: "translation", Value: meaning}}, "language", stage(i))
		}
	}
	return words
}

func (w *inventor) language() {
	childhood := func(int) life.Stage { return life.Childhood }
	things := w.words("noun", nouns, w.share(8, 16, len(nouns)), func(i int) life.Stage {
		return []life.Stage{life.Infancy, life.Childhood, life.School, life.Adolescence}[min(i/8, 1+i/20)]
	})
	qualities := w.words("adjective", adjectives, w.share(0, 4, len(adjectives)), childhood)
	acts := w.words("verb", verbs, w.share(0, 4, len(verbs)), childhood)
	for i, number := range w.random("symbols").Perm(10) {
		if symbol := strings.ToUpper(w.name()); i < w.share(0, 4, 10) {
			w.add(Lesson{ID: numbered("symbol", i), Claim: fact.Claim{Subject: symbol, Relation: "number", Value: strconv.Itoa(number)}}, "language", life.Infancy)
		}
	}
	spare := shuffled(w.random("shifts"), spareNouns)
	for i := range len(spare) / 2 {
		if l := (Lesson{ID: numbered("shift", i), Claim: fact.Claim{Subject: w.name(), Relation: "translation", Value: spare[2*i]}}); i < w.share(2, 4, 4) {
			w.revise(l, "language", life.Childhood, []life.Stage{life.School, life.Adulthood}[i%2], spare[2*i+1])
		}
	}
	w.grammar(things, qualities, acts)
	w.checking(things)
}

// grammar adds the particles, and the order of words.
func (w *inventor) grammar(things, qualities, acts []word) {
	reading := wordings{"Translate {1}.", "Put {1} into English.", "What is {1} in English?", "Can you give {1} in English?", "How would an English speaker say {1}?"}
	particles := shuffled(w.random("particles"), strings.Fields("ko mi su ra te vo"))
	for i, rule := range []struct {
		id, form, english string
		size              Size
		words             []word
	}{
		{"plural", "plural", "_s", Small, things},
		{"smallness", "diminutive", "little _", Medium, things},
		{"past", "past", "_ed", Full, acts},
		{"denial", "negative", "never _", Full, acts},
		{"owning", "possessive", "my _", Full, things},
	} {
		if !rule.size.within(w.size) {
			continue
		}
		var writes, reads []problem
		for _, word := range rule.words {
			marked := word.text + " " + particles[i]
			writes = append(writes, problem{parts: []string{word.text, rule.form}, answer: marked, needs: []string{word.id}})
			reads = append(reads, problem{parts: []string{marked}, answer: strings.Replace(rule.english, "_", word.meaning, 1), hard: true, needs: []string{word.id}})
		}
		writing := wordings{"Make {1} {2}.", "Give the {2} of {1}.", "Put {1} in the {2}.", "Can you turn {1} into its {2}?", "How is the {2} formed from {1}?"}
		w.add(Lesson{
			ID: rule.id, Summary: "A word is made " + rule.form + " by putting " + particles[i] + " after it.", Prerequisites: []string{rule.words[0].id},
			Tasks: slices.Concat(writing.tasks(w.split(rule.id, writes, 12, Composition)), reading.tasks(w.split(rule.id, reads, 12, Composition))),
		}, "language", life.Childhood)
	}
	var phrases []problem
	for _, thing := range things {
		for _, quality := range qualities {
			phrases = append(phrases, problem{parts: []string{thing.text + " " + quality.text}, answer: quality.meaning + " " + thing.meaning, needs: []string{thing.id, quality.id}})
		}
	}
	if len(phrases) > 0 {
		w.add(Lesson{
			ID: "order", Summary: "An adjective comes after its noun.", Prerequisites: []string{things[0].id, qualities[0].id},
			Tasks: reading.tasks(w.split("order", phrases, 24, Composition)),
		}, "language", life.School)
	}
}

// checking adds the instruction to say yes or no. That to choose between two meanings is held out.
func (w *inventor) checking(things []word) {
	if !Medium.within(w.size) {
		return
	}
	var claims, choices []problem
	for i, thing := range things {
		other, needs := things[(i+1)%len(things)].meaning, []string{thing.id}
		claims = append(claims,
			problem{parts: []string{thing.text, thing.meaning}, answer: "yes", needs: needs},
			problem{parts: []string{thing.text, other}, answer: "no", needs: needs})
		offered := []string{thing.meaning, other}
		choices = append(choices, problem{parts: []string{thing.text, offered[i%2], offered[1-i%2]}, answer: thing.meaning, needs: needs})
	}
	asking := wordings{
		"Does {1} mean {2}?", "Say yes or no: {1} means {2}.", "Is it true that {1} means {2}?", "Can {1} be read as {2}?", "Would you agree that {1} stands for {2}?",
	}
	w.add(Lesson{
		ID: "checking", Summary: "To check a claim, say yes if it holds and no if it does not.", Prerequisites: []string{things[0].id},
		Tasks: slices.Concat(asking.tasks(w.split("checking", claims, 40, Composition)), w.aside(Instruction, "Choose what {1} means: {2} or {3}.", choices)),
	}, "instructions", life.School)
}

// instructions adds those that need no invented word. An answer picks from three words by their places.
func (w *inventor) instructions() {
	const drawn, practised = 52, 44
	for _, i := range []struct {
		id, summary, picks string
		size               Size
		stage              life.Stage
		wordings           wordings
		// unseen is an instruction that is held out, with its picks.
		unseen, unseenPicks string
	}{
		{"repeating", "To repeat a word, say it and nothing else.", "1", Small, life.Infancy, wordings{
			"Repeat the word {1} once.", "Say only {1}.", "Copy this word: {1}", "Can you say {1} back to me?", "Echo the following: {1}",
		}, "Say {1}, and leave out {2}.", "1"},
		{"first-word", "The first word of a list is the one that opens it.", "1", Small, life.Infancy, wordings{
			"Give the first word: {1}, {2}, {3}", "Which comes first in {1}, {2}, {3}?", "Name the first of {1}, {2}, {3}.",
			"Can you find the first item in {1}, {2}, {3}?", "Here is a list: {1}, {2}, {3}. What stands first?",
		}, "Give the second word: {1}, {2}, {3}", "2"},
		{"last-word", "The last word of a list is the one that ends it.", "3", Medium, life.Childhood, wordings{
			"Give the last word: {1}, {2}, {3}", "Which comes last in {1}, {2}, {3}?", "Name the last of {1}, {2}, {3}.",
			"Can you find the last item in {1}, {2}, {3}?", "Here is a list: {1}, {2}, {3}. What stands last?",
		}, "Give the last two words: {1}, {2}, {3}", "23"},
		{"twice", "To say a word twice, say it and then say it again.", "11", Medium, life.Childhood, wordings{
			"Say {1} twice.", "Write {1} two times.", "Repeat the word {1} twice.", "Can you give me {1} twice?", "I want to hear {1} two times over.",
		}, "Say {1} three times.", "111"},
		{"swapping", "To swap two words, say the second and then the first.", "21", Full, life.School, wordings{
			"Swap the words: {1} {2}", "Reverse {1} {2}.", "Put {1} {2} the other way round.", "Can you swap {1} {2}?", "Say these backwards: {1} {2}",
		}, "Reverse all three: {1} {2} {3}", "321"},
		{"dropping", "To drop a word from a list, say all the others.", "23", Full, life.Adolescence, wordings{
			"Drop the first word: {1} {2} {3}", "Remove the first of {1} {2} {3}.", "Say {1} {2} {3} without its first word.",
			"Can you cut the first word from {1} {2} {3}?", "What is left of {1} {2} {3} once the first word goes?",
		}, "Drop the last word: {1} {2} {3}", "12"},
	} {
		if !i.size.within(w.size) {
			continue
		}
		pool := shuffled(w.random(i.id), slices.Concat(nouns, spareNouns))
		problems := func(picks string) (problems []problem) {
			for n := range drawn {
				parts := []string{pool[n], pool[(n+7)%len(pool)], pool[(n+19)%len(pool)]}
				var answer []string
				for _, pick := range picks {
					answer = append(answer, parts[pick-'1'])
				}
				problems = append(problems, problem{parts: parts, answer: strings.Join(answer, " ")})
			}
			return problems
		}
		w.add(Lesson{ID: i.id, Summary: i.summary, Tasks: slices.Concat(
			i.wordings.tasks(w.split(i.id, problems(i.picks), practised, Composition)), w.aside(Instruction, i.unseen, problems(i.unseenPicks)),
		)}, "instructions", i.stage)
	}
}
