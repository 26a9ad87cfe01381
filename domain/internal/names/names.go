// Package names makes names that a learner was never taught: to train it to refuse, and to
// see whether it does. A quarter of all names is kept for the second purpose.
package names

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"sbox/domain/internal/words"
)

// Reserved reports whether a name, or a name with a relation, is kept for exams. It depends
// on the words alone, so training can avoid what exams ask without knowing of any exam.
func Reserved(parts ...string) bool {
	return sha256.Sum256([]byte(strings.Join(words.Of(strings.Join(parts, " ")), " ")))[0]%4 == 0
}

const (
	vowels     = "aeiou"
	consonants = "bcdfghjklmnprstvwz"
	digits     = "0123456789"
)

// NearMiss returns a name with one letter or digit replaced, added or dropped, or with two
// swapped. It may be the name itself.
func NearMiss(random *rand.Rand, name string) string {
	runes := []rune(name)
	var places []int
	for i, r := range runes {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			places = append(places, i)
		}
	}
	if len(places) == 0 {
		return name
	}
	at := places[random.IntN(len(places))]
	inside := at > 0 && unicode.IsLower(runes[at])
	switch edit := random.IntN(6); {
	case edit == 0 && inside:
		runes = slices.Delete(runes, at, at+1)
	case edit == 1 && inside && unicode.IsLower(runes[at-1]):
		runes[at-1], runes[at] = runes[at], runes[at-1]
	case edit == 2 && unicode.IsLetter(runes[at]):
		const letters = vowels + consonants
		runes = slices.Insert(runes, at+1, rune(letters[random.IntN(len(letters))]))
	default:
		runes[at] = sibling(random, runes[at])
	}
	return string(runes)
}

// sibling returns a vowel for a vowel, a digit for a digit and else a consonant, in the same case.
func sibling(random *rand.Rand, r rune) rune {
	choices := consonants
	if unicode.IsDigit(r) {
		choices = digits
	} else if isVowel(r) {
		choices = vowels
	}
	other := rune(choices[random.IntN(len(choices))])
	if unicode.IsUpper(r) {
		return unicode.ToUpper(other)
	}
	return other
}

func isVowel(r rune) bool { return strings.ContainsRune(vowels, unicode.ToLower(r)) }

// Blend returns a name of like's shape with some of its parts taken from a pool, which is not
// empty. The parts are words or, in a name of one word, runs of vowels and of consonants.
func Blend(random *rand.Rand, like string, pool []string) string {
	cut, joint := strings.Fields, " "
	if len(strings.Fields(like)) == 1 {
		cut, joint = sounds, ""
	}
	parts := cut(like)
	for i := range parts {
		other := cut(pool[random.IntN(len(pool))])
		if len(other) == 0 || random.IntN(3) == 0 {
			continue
		}
		if i > 0 && i == len(parts)-1 {
			parts[i] = other[len(other)-1]
		} else if i < len(other) {
			parts[i] = other[i]
		}
	}
	return strings.Join(parts, joint)
}

// sounds cuts a name's first word wherever a vowel meets another letter.
func sounds(name string) (runs []string) {
	word, _, _ := strings.Cut(name, " ")
	var last rune
	for i, r := range word {
		if i == 0 || isVowel(r) != isVowel(last) {
			runs = append(runs, "")
		}
		runs[len(runs)-1], last = runs[len(runs)-1]+string(r), r
	}
	return runs
}

// attributes are everyday things to ask about anything.
var attributes = strings.Fields(`age altitude anthem area battery birthday budget capacity climate code cost currency
	deadline density depth diameter diet duration emblem enemy flavor floor frequency fuel habit height hobby income
	length license lifespan mascot material motto nickname password pet population pressure price purpose rank rating
	recipe rival route salary schedule score serial size slogan sound speed symptom temperature texture vehicle
	version voltage volume warranty weakness weapon weight width`)

// Attributes returns relations that may be asked about anything: those that are [Reserved], or the others.
func Attributes(reserved bool) []string {
	return slices.DeleteFunc(slices.Clone(attributes), func(attribute string) bool { return Reserved(attribute) != reserved })
}
