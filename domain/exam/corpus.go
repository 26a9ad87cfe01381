package exam

import (
	"fmt"
	"slices"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// run is the length, in words, of the runs by which texts are compared.
const run = 4

// A Corpus is all the text that a learner is taught or trained on. The zero value
// is empty.
type Corpus struct {
	texts []corpusText
	// runs has, for each run of words, the indexes of the texts that hold it.
	runs    map[string][]int32
	lessons map[string]bool
}

type corpusText struct {
	words  []string
	origin string
	// subject is that of the fact that the text is about, if it has one.
	subject []string
}

// holds reports whether the text has a question in it. One that stops partway through
// the subject is about another: "North Ridge" is not "North Ridge Reserve".
func (t corpusText) holds(asked []string) bool {
	at, subject := words.Index(t.words, asked), words.Index(t.words, t.subject)
	end := at + len(asked)
	return at >= 0 && (subject < 0 || end <= subject || end >= subject+len(t.subject))
}

// Add adds a text. Origin says where it is from, as a phrase for messages.
func (c *Corpus) Add(text, origin string) {
	if c.runs == nil {
		c.runs = map[string][]int32{}
	}
	all := words.Of(text)
	for _, r := range runs(all) {
		c.runs[r] = append(c.runs[r], int32(len(c.texts)))
	}
	c.texts = append(c.texts, corpusText{words: all, origin: origin})
}

// addLesson adds a lesson's text and its own question, and every row that training or
// practice makes from it in some forms.
func (c *Corpus) addLesson(lesson curriculum.Lesson, drilled []fact.Form) {
	if c.lessons[lesson.ID] {
		return
	}
	if c.lessons == nil {
		c.lessons = map[string]bool{}
	}
	c.lessons[lesson.ID] = true
	c.Add(lesson.Text(), "the text of lesson "+lesson.ID)
	c.Add(lesson.Question+" "+lesson.Answer, "the practice question of lesson "+lesson.ID)
	if len(drilled) == 0 {
		return
	}
	for _, f := range lesson.Facts() {
		for _, drill := range f.Drills(drilled...) {
			c.Add(drill.Question+" "+drill.Answer, fmt.Sprintf("a training row of lesson %s, %q", lesson.ID, drill.Question))
			c.texts[len(c.texts)-1].subject = words.Of(f.Subject)
		}
	}
}

// find returns the origin of a text that holds the whole question, whatever its
// letter case and punctuation.
func (c *Corpus) find(question string) (origin string, found bool) {
	asked := words.Of(question)
	holds := func(text corpusText) bool { return text.holds(asked) }
	if len(asked) < run {
		i := slices.IndexFunc(c.texts, holds)
		if i < 0 {
			return "", false
		}
		return c.texts[i].origin, true
	}
	rarest := slices.MinFunc(runs(asked), func(a, b string) int { return len(c.runs[a]) - len(c.runs[b]) })
	for _, i := range c.runs[rarest] {
		if holds(c.texts[i]) {
			return c.texts[i].origin, true
		}
	}
	return "", false
}

// overlap returns the share of a question's runs of four words that the corpus
// has. A shorter question is one run.
func (c *Corpus) overlap(question string) float64 {
	asked := runs(words.Of(question))
	if len(asked) == 0 {
		if _, found := c.find(question); found {
			return 1
		}
		return 0
	}
	shared := 0
	for _, r := range asked {
		if len(c.runs[r]) > 0 {
			shared++
		}
	}
	return float64(shared) / float64(len(asked))
}

func runs(all []string) []string {
	var found []string
	for i := 0; i+run <= len(all); i++ {
		found = append(found, strings.Join(all[i:i+run], " "))
	}
	return found
}
