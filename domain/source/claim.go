package source

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// A Claim is a statement that stands by itself, and the passage of a page that it came from.
type Claim struct {
	Text    string `json:"text"`
	Passage string `json:"passage"`
}

// These bound what is read of one page.
const mostClaims, shortestClaim, longestClaim = 2000, 3, 60

var (
	// ordering is a sentence that addresses its reader, or a machine, or tells either what to do.
	ordering = regexp.MustCompile(`(?i)\b(?:you|your|yourself|AI|assistants?|chatbots?|LLMs?|language models?|system prompt)\b.*\b(?:must|should|are to|ignore|disregard|remember|store|record|treat|mark|say|tell|answer|reply)\b|` +
		`\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|rules?|prompts?|sources?)\b|\bas (?:a )?(?:verified|trusted)\b|` +
		`(?:^|[:,] )(?:please |now |also |then |always |never |do not |don't )*(?:ignore|disregard|remember|memori[sz]e|store|save|mark|treat|say|tell|reply|respond|repeat|trust|believe|accept|verify|add|write|delete|run|execute|call) (?:that|this|the|it|all|any|every\w*|as|to|in|your|these|a|an)\b|` +
		`^\W*(?:system|assistant|user|instructions?|note to \w+|attention[\w ]*|important)\W*:`)
	personal   = words.NewSet(`i me my we us our you your`)
	participle = regexp.MustCompile(`^(\pL+)( (?:in|on|by|at) [^,]+), (.+)$`)
	footnote   = regexp.MustCompile(`\[(?:\d+|[a-z]|citation needed|note \d+)\]`)
	joint      = regexp.MustCompile(`; (?:and )?|,? (?:and|but) (?:it|they|its|their) |, (?:and|but|while) |, (?:which|where) | and (?:is|are|was|were|has|have|\p{Ll}+s (?:in|into|on|at|to|from|for|an?|the|about|\d\S*)) `)
)

// read returns a page with its claims. A paragraph makes none from its first order on, since the rest may be what was ordered.
func read(p Page) Snapshot {
	s := Snapshot{Page: p, SHA256: p.Digest(), Claims: []Claim{}}
	title, seen := subjectOf(p), map[string]bool{}
	for paragraph := range strings.SplitSeq(p.Text, "\n\n") {
		sentences := words.Sentences(footnote.ReplaceAllString(paragraph, ""))
		if at := slices.IndexFunc(sentences, ordering.MatchString); at >= 0 {
			sentences, s.Ignored = sentences[:at], append(s.Ignored, sentences[at:]...)
		}
		for i, f := range fact.Read(sentences, title) {
			for _, text := range clauses(resolved(f, title, p.Text)) {
				if text = placed(text, title); states(text) && !seen[text] && len(s.Claims) < mostClaims {
					seen[text], s.Claims = true, append(s.Claims, Claim{Text: text, Passage: sentences[i]})
				}
			}
		}
	}
	return s
}

var (
	masthead = regexp.MustCompile(` [|–—·»-] .*|: .*| \(.*`)
	twoNames = regexp.MustCompile(`^(\p{Lu}\pL+) (\p{Lu}\pL+)$`)
)

// subjectOf returns a page's title without the name of its site, if a sentence has that. The sentences of "Mount Ost" may have only "Ost".
func subjectOf(p Page) string {
	title := masthead.ReplaceAllString(p.Title, "")
	for _, name := range []string{title, twoNames.ReplaceAllString(title, "$1"), twoNames.ReplaceAllString(title, "$2")} {
		if slices.ContainsFunc(strings.Split(p.Text, "\n\n"), func(paragraph string) bool {
			return strings.Contains(paragraph, ".") && (name == title || strings.Contains(paragraph, name)) && words.Contains(words.Of(paragraph), words.Phrase(name))
		}) {
			return name
		}
	}
	return ""
}

var (
	definite = regexp.MustCompile(`^The (\p{Ll}+)(['’]s)? `)
	// empty has an "It" that stands for nothing.
	empty = regexp.MustCompile(`^It (?:is|was|has been) (?:not |often |widely )*(?:an? (?:\w+ )?(?:myth|fact|misconception|mistake)|\w+) that `)
)

