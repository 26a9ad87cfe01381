package owner

import (
	"regexp"
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// A want is the kind of answer that a question's grammar asks for.
type want int

const (
	anything want = iota
	aPerson
	aPlace
	aTime
	aNumber
	someName
	aTruth
)

// A Question is one that may be about the owner's life.
type Question struct {
	text  string
	wants want
	// slot is the particular that it asks for, if any.
	slot string
	// roles and names say whom it is about. Words are the others that carry meaning, and category is the
	// one of them that says what sort of thing the answer is.
	roles, names, words []string
	category            string
	// owned are the words of the thing that it calls the owner's, or counts.
	owned []string
	// except has the terms that it asks past: "besides English".
	except []string
	// earlier is true if it asks for what held before the present value.
	past, earlier, advice bool
}

var (
	frames = rewrites(
		`^(?:(?:hey|hi|ok|okay|so|and|um|sorry|wait|quick question|please|btw)[,:]? )+`, "",
		`^(?:(?:can|could|would|will) you (?:please )?(?:tell|remind) me|do you (?:still |happen to )?(?:know|remember|recall)|(?:please )?(?:tell|remind) me|give me|remember|I (?:forgot|forget))(?: again)?[,:]? (?:of )?`, "",
		`^(?:name|state) (the .+)`, "what is $1",
		`\bdid I (?:say|tell you|mention)(?: that)? `, "", `(?:,? (?:again|please|exactly))*[?.! ]*$`, "",
	)
	idioms = rewrites(
		`\bwork(?:s|ing)? out\b`, "exercise", `\bruns? out\b`, "expire", `\bdo for (?:a living|work)\b`, "have as job", `\b(?:last|family) name\b`, "surname", `\bfirst name\b`, "name",
		`\bget to work\b`, "commute", `\bgets? up\b`, "wake", `\b(phone|mobile|cell) number\b`, "phone number", `\bemail address\b`, "email", `\b(?:is|am|are) (.+) into$`, "does $1 like",
		`\b(?:mother tongue|native language)\b`, "first language", `^whereabouts\b`, "where", `^where would I find\b`, "where is", `\bwhat do I call (my .+)`, "what is $1 called", `\bas a (?:child|kid)\b`, "",
		`\bcan not (I )?stand\b`, "$1 hate", `\b(?:baby|family) (due|car)\b`, "$1", `\b(?:at the moment|right now|these days|at present|this year)\b`, "",
	)
	wanted = []struct {
		asked *regexp.Regexp
		want  want
	}{
		{pattern(`\b(?:name|names|called|named|title of|call me)\b`), someName},
		{pattern(`^(?:on |at |in |by )?(?:when|(?:what|which) (?:day|date|time|year|month|night|evening|weekday)s?)\b|\b(?:birthday|deadline|date|anniversary)$`), aTime},
		{pattern(`^how (?:many|much|old|tall|long|far|often|big|heavy)\b|\b(?:number|size|age|price|salary|weight|height|dose|dosage|budget|rate|pin|postcode)$|^(?:what|which) (?:size|number|floor|dose)\b`), aNumber},
		{pattern(`^(?:who|whom|whose)\b|^which (?:one )?of\b`), aPerson},
		{pattern(`^where\b|^(?:in |to )?(?:what|which) (?:city|town|country)\b`), aPlace},
		{pattern(`^(?:am|is|are|was|were|do|does|did|have|has|can)\b`), aTruth},
	}
	sorted  = pattern(`^(?:(?:in|on|at|to|for) )?(?:what|which|how many)(?: (?:kind|sort|type|make|brand|model) of)? ((?:[\pL-]+ )??[\pL-]+) (?:am|is|are|was|were|do|does|did|have|has|will|should|can)\b`)
	counsel = pattern(`\b(?:should|could|would|shall|ought|recommend|suggest|advice|ideas?|tips?|best way|good way|help me (?:to|with)|if)\b|^why (?:is|does|do|am|are)(?: not)? (?:my|I)\b|^how (?:can|to|might)\b|\bcan (?:I|we)\b|\byour?\b|` +
		`^how do (?:I|we)\b|^(?:do|will) (?:I|we) (?:need|have to)\b|\b(?:a|some) (?:good|nice|quick|easy)\b|\b(?:mean|is wrong|going wrong|doing wrong|not work(?:ing)?)\b|` +
		`\b(?:I|we) need\b|\b(?:allowed|supposed|options|better|best for|safe|healthy|okay|legal|normal|possible|worth|grammatical|correct(?:ly)?)\b|\bspell .* right$|\buse an? \w+$|[":]`)
	possessed = pattern(`\b(?:my|our|how many) (.+)`)
	excepting = pattern(`\b(?:besides|apart from|other than|except|aside from) (?:the )?([\pL'-]+),?`)
	customs   = pattern(`^how do (?:I|we) (?:usually|normally|like|prefer|know|take my|commute|spell my|pay|file|travel to work|like my)\b`)
	formerly  = pattern(`\b(?:did|was|were|before|previous|previously|former|old|used to|still|any ?more|quit|stop|stopped|sell|sold|leave|left|give up|finish)\b`)
	earlier   = pattern(`\bused? to\b|\b(?:previous(?:ly)?|former(?:ly)?)\b|^\w+ .*\b(?:did|was|were)\b.*\bbefore(?: that| this)?$`)
	// instrument is the other "use to": "which app do I use to pay?"
	instrument = pattern(`\b(?:do|does|am|is|are|should|can)\b.*\bused? to\b`)
	// slight words count for a fact that has them, and little against one that lacks them.
	slight = terms(`use go keep take wear follow belong attend do make brand model day date time year month number size amount city town place live long often old
		current main usual regular person people new next first pick choose need say tell know last each per set find located come happen scheduled plan`)
)

// Ask returns a message as a question, if it is one.
func Ask(message string) (Question, bool) {
	all := sentences(spelledOut(message))
	all = slices.DeleteFunc(all, func(s [2]string) bool { return strings.TrimSpace(s[0]) == "" })
	if len(all) == 0 {
		return Question{}, false
	}
	last := all[len(all)-1]
	text := squeezed(last[0])
	if clauses := cut(text); asking.MatchString(clauses[len(clauses)-1]) && !asking.MatchString(text) {
		text = clauses[len(clauses)-1]
	}
	framed := text
	text = squeezed(rewritten(text, frames))
	if strings.HasPrefix(text, "the ") && frames[1].from.MatchString(framed) && !ordering.MatchString(framed) {
		text = "what is " + text
	}
	if !strings.Contains(last[1], "?") && !asking.MatchString(text) && (!frames[1].from.MatchString(framed) || !firstWords.MatchString(text) || strings.HasPrefix(text, "to ") || strings.HasPrefix(text, "a") || ordering.MatchString(framed)) || text == "" {
		return Question{}, false
	}
	var except []string
	if parts := excepting.FindStringSubmatch(text); parts != nil {
		text, except = squeezed(strings.Replace(text, parts[0], "", 1)), termsOf(parts[1])
	}
	q := Question{text: text, except: except, earlier: earlier.MatchString(text) && !instrument.MatchString(text), past: formerly.MatchString(strings.ReplaceAll(strings.ToLower(text), "how old", ""))}
	for _, s := range slices.Backward(slots) {
		if s.asked.MatchString(text) {
			q.slot = s.name
		}
	}
	text = squeezed(rewritten(text, idioms))
	q.advice = counsel.MatchString(text) && !customs.MatchString(text)
	for _, w := range slices.Backward(wanted) {
		if w.asked.MatchString(text) {
			q.wants = w.want
		}
	}
	if parts := sorted.FindStringSubmatch(text); parts != nil {
		q.category = strings.ToLower(parts[1])
	}
	if parts := possessed.FindStringSubmatch(text); parts != nil {
		for _, t := range words.Tokens(parts[1]) {
			if !meaningful(t) || len(q.owned) > 0 && words.IsVerb(t.Word) || t.Word == "due" {
				break
			}
			q.owned = append(q.owned, t.Word)
		}
	}
	tokens := words.Tokens(text)
	for i, t := range tokens {
		compound := i+1 < len(tokens) && !t.Owner && belongings[term(tokens[i+1].Word)] && meaningful(tokens[i+1])
		switch role := term(t.Word); {
		case !meaningful(t) || t.Word == "i":
		case (kin[role] || pets[role]) && !compound && !strings.Contains(q.category, t.Word):
			q.roles = append(q.roles, role)
		case t.Named() && t.Capital && !initialism[t.Word]:
			q.names = append(q.names, role)
		default:
			q.words = append(q.words, t.Word)
		}
	}
	return q, true
}

// Personal reports whether only evidence about the owner can answer the question.
func (q Question) Personal() bool { return firstWords.MatchString(q.text) && !q.advice }

// Text returns the question as facts are stored: about "the owner".
func (q Question) Text() string {
	return strings.NewReplacer("do the owner", "does the owner", "am the owner", "is the owner").Replace(
		regexp.MustCompile(`\b(?:I|we|me|us)\b`).ReplaceAllString(possessor.ReplaceAllString(q.text, "the owner's"), "the owner")) + "?"
}

// Keywords returns the words that its facts may be found by.
func (q Question) Keywords() string {
	all := slices.Concat(keywords(q.text), q.words, []string{q.slot})
	return strings.Join(append(all, fieldsOf(termsOf(strings.Join(q.words, " ")))...), " ")
}
