package owner

import (
	"regexp"
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// A cue is how surely a message says that something has changed.
type cue int

const (
	noCue cue = iota
	// change tells that things are now otherwise, and correction that they were told wrongly.
	change
	correction
)

// A clause is one statement of a message, as it was written.
type clause struct {
	text string
	// joined is true if it goes on from the one before in its sentence.
	joined bool
	// former has what it says is no longer so.
	former string
	// cued is true if it tells of a change itself.
	cued bool
	// after has the clauses before it that state nothing.
	after []string
}

// A message is the owner's, taken apart.
type message struct {
	clauses []clause
	cue     cue
	// skipped has the others.
	skipped []string
	// asks is true if it has a question or a request, ordered if it says to remember something, and
	// withdraws if it takes the last one back.
	asks, ordered, withdraws bool
}

var (
	// pasted finds text that is someone else's.
	pasted = regexp.MustCompile("(?s)(?i:^(?:hi|dear|hello) \\pL+,?\n.*)|```.*?(?:```|$)|(?m:^>.*$)|\"[^\"]*(?: [^\" ]+){3}[^\"]*\"|" +
		`(?i:(?:^|[.!?] )(?:please |can you |could you )?(?:translate|summari[sz]e|proofread|rewrite|rephrase|correct|fix|edit|read|check|reply to|here is|look at)\b[^:.\n]{0,60}:).*`)
	sentenceEnd = regexp.MustCompile(`([.!?]+)(?:\s+|$)|\s*[;\n]\s*|\s+[-–—]+\s+|—`)
	saidMeant   = pattern(`\bI said ([^.,]+?)(?: earlier| before)?,? but (?:I meant )?([^.,]+)`)
	abbreviated = pattern(`(?:\b(?:dr|mr|mrs|ms|prof|st|mt|no|vs|etc|approx|[a-z])|\.[a-z])$`)

	corrections = `actually|sorry|oops|whoops|my (?:bad|mistake)|correction|typo|wait|hang on|hold on|no+(?:$|[,.!:]| (?:wait|sorry|actually))|nope|nah|wrong|that (?:is|was) (?:wrong|not right|a typo)|you are wrong|` +
		`scratch that|strike that|ignore (?:that|me)|never ?mind|on (?:second thoughts?|reflection)|I (?:got|had) (?:that|it) wrong|I was wrong|I misspoke|I mis(?:typed|read|remembered)|I lied|` +
		`I mixed (?:them|that|it) up|I (?:meant|mean)(?: to say)?|make (?:that|it)|let me correct that|final answer|change of plans?|(?:I have |I |we )?changed (?:my|our) minds?|(?:small |quick )?update|in fact|(?:it )?turns out(?: that)?|tell a lie|` +
		`forget (?:that|what I said(?: about [\w ]+)?)|mis(?:read|typed|spoke)[\w ]*|I stand corrected|I should have said|er+m?|correcting myself`
	correcting = pattern(`^(?:` + corrections + `)(?:$|[,:!. ]+)`)
	opener     = pattern(`^(?:hi|hello|hey|yo)(?: there)?\b[,:!. ]*|^(?:(?:good )?(?:morning|evening|afternoon)|thanks|thank you|fun fact|guess what|news|note|reminder)(?:$|[,:!.]+ *)|^(?:big|good|bad|some|great|wonderful|sad) news\b[,:!. ]*|` +
		`^(?:oh|ah|ok|okay|so|well|and|but|also|plus|btw|by the way|fyi|anyway|lol|haha|omg|ugh|hmm+|um+|yeah|yes|yep|honestly|tbh|sadly|unfortunately|luckily|apparently|right now|at the moment|for context|` +
		`just so you know|for (?:the record|future reference|reference|your information)|in real life|in reality|heads up|as of now|from now on|these days|nowadays|now|currently|then|please|irl|still|plot twist|going forward|` +
		`you should know(?: that)?|I (?:just )?(?:checked|realised|realized)(?: and| that)?)(?:$|[,:!. ]+)`)
	ordering = pattern(`^(?:(?:can|could|will|would) you (?:please |also )*|I (?:want|need) you to |just )?(?:remember|note|keep in mind|bear in mind|do not (?:let me )?forget|make a note|save|something to remember|jot down)(?: that| this| down)?[,: ]+(?:that )?`)
	closer   = pattern(`[, ]+(?:btw|by the way|fyi|lol|haha|though|tho|thanks|please|actually|sorry|my (?:bad|mistake)|apparently|sadly|after all|instead|again|now|these days|from now on|nowadays|` +
		`at the moment|right now|atm|going forward|from here on|thank god|myself|of course|(?:on the |with the )?same \w+(?: \w+)?|forgot to say|just so you know|for the record|if (?:you ever need it|that (?:helps|matters)|it (?:helps|matters))|in case [\w ]+)$`)
	denying        = pattern(`^no+ ((?:it|that|I|we|she|he|they|my|our|the)\b|\d|(?-i:\p{Lu}))`)
	lateCorrection = pattern(`\b(?:actually|sorry|my (?:bad|mistake)|instead|after all|typo|I meant)\b`)
	changing       = pattern(`\b(?:now|new|these days|nowadays|lately|anymore|any more|no longer|again|back (?:on|to|in|at|with)|moved?|moving|relocated|switch(?:ed|ing)?|chang(?:e|ed|ing)|swapped|traded|replaced|` +
		`renamed|upgraded|upp(?:ed|ing)|bump(?:ed|ing)|raised|lowered|dropped|increased|reduced|pushed|postponed|rescheduled|delayed|extended|extension|transferred|promoted|updated?|` +
		`(?:up|down|over) to|put (?:it|them|the|my|me|us)|took over|takes over|taken over|gone \w+|returned|(?:gone|went) (?:up|down|with)|going with|just (?:got|turned|hit|bought|started)|as of|this (?:term|season|semester)|brought forward|rebranded|that makes|going forward|from here on|atm|shifted|resat|retook|dyed|recast|decided against|fell through|set it to|revised|migrated|reassigned|a raise|came off|cut (?:it |back |down )*to)\b`)
	withdrawing = pattern(`^(?:just kidding|jk|kidding|(?:I was |only |just )+(?:joking|kidding)|(?:scratch|forget|ignore|disregard|undo) (?:that|it|what I (?:just )?said))[.!]*$`)

	asking = pattern(`^(?:(?:what|which|who|whom|whose|where|why|how)\b|when (?:is|are|was|were|do|does|did|will|should|can|am)\b|` +
		`(?:am|is|are|was|were|do|does|did|can|could|should|would|will|shall|may|have|has)(?: not)? (?:I|you|we|it|there|she|he|they)\b|(?:is|are|was|were|do|does|can|could|should|would|will) (?:my|our|the|that|this)\b)|^any(?:one| \w+)`)
	requesting = pattern(`^(?:tell|give|show|write|help|explain|suggest|recommend|list|find|make|convert|translate|summari[sz]e|draft|calculate|describe|define|remind|set (?:a|an|up)|plan|create|` +
		`check|search|look|read|open|compare|name|send|let|wish|guess|try|set|remember|note|use|stop|keep|be|do not|always|never|answer|say|add|generate|pick|teach|fix|need|thank|proofread)\b(?: (?:me|us|a|an|the|some|my|this|that|it|\d+|two|three|you|up|for|to)\b|$)|` +
		`^(?:tell|give|explain|suggest|recommend|convert|translate|summari[sz]e|calculate|describe|define|write|do|ideas|tips)\b`)
	// habitual could be a request, and after a statement goes on with that: "I have asthma and use an inhaler".
	habitual  = pattern(`^(?:use|keep|read|teach|make|write) (?:an?|the|my) |^do (?:[^n]|n[^o])`)
	supposing = pattern(`^(?:(?:what|even|as) if|if|unless|suppose|supposing|imagine|pretend|assume|assuming|hypothetically|in theory|yeah right|say|let's (?:say|pretend|imagine)|role ?-?play|for .{1,30}, (?:pretend|imagine)|(?:in|for) (?:my|the|a|this) (?:story|novel|dream|game of|role ?play)\b.*|my dream is|one day|someday)\b(?: [^\d]|,|$)`)
	unreal    = pattern(`\b(?:would|could|might|maybe|perhaps|possibly|probably|wish(?:es|ed)?|hop(?:e|es|ing)|(?:I|we) want(?:ed)? (?:to|an?|some|you)|(?:think|thinking|thought) (?:about|of)|considering|tempted|` +
		`dream(?:s|ing|t|ed)? (?:of|about|that)|someday|some day|one day|if|whether|not sure|wonder(?:ing)?|almost|nearly|toying|undecided|debating|should)\b|\b(?:I|we|she|he|they|it) may\b`)
	hearsay = pattern(`^(?:I|we) (?:do not |really |just )*(?:think|guess|believe|suppose|reckon|heard|read that|read somewhere|bet|feel|know|see|agree|disagree|understand|doubt|mean|said|asked|told|need|am (?:looking for|trying|asking|curious))\b|` +
		`\b(?:says?|said|claims?|thinks|shows?|showed|proves?|according to)\b(?: that| the| I\b| we\b| my\b|$|,| [a-z]+ (?:is|are|cause))|\byour?\b`)
	// composing asks for a text, which may follow. Idle is a remark on the talk or on the work in hand, or a letter's ending.
	composing = pattern(`^(?:write|draft|continue|finish|translate|summari[sz]e|proofread|read|check)\b.*\b(?:story|poem|scene|dialogue|like this|as follows|the following|this)$|^(?:write|continue)\b.*\b(?:story|scene|dialogue)\b`)
	idle      = pattern(`^(?:I|we) (?:` + adverbs + `)(?:have |do not |did not )?(?:love|like|hate|tried|did|got|get|knew|saw|meant) (?:it|that|this)(?: already| too| one| before)?$|` +
		`^(?:my|the|this) (?:code|script|program|function|build|query|command)\b.*\b(?:not|fail\w*|crash\w*|error|broken)\b|^(?:cheers|regards|(?:best|kind) (?:wishes|regards)|sincerely|love|goodbye|bye)(?:$|,)`)
	// reported finds what someone has told the owner about their own life.
	reported = pattern(`^(?:(?:(?:the|my|our) )?(?:doctor|gp|vet|dentist|optician|allergist|midwife|nurse|landlord|boss|she|he|they) )?(?:just )?(?:says|said|tells me|told (?:me|us)|confirmed)(?: that)? ((?:I|we|she|he|my|our|it) .+)`)
	passing  = pattern(`^(?:I am|we are|it is|it was|that is|that was|this is|I was|I am feeling)(?: (?:so|very|really|a bit|pretty|not|just|kind of|quite|too|such an?|all))* ` +
		`(?:fine|good|great|ok|okay|well|tired|bored|hungry|sad|happy|excited|exhausted|back|here|done|sorry|confused|stuck|glad|sure|right|all|it|nice|cool|perfect|helpful|wrong|funny|awful|much|` +
		`raining|cold|hot|late|busy|nervous|stressed|starving|curious|interesting|true|false|enough|long|amazing)\b(?: for now| on \w+ [\d-]+)?$|^I have (?:a|another|one) (?:quick )?(?:question|problem|idea)\b`)
)

// sentences returns each with the marks that end it.
func sentences(text string) (all [][2]string) {
	start := 0
	for _, at := range sentenceEnd.FindAllStringSubmatchIndex(text, -1) {
		marks := ""
		if at[2] >= 0 {
			marks = text[at[2]:at[3]]
		}
		if marks != "." || at[1] == len(text) || !abbreviated.MatchString(text[start:at[0]]) || strings.EqualFold(text[start:at[0]], "no") || opensClause.MatchString(text[at[1]:]) {
			all, start = append(all, [2]string{text[start:at[0]], marks}), at[1]
		}
	}
	return append(all, [2]string{text[start:], ""})
}

var (
	joint       = pattern(`,? (?:and|but|so|because|bc|cos|though|although|then|plus)(?: then| now| also)? |, |: `)
	opensClause = pattern(`^(?:I|we|she|he|they|it (?:is|was|has|will)|there (?:is|are|will)|that is)\b`)
	opensNoun   = pattern(`^(?:my|our|his|her|their|the)\b`)
)

// stands reports whether a text opens with a clause of its own. Piece is its part up to the next joint.
func stands(piece, joined string) bool {
	for opener.MatchString(piece) && opener.FindString(piece) != piece {
		piece = piece[len(opener.FindString(piece)):]
	}
	tokens := words.Tokens(piece)
	switch {
	case len(tokens) == 0:
		return false
	case opensClause.MatchString(piece) || asking.MatchString(piece) && !strings.HasPrefix(piece, "wh") || requesting.MatchString(piece) || correcting.MatchString(piece) && !strings.HasPrefix(piece, "no "):
		return true
	case asking.MatchString(piece):
		return !strings.HasPrefix(piece, "who ") && !strings.HasPrefix(piece, "which ") && !strings.HasPrefix(piece, "where I ")
	}
	if lacksSubject(tokens) {
		return len(tokens) > 1 && (isPast(tokens[0].Word) || strings.Contains(joined, " ") && joined != ", " || !isVerb(tokens[0].Word) || words.Links(tokens[1].Word))
	}
	verb := verbOf(tokens)
	return verb > 0 && verb+1 < len(tokens) && (words.IsAuxiliary(tokens[verb].Word) || opensNoun.MatchString(piece) || tokens[0].Capital || adverb(tokens[verb].Word) || isVerb(tokens[verb].Word) && verb <= 2)
}

// lacksSubject reports whether a clause opens with its verb, as in "moved to Porto".
func lacksSubject(tokens []words.Token) bool {
	for len(tokens) > 1 && adverb(tokens[0].Word) {
		tokens = tokens[1:]
	}
	word := tokens[0].Word
	if len(tokens) < 2 || tokens[0].Owner || !tokens[0].First && tokens[0].Capital || tokens[1].Start == tokens[0].Start {
		return false
	}
	verb := verbOf(tokens)
	noun := verb > 0 && verb <= 3 && !slices.ContainsFunc(tokens[1:verb], func(t words.Token) bool { return words.IsFunction(t.Word) }) && !words.IsAuxiliary(word) &&
		(words.IsAuxiliary(tokens[verb].Word) || !isPast(word) && !strings.HasSuffix(word, "ing"))
	return !noun && (isVerb(word) || words.IsAuxiliary(word) || strings.HasSuffix(word, "ing") && (isVerb(strings.TrimSuffix(word, "ing")) || isVerb(strings.TrimSuffix(word, "ing")+"e") || changing.MatchString(word)))
}

// telling are the verbs in their plain form that open a statement with no "I", as in "love hiking". Any other opens a command.
var telling = words.NewSet(`live work love hate like prefer have can am do drive own got been gone put quit hit cut set read run`)

// bidding are the orders among those.
var bidding = pattern(`^(?:be \w+|(?:run|do|work on) (?:the|some|this|these|that|it)\b(?: \w+){0,2}$)`)

func commanding(text string) bool {
	if bidding.MatchString(text) {
		return true
	}
	tokens := words.Tokens(text)
	if len(tokens) < 2 || !lacksSubject(tokens) && !dismissing.MatchString(text) && !slices.Contains([]string{"answer", "reply", "respond"}, tokens[0].Word) || verbOf(tokens) > 0 && !isVerb(tokens[0].Word) && !adverb(tokens[0].Word) {
		return false
	}
	verb := tokens[slices.IndexFunc(tokens, func(t words.Token) bool { return !adverb(t.Word) || t == tokens[len(tokens)-1] })].Word
	return !telling[verb] && !isPast(verb) && !strings.HasSuffix(verb, "ing") && !words.EndsInS(verb) && !words.IsAuxiliary(verb) && (len(spansOf(text)) == 0 || adverb(tokens[0].Word) || words.IsFunction(tokens[1].Word) || tokens[1].Word == "my")
}

// cut returns a sentence's clauses.
func cut(sentence string) (clauses []string) {
	joints := joint.FindAllStringIndex(sentence, -1)
	start := 0
	for i, at := range joints {
		end := len(sentence)
		if i+1 < len(joints) {
			end = joints[i+1][0]
		}
		before, piece := sentence[start:at[0]], sentence[at[1]:end]
		tokens := words.Tokens(before)
		complete := len(tokens) > 0 && (verbOf(tokens) > 0 || lacksSubject(tokens))
		aside := opener.FindString(before) == before || correcting.FindString(before) == before
		// "It is a Vaillant, fitted in 2019"
		if after := words.Tokens(piece); complete && len(after) > 1 && words.IsPast(after[0].Word) && words.Links(after[1].Word) && tokens[0].Word != "i" && tokens[0].Word != "we" && !lacksSubject(tokens) && sentence[at[0]:at[1]] == ", " {
			continue
		}
		if (complete || aside || opensClause.MatchString(piece) && !strings.HasSuffix(sentence[:at[1]], " and ") || asking.MatchString(piece) && !opensNoun.MatchString(before) || opensNoun.MatchString(piece) && sentence[at[0]] != ' ') &&
			stands(piece, sentence[at[0]:at[1]]) || complete && ended(before) && !strings.Contains(sentence[at[0]:at[1]], "and") {
			clauses, start = append(clauses, before), at[1]
		}
	}
	return append(clauses, sentence[start:])
}

// takeApart returns the clauses of a message that state something.
func takeApart(text string) (m message) {
	if strings.ToUpper(text) == text {
		text = strings.ToLower(text)
	}
	text = saidMeant.ReplaceAllString(text, "sorry, $2, not $1")
	text = pasted.ReplaceAllStringFunc(spelledOut(text), func(string) string {
		m.asks = true
		return " . "
	})
	pretends := false
	for _, sentence := range sentences(text) {
		clauses := cut(squeezed(sentence[0]))
		for i, text := range clauses {
			if withdrawing.MatchString(text) {
				m.withdraws, m.cue = true, correction
				continue
			}
			written := text
			cued := changing.MatchString(text) || correcting.MatchString(text) || lateCorrection.MatchString(text) || i > 0 && correcting.FindString(clauses[i-1]) == clauses[i-1]
			text, ordered := m.bare(text)
			text = reported.ReplaceAllString(text, "$1")
			questioned := strings.Contains(sentence[1], "?") && i == len(clauses)-1 && !ordered
			if supposing.MatchString(text) || supposing.MatchString(written) {
				m.skipped = append(m.skipped, text)
				pretends, m.asks = !strings.HasPrefix(strings.ToLower(text), "if "), true
				break
			}
			switch {
			case text == "":
			case questioned || asking.MatchString(text) && !strings.HasPrefix(strings.ToLower(text), "did it ") || requesting.MatchString(text) && (i == 0 || len(m.clauses) == 0 || !habitual.MatchString(text)):
				m.asks, pretends = true, pretends || composing.MatchString(text)
			case (i == 0 || len(m.clauses) == 0) && commanding(text) && (m.cue <= noCue || !ended(text) || i+1 >= len(clauses) || !opensClause.MatchString(clauses[i+1])):
				m.asks = true
			case pretends || unreal.MatchString(text) && !ordered || hearsay.MatchString(text) && !ordered || passing.MatchString(text) || idle.MatchString(text):
				m.asks = m.asks || !passing.MatchString(text)
			default:
				m.clauses = append(m.clauses, withoutFormer(clause{text: text, joined: i > 0, cued: cued, after: m.skipped}))
				continue
			}
			m.skipped = append(m.skipped, text)
			// What hangs on a question or a wish is no statement either.
			if text != "" && i+1 < len(clauses) && !opensClause.MatchString(clauses[i+1]) && !opensNoun.MatchString(clauses[i+1]) {
				break
			}
		}
	}
	if slices.ContainsFunc(m.clauses, func(c clause) bool { return c.former != "" || ended(c.text) }) {
		m.cue = max(m.cue, change)
	}
	return m
}

var commands = rewrites(
	`^(?:you can )?call me `, "my name is ", `^let's (?:say|make it|go with) (\d)`, "$1",
	`^(?:change|update|set) (my .+?) to `, "$1 is now ",
	`^(.+) here$`, "I am $1", `^(\pL+), (my [\w -]+),`, "$2 $1",
	`^([\pL.'-]+(?: (?-i:\p{Lu})[\pL.'-]+){0,2}?) (?:is|will be) (?:now )?((?:my|our) (?:[\w-]+ ){0,2}[\w-]+)$`, "$2 is $1",
)

// bare returns a clause without the words around it that only lead in or out, and notes what those say.
func (m *message) bare(text string) (_ string, ordered bool) {
	if changing.MatchString(text) {
		m.cue = max(m.cue, change)
	}
	if lateCorrection.MatchString(text) {
		m.cue = correction
	}
	for before := ""; before != text; {
		before = text
		if rest := denying.ReplaceAllString(text, "$1"); rest != text {
			m.cue, text = correction, rest
		}
		if lead := correcting.FindString(text); lead != "" {
			m.cue, text = correction, text[len(lead):]
		}
		if lead := ordering.FindString(text); lead != "" && !asking.MatchString(text[len(lead):]) && !strings.HasPrefix(text[len(lead):], "to ") && !strings.HasPrefix(text[len(lead):], "when ") {
			m.ordered, ordered, text = true, true, text[len(lead):]
		}
		text = strings.Trim(closer.ReplaceAllString(opener.ReplaceAllString(text, ""), ""), " ,:")
	}
	if !asking.MatchString(text) && !opensClause.MatchString(text) && !pronouns[strings.ToLower(firstWord(text))] && (!opensNoun.MatchString(text) || strings.HasSuffix(text, " here")) {
		text = rewritten(text, commands)
	}
	return text, ordered
}

var formers = rewrites(
	`^(.+?),? \(?(?:and |but )?(?:instead of|rather than|in place of) ([^,)]+)\)?(.*)$`, "$1$3\x00$2",
	`^(.+?)(?:, | \(| and | but )not ([^,)]+)\)?(.*)$`, "$1$3\x00$2",
	`^(.*?)\bnot ([^,]+?)(?:, but| but|,) (.+)$`, "$1$3\x00$2",
	`^(.*\b(?:moved|changed|switched|went|gone|relocated|transferred|migrated|upgraded|pushed|rescheduled|raised|increased|dropped|up|down|moving|switching)\b.*?) from (.+?) (to .+)$`, "$1 $3\x00$2",
	`^((?:(?:I|we|she|he|\pL+ has|\pL+ have|just) )*)(?:dropped|swapped|traded(?: in)?|ditched|left|exchanged) (.+?)(?: in)? for ((?:an? |(?-i:\p{Lu})).+)$`, "${1}switched to $3\x00$2",
	`^(.*?)\breplaced (.+?) with (.+)$`, "${1}switched to $3\x00$2",
)

// withoutFormer takes the value that is no more out of a clause, so that it is not quoted again.
func withoutFormer(c clause) clause {
	for i, r := range formers {
		// "I do not eat meat, just fish" denies, and corrects nothing.
		if parts := r.from.FindStringSubmatch(c.text); parts != nil && (i != 2 || !denial.MatchString(parts[1])) {
			c.cued = true
			c.text, c.former, _ = strings.Cut(r.from.ReplaceAllString(c.text, r.to), "\x00")
			break
		}
	}
	return c
}

var (
	denial = pattern(`\b(?:do|does|did|can|will|have|has) $`)
	ending = pattern(`\b(?:no longer|any ?more|used to|gave up|given up|quit|stopped|sold|cancell?ed|got rid of|ditched|moved out|broke up|split up|died|passed away|fired|finished|decided against|fell through|scrapped|went on (?:\w+ )?leave|^(?:I )?(?:forget|scrap|rip)|done with|came off|taken \w+ off|any longer|has (?:shut|closed)|gone off|pulled \w+ out)\b|` +
		`\b(?:I|we|she|he|has|have|^)\s*(?:just )?(?:left|dropped)\b(?: [^t]| t[^o]|$)|\w (?:has )?retired$`)
)

// ended reports whether a statement says that something is over.
func ended(text string) bool {
	return ending.MatchString(text) && !strings.HasSuffix(text, "am retired") && !strings.HasSuffix(text, "is retired")
}