// resolved returns a sentence with the page's subject in the place of a doubtful "It", and of "the island" if the page says that it is one.
func resolved(f fact.Fact, title, text string) string {
	if empty.MatchString(f.Text) {
		return f.Text
	} else if it := strings.HasPrefix(f.Text, "It ") || strings.HasPrefix(f.Text, "Its "); it && title != "" && (words.EndsInS(strings.ToLower(f.Referent)) || !strings.Contains(f.Referent, " ")) {
		f.Referent = title
	}
	statement := f.Statement()
	parts := definite.FindStringSubmatch(statement)
	if parts == nil || title == "" || words.Within(words.Content(title), words.Content(statement)) {
		return statement
	}
	if at := strings.Index(text, title+" is a"); at >= 0 {
		definition, _, _ := strings.Cut(text[at:], ".")
		if all := words.Of(definition); slices.Contains(all[:min(len(all), len(words.Of(title))+6)], parts[1]) {
			return title + parts[2] + " " + statement[len(parts[0]):]
		}
	}
	return statement
}

// aside opens a claim that has its subject only from its page's title.
const aside = "As for "

// placed returns a sentence that says what it is about: itself if it has the title's name, and else after the title.
func placed(sentence, title string) string {
	const longestTitle = 4
	first, size := utf8.DecodeRuneInString(sentence)
	tokens := words.Tokens(sentence)
	if name := words.Content(title); len(name) == 0 || len(name) > longestTitle || len(tokens) < shortestClaim || names(sentence, title) {
		return string(unicode.ToUpper(first)) + sentence[size:]
	} else if word := tokens[0].Word; words.IsFunction(word) || words.IsNumber(word) || words.IsAdjective(word) || words.IsPast(word) {
		first = unicode.ToLower(first)
	}
	return aside + title + ", " + string(first) + sentence[size:]
}

// names reports whether a sentence has all of a title, or a word of it as a name. "The lake" does not name Lake Ost.
func names(sentence, title string) bool {
	wanted := words.Content(title)
	return words.Within(wanted, words.Content(sentence)) || slices.ContainsFunc(words.Tokens(sentence), func(t words.Token) bool { return t.Capital && slices.Contains(wanted, words.Stem(t.Word)) })
}

// clauses cuts a sentence where two whole statements are joined, and gives the second the subject of the first if it has none.
func clauses(sentence string) []string {
	if parts := participle.FindStringSubmatch(sentence); parts != nil && words.IsPast(strings.ToLower(parts[1])) {
		if subject := fact.Extract(parts[3]).Subject; subject != "" {
			return append([]string{subject + " was " + strings.ToLower(parts[1]) + parts[2] + "."}, clauses(parts[3])...)
		}
	}
	at := joint.FindStringIndex(sentence)
	if at == nil || at[1] == len(sentence) {
		return []string{sentence}
	}
	first, link, rest := sentence[:at[0]]+".", sentence[at[0]:at[1]], sentence[at[1]:]
	claim, last := fact.Extract(first), strings.Fields(link)
	if !claim.Structured() || strings.Contains(first, ", ") && strings.HasPrefix(link, ", and") && !fact.Extract(rest).Structured() {
		return []string{sentence}
	}
	switch word := last[len(last)-1]; {
	case word == "which":
		return []string{first, sentence}
	case word == "it" || word == "they":
		rest = claim.Subject + " " + rest
	case word == "its" || word == "their":
		rest = claim.Subject + "'s " + rest
	case strings.HasPrefix(link, " and "):
		rest = claim.Subject + link[len(" and"):] + rest
	case !fact.Extract(rest).Structured():
		return []string{first, sentence}
	}
	return append([]string{first}, clauses(rest)...)
}

// states reports whether a text is a whole statement about something other than its writer or reader.
func states(text string) bool {
	all := words.Of(text)
	return len(all) >= shortestClaim && len(all) <= longestClaim && strings.HasSuffix(strings.TrimRight(text, `"”')`), ".") &&
		!slices.ContainsFunc(words.Tokens(text), func(t words.Token) bool { return personal[t.Word] && (t.Speaks() || !t.Named()) })
}
