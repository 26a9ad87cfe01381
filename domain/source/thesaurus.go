package source

import (
	_ "embed" // for the thesaurus
	"slices"
	"strings"
	"sync"

	"sbox/domain/internal/words"
)

// thesaurus is model-written. It has words that carry little, words of doubt, lines of words that name one measure or one relation, and lines of opposites.
//
//go:embed thesaurus.txt
var thesaurus string

// A sense is a word's section of the thesaurus, and the first word of its line.
type sense struct{ section, term string }

// entries gives the sense of a word, or of a stem with a hyphen after it; and the lines of opposites that each stem is on.
var entries = sync.OnceValues(func() (senses map[string]sense, opposites map[string][]int) {
	senses, opposites = map[string]sense{}, map[string][]int{}
	section := ""
	for n, line := range strings.Split(thesaurus, "\n") {
		fields := strings.Fields(line)
		if strings.HasPrefix(line, "[") {
			section, fields = strings.Trim(fields[0], "[]"), fields[1:]
		}
		for _, word := range fields {
			s, stem := sense{section, fields[0]}, words.Stem(word)
			switch section {
			case "opposite":
				opposites[stem] = append(opposites[stem], n)
				continue
			case "light", "doubt":
				s.term = stem
			}
			if senses[word] = s; senses[stem+"-"].term == "" {
				senses[stem+"-"] = s
			}
		}
	}
	return senses, opposites
})

func senseOf(word string) sense {
	senses, _ := entries()
	if s, ok := senses[word]; ok {
		return s
	}
	return senses[words.Stem(word)+"-"]
}

// opposed reports whether two different words exclude each other.
func opposed(a, b string) bool {
	_, opposites := entries()
	return words.IsColor([]string{a}) && words.IsColor([]string{b}) ||
		slices.ContainsFunc(opposites[words.Stem(a)], func(line int) bool { return slices.Contains(opposites[words.Stem(b)], line) })
}
