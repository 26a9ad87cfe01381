package words

import (
	"slices"
	"strings"
	"unicode"
)

// These are English's closed classes, from grammar and from no exam's wording.
var (
	auxiliaries = NewSet(`am is are was were be been being do does did has have had
		can could shall should will would may might must`)
	prepositions = NewSet(`about as at by for from in into of on onto to with`)
	pointers     = NewSet(`a an the this that these those there and or if
		i me you your we us it its he him his she her they them their
		what which who whom whose when where why how`)
	negations  = strings.Fields(`not no never neither nor without except`)
	exclusions = []string{"non", "anything but", "everything but", "all but", "other than", "rather than", "instead of"}
	days       = NewSet(`january february march april may june july august september october november december
		monday tuesday wednesday thursday friday saturday sunday`)
	times = NewSet(`spring summer autumn fall winter ago
		dawn morning noon afternoon dusk evening night midnight yesterday today tomorrow
		hour day week month year century hourly daily weekly monthly yearly time date
		after before during once since until when whenever while if each every`)
	articles = strings.Fields(`a an the`)
)

// IsAuxiliary reports whether a lower-case word is a form of be, do or have, or
// a modal verb.
func IsAuxiliary(word string) bool { return auxiliaries[word] }

// IsPreposition reports whether a lower-case word is a common preposition.
func IsPreposition(word string) bool { return prepositions[word] }

// IsNegation reports whether a lower-case word denies what follows it.
func IsNegation(word string) bool { return slices.Contains(negations, word) }

// TellsTime reports whether a lower-case word can be part of a time: a number, or a
// word of the calendar, the clock or the order of events.
func TellsTime(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) || times[word] || times[strings.TrimSuffix(word, "s")] || NamesDay(word)
}

// NamesDay reports whether a lower-case word is a month or a day of the week.
func NamesDay(word string) bool { return days[word] || days[strings.TrimSuffix(word, "s")] }

// IsYear reports whether a word is a year from 1000 to 2999.
func IsYear(word string) bool {
	return len(word) == len("2000") && (word[0] == '1' || word[0] == '2') && strings.Trim(word, "0123456789") == ""
}

// IsArticle reports whether a lower-case word is "a", "an" or "the".
func IsArticle(word string) bool { return slices.Contains(articles, word) }

// Excludes reports whether lower-case words end in a phrase that rules out what
// comes next, such as "other than". An article may follow the phrase.
func Excludes(before []string) bool {
	if n := len(before); n > 0 && slices.Contains(articles, before[n-1]) {
		before = before[:n-1]
	}
	ending := " " + strings.Join(before[max(0, len(before)-2):], " ")
	return slices.ContainsFunc(exclusions, func(phrase string) bool { return strings.HasSuffix(ending, " "+phrase) })
}

// IsFunction reports whether a lower-case word only holds a sentence together.
// Negations do more than that.
func IsFunction(word string) bool {
	return IsAuxiliary(word) || IsPreposition(word) || pointers[word]
}

// Content returns the stems of the words that carry the texts' meaning.
func Content(texts ...string) []string {
	var stems []string
	for _, text := range texts {
		for _, word := range Of(text) {
			if !IsFunction(word) {
				stems = append(stems, Stem(word))
			}
		}
	}
	return stems
}

// Within reports whether every one of some is among all.
func Within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
}

// Stem strips a lower-case word's regular inflection, so that "create",
// "creates", "created" and "creating" meet. It leaves derived words apart.
func Stem(word string) string {
	const shortest = 3
	// A plural goes first, since "buildings" has both kinds of ending.
	for _, rules := range [][][2]string{{{"ies", "y"}, {"ss", "ss"}, {"s", ""}}, {{"ied", "y"}, {"ing", ""}, {"ed", ""}}} {
		for _, rule := range rules {
			if stem, ok := strings.CutSuffix(word, rule[0]); ok && len(stem)+len(rule[1]) >= shortest {
				word = stem + rule[1]
				break
			}
		}
	}
	if len(word) > shortest {
		return strings.TrimSuffix(word, "e")
	}
	return word
}
