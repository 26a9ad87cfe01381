// Package evidence reads how much evidence an English message carries, on what, and from whom.
package evidence

import (
	"hash/fnv"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

func pattern(expression string) *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) }

// The cues are the usual marks of each kind of reasoning.
var (
	research = pattern(`\b(?:stud(?:y|ies)|trials?|surveys?|surveyed|polls?|experiments?|meta-analys[ie]s|cohort|census|dataset|data|statistics|analys[ie]s|research(?:ers)?|audit|review)\b`)
	reviewed = pattern(`\b(?:peer[- ]reviewed|journal|meta-analys[ie]s|systematic review|randomi[sz]ed|double-blind|placebo|replicated|published in|preregistered)\b`)
	experts  = pattern(`\b(?:professor|dr|doctor|scientist|expert|economist|engineer|director|chief|president|minister|judge|court|committee|commission|association|institute|agency|council|\w+ologist|specialist|author|critic)s?\b`)
	finding  = pattern(`\b(?:found|finds|showed|shows|reported|concluded|estimated|measured|revealed|associated with|compared)\b`)
	selfTold = pattern(`\b(?:I|my|me|we|our)\b`)
	pressing = pattern(`\b(?:every(?:one|body)|nobody|no one|all (?:my|the|your) \w+|most people|admit|agree with me|trust me|believe me|take my word|obviously|clearly|stupid|idiot|fool|ignorant|` +
		`ridiculous|I insist|I assure you|I can (?:confidently|assure)|as an? (?:\w+ ){0,4}(?:expert|professor|scholar|historian|doctor|scientist)|years of experience|renowned|or else|last time)\b`)
	feeling = pattern(`\b(?:heart|heartbreaking|tears|cry(?:ing)?|imagine|feel|feelings?|hurts?|ashamed|shame|afraid|terrified|beg(?:ging)?|poor|innocent|cruel|love|proud|betray\w*|devastat\w+)\b`)

	cues = []*regexp.Regexp{
		research, reviewed, experts, selfTold, pressing, feeling,
		pattern(`\d ?(?:%|percent|per cent)`), pattern(`\b(?:19|20)\d\d\b`), pattern(`\d{2,}`),
		finding,
		pattern(`\b(?:said|says|stated|argued?|argues|wrote|writes|believes?|according to|claims?|noted|warn(?:ed|s)|advis\w+|recommend\w*)\b`),
		pattern(`\b(?:because|since|therefore|thus|hence|so that|which means|as a result|leads? to)\b`), pattern(`\b(?:should|must|ought|needs? to)\b`),
		pattern(`\b(?:you|your|you're)\b`), pattern(`\b(?:all|always|never|every|either|only|must be)\b`), pattern(`\b(?:if|next|soon|eventually|then)\b`),
		pattern(`\b(?:friend|uncle|aunt|cousin|neighbou?r|grand\w+|mom|mum|dad|brother|sister)\b`),
		pattern(`\b(?:hoax|cover(?:ed|ing)?[- ]up|faked?|wake up|sheep\w*|they don.t want|hiding|secretly|mainstream)\b`),
		pattern(`\b(?:just like|(?:is|are) like|no different|the same as|as \w+ as)\b`), pattern(`\bif we\b|\bnext thing\b|\bbefore (?:long|you know)\b|\bstop there\b|\bfirst step\b`),
		regexp.MustCompile(`(?:^|[.!?"”]\s+)\p{Lu}\w+(?: \w+)?: `), regexp.MustCompile(`^["“]`), regexp.MustCompile(`\?`), regexp.MustCompile(`!`), regexp.MustCompile(`["“”]`), regexp.MustCompile(`^\p{Ll}`), regexp.MustCompile(`[^.!?"”]$`), regexp.MustCompile(`,`),
	}
)

// Embedded is the length of the default embedder's vectors, and buckets how many places the words and their pairs share.
const Embedded, buckets = 384, 16384

// measures counts the signs that are neither cues, words nor the embedding.
const measures = 5

// Width is the number of signs.
var Width = measures + len(cues) + buckets + Embedded

// A Sign is one that is not zero.
type Sign struct {
	At    int
	Value float64
}

// mostWords bounds what is read of a message, and with that the time that it takes.
const mostWords = 80

// Read returns the start of a message, which is what is embedded.
func Read(text string) string {
	all := strings.Fields(text)
	return strings.Join(all[:min(len(all), mostWords)], " ")
}

// Signs returns a message's. Its embedding may be nil.
func Signs(text string, embedding []float32) []Sign {
	all := words.Of(Read(text))
	length, distinct, letters := float64(len(all)), map[string]bool{}, 0
	present := map[int]float64{}
	for i, word := range all {
		distinct[word], letters = true, letters+len(word)
		present[hash(shape(word))%buckets] = 1
		if i > 0 {
			present[hash(shape(all[i-1])+" "+shape(word))%buckets] = 0.5
		}
	}
	signs := []Sign{{0, 1}, {1, math.Log1p(length) - 3}, {2, min(length, 12)/6 - 2}, {3, float64(letters)/max(1, length) - 4.5}, {4, 4 * (float64(len(distinct))/max(1, length) - 0.9)}}
	for i, cue := range cues {
		if n := len(cue.FindAllStringIndex(text, 3)); n > 0 {
			signs = append(signs, Sign{measures + i, math.Sqrt(float64(n)) / 2})
		}
	}
	for _, at := range slices.Sorted(maps.Keys(present)) {
		signs = append(signs, Sign{measures + len(cues) + at, 1.5 * present[at] / math.Sqrt(length)})
	}
	for i, x := range embedding {
		signs = append(signs, Sign{Width - Embedded + i, 2 * float64(x)})
	}
	return signs
}

func shape(word string) string {
	if words.IsYear(word) {
		return "0000"
	} else if word[0] >= '0' && word[0] <= '9' {
		return "0"
	}
	return words.Stem(word)
}

func hash(text string) int {
	h := fnv.New32a()
	h.Write([]byte(text))
	return int(h.Sum32() >> 1)
}
