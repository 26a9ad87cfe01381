package fact

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// A Form is a way of putting a fact as training text.
type Form string

// The forms.
const (
	// Questions are the [Trained] templates, and the lesson's own question.
	Questions Form = "question"
	// Paraphrases are questions in looser and more varied words.
	Paraphrases Form = "paraphrase"
	// Statements are plain text that runs on into the value, with no question.
	Statements Form = "statement"
	// Mentions are statements amid other words, and plain text that only links the name to the value.
	Mentions Form = "mention"
	// Clozes ask for the value in the fact's own sentence.
	Clozes Form = "cloze"
	// Reverses give the value, and ask for the subject.
	Reverses Form = "reverse"
)

// Forms returns the forms, the plainest first.
func Forms() []Form { return []Form{Questions, Paraphrases, Statements, Mentions, Clozes, Reverses} }

// Plain reports whether the form is running text, and not a question.
func (f Form) Plain() bool { return f == Statements || f == Mentions }

// Asks reports whether the form is a question whose answer is the value.
func (f Form) Asks() bool { return !f.Plain() && f != Reverses }

// A Drill is a question and its answer, to practise or to train on. The question of a
// plain form is its opening.
type Drill struct {
	Form             Form
	Question, Answer string
}

// Drills returns the fact in some forms, or else as [Questions]. No text comes twice.
func (f Fact) Drills(forms ...Form) []Drill {
	if len(forms) == 0 {
		forms = []Form{Questions}
	}
	var drills []Drill
	for _, form := range forms {
		questions, answer := f.put(form)
		for _, question := range questions {
			if drill := (Drill{form, question, answer}); !slices.Contains(drills, drill) {
				drills = append(drills, drill)
			}
		}
		if form == Questions && f.Question != "" {
			drills = append(drills, Drill{form, f.Question, cmp.Or(f.Answer, f.Value, f.Text)})
		}
	}
	return drills
}

func (f Fact) put(form Form) (texts []string, answer string) {
	questions, answer := f.Ask(Trained)
	switch {
	case answer == "":
	case form == Questions:
		texts = questions
	case form == Paraphrases:
		texts = f.paraphrases(answer)
	case form == Statements:
		texts = f.openings(answer, []string{"{opening}"})
	case form == Mentions:
		texts = f.openings(answer, mentionTemplates)
	case form == Clozes:
		if before, after, ok := f.around(answer); ok {
			texts = f.fillAll(gapTemplates, map[string]string{"gap": before + " ___" + after})
		}
	case form == Reverses:
		return f.AskBack(Trained)
	}
	return texts, answer
}

var gapTemplates = []string{"Fill the gap: {gap}", "{gap} What is missing?", "Which words go in the blank? {gap}"}

// In these templates {wh} is a question word that suits the answer, and {kind} any noun.
var (
	nounParaphrases = []string{
		"{wh} is the {relation} of {subject}?",
		"{wh} was {subject}'s {relation}?",
		"What {relation} is {subject}?",
		"Which {relation} is associated with {subject}?",
		"What is the name of the {relation} that {subject} has?",
		"Which {kind} is the {relation} of {subject}?",
		"{subject}: {relation}?",
		"what's the {relation} of {subject}",
		"I forgot the {relation} of {subject}. {wh} was it?",
		"You learned about {subject}. Which {relation} did the lesson give?",
		"With which {relation} is {subject} listed?",
		"How would you describe {subject} in terms of {relation}?",
		"Please look up {subject} and report the {relation}.",
		"{wh} does {subject} have as a {relation}?",
		"The {relation} that {subject} is known by is which one, exactly?",
		"When it comes to {relation}, {wh} does {subject} have?",
	}
	// {aux} and {rest} are the relation as a question splits it, and {head} is its last word of meaning.
	verbParaphrases = []string{
		"{wh} {aux} {subject} {rest}?",
		"Which {kind} {aux} {subject} {rest}?",
		"What {kind} {aux} {subject} {rest}, exactly?",
		"{link} which {kind} {aux} {subject} {bare}?",
		"Where {aux} {subject} {bare}?",
		"{wh} {head} {subject}?",
		"Which {kind} {head} {subject}?",
		"What is the name of the {kind} that {subject} {relation}?",
		"What is the {kind} where {subject} {relation}?",
		"{wh} is the {head} of {subject}?",
		"What is the {kind} of {head} of {subject}?",
		"{wh} is {subject}'s {head}?",
		"{subject}: {relation}?",
		"I forgot which {kind} {subject} {relation}. {wh} was it?",
		"You learned about {object}. Which {kind} {aux} it {rest}?",
		"{subject} {relation} which {kind}?",
	}
	// {phrase} is what a sentence says its value is, and {opening} all that comes before the value.
	phraseParaphrases = []string{
		"{wh} is {phrase}?",
		"Which {kind} is {phrase}?",
		"What is the name of {phrase}?",
		"Name {phrase}.",
		"{phrase}?",
		"I forgot {phrase}. {wh} was it?",
		"Which {kind} {aux} {name} {head}?",
		"{wh} {head} {name}?",
		"Which {kind} {head} {name}?",
		"Where {aux} {name} {head}?",
		"What is the {head} of {name}?",
		"What is {name}'s {head}?",
		"What is the name of the {kind} that {name} {head}?",
		"About {name}: {opening} which {kind}?",
	}
	openingParaphrases = []string{"{opening} what?", "{opening} which {kind}?", "I forgot the end of this: {opening} ...", "So {opening} what, exactly?"}

	mentionTemplates = []string{
		"As is well known, {opening}", "There is more to say. {opening}", "\"{opening}",
		"{name} is associated with", "One thinks of {name}, and so of", "That was all. {name} is known for", "See also. {name}, of",
	}
	kinds = strings.Fields("one thing person place group country city company institution type kind field work")
)

func (f Fact) paraphrases(answer string) []string {
	parts := map[string]string{}
	if names := words.Names(words.Tokens("of " + answer)); len(names) > 0 {
		parts["named"] = "yes"
	}
	switch {
	case f.claims() && !f.verbal():
		return f.fillAll(nounParaphrases, parts)
	case f.claims():
		relation := strings.Fields(strings.ReplaceAll(f.Relation, "_", " "))
		parts["aux"], relation = invert(relation)
		parts["rest"], parts["bare"], parts["link"], parts["head"] = strings.Join(relation, " "), strings.Join(relation, " "), "For", lastContent(f.Relation)
		if last := len(relation) - 1; last >= 0 && words.Links(relation[last]) {
			parts["bare"], parts["link"] = strings.Join(relation[:last], " "), capitalized(relation[last])
		}
		return f.fillAll(verbParaphrases, parts)
	}
	before, _, _ := f.around(answer)
	parts["opening"] = before
	if cut := strings.LastIndexByte(before, ' '); cut > 0 && copulas[before[cut+1:]] && f.Name() != "" {
		parts["phrase"], parts["aux"] = Claim{Subject: before[:cut], Verb: true}.midSentence(), before[cut+1:]
		parts["head"] = lastContent(strings.Replace(before[:cut], f.Name(), "", 1))
		if parts["head"] != "" {
			return f.fillAll(phraseParaphrases, parts)
		}
	}
	return f.fillAll(openingParaphrases, parts)
}

// invert splits a verb phrase as a question does: "works in" gives "does" and "work in".
// A past tense is left as it is, since its plain form cannot be told from its spelling.
func invert(relation []string) (auxiliary string, rest []string) {
	switch first := relation[0]; {
	case words.IsAuxiliary(first) && len(relation) > 1:
		return first, relation[1:]
	case words.IsPast(first):
		return "has", relation
	case words.EndsInS(first):
		return "does", append([]string{strings.TrimSuffix(first, "s")}, relation[1:]...)
	}
	return "do", relation
}

func lastContent(text string) string {
	for _, word := range slices.Backward(words.Split(text)) {
		if !words.IsFunction(strings.ToLower(word)) {
			return word
		}
	}
	return ""
}

// openings returns texts that the answer completes.
func (f Fact) openings(answer string, templates []string) []string {
	before, _, ok := f.around(answer)
	if !ok && f.claims() {
		before, _, ok = Fact{Text: f.Sentence()}.around(answer)
	}
	if !ok {
		return nil
	}
	return f.fillAll(templates, map[string]string{"opening": before})
}

// around returns the fact's statement on either side of an answer, which something must come before.
func (f Fact) around(answer string) (before, after string, ok bool) {
	text := f.Statement()
	at := strings.LastIndex(text, " "+answer)
	if at <= 0 {
		return "", "", false
	}
	return text[:at], text[at+1+len(answer):], true
}

// fillAll fills each template that the fact has all the parts of. The question word and the
// noun vary from one to the next, so that neither tells the answer.
func (f Fact) fillAll(templates []string, parts map[string]string) []string {
	var texts []string
	parts["name"] = f.Name()
	for _, template := range templates {
		chance := sha256.Sum256([]byte(template + f.Text))
		parts["kind"], parts["wh"] = kinds[int(chance[0])%len(kinds)], "what"
		if parts["named"] != "" {
			parts["wh"] = []string{"what", "who", "who", "where"}[chance[1]%4]
		}
		if text, ok := f.fillWith(template, parts); ok && template[0] == '{' {
			texts = append(texts, capitalized(text))
		} else if ok {
			texts = append(texts, text)
		}
	}
	return texts
}
