package fact

import (
	"regexp"
	"strings"
	"time"

	"sbox/domain/internal/words"
)

var (
	dateline = regexp.MustCompile(`^(?:(?i:since|from|as of|in) (` + datePattern + `),|(` + datePattern + `):) +`)
	speaker  = regexp.MustCompile(`^(\p{Lu}[\pL.'’-]*(?: \p{Lu}[\pL.'’-]*){0,2}): `)

	thirdPersons = words.NewSet(`it he she they`)
	theirs       = words.NewSet(`its his her their`)
	firstPersons = words.NewSet(`i my we our`)
)

const datePattern = `[12]\d{3}(?:-\d\d(?:-\d\d)?)?`

// Read returns a fact for each of a text's sentences, with what the words alone say of
// it: its claim, the date that opens it, and whom an opening pronoun stands for. That
// is the subject before it, or else the text's title.
func Read(sentences []string, title string) []Fact {
	facts := make([]Fact, len(sentences))
	topic, spoken := title, len(sentences) > 0 && Speaker(sentences[0]) != ""
	for i, sentence := range sentences {
		f := Fact{Text: sentence}
		opening := opener(sentence)
		// In talk, a pronoun is as likely to point to what the other has said.
		if thirdPersons[opening.Word] || theirs[opening.Word] {
			if f.Referent = topic; spoken {
				f.Referent = ""
			}
		}
		body := f.Statement()
		if match := dateline.FindStringSubmatch(body); match != nil {
			rest := body[len(match[0]):]
			// "In 1969, Oda won" tells of an event, and "In 2031, the mayor is" of a state.
			if !strings.HasPrefix(strings.ToLower(body), "in ") || strings.Contains(rest, " is ") {
				f.ValidFrom, _ = ParseDate(match[1] + match[2])
				body = rest
			}
		}
		f.Claim = Extract(body)
		if spoken && firstPersons[opener(f.Subject).Word] {
			f.Claim = Claim{}
		}
		if f.Referent == "" {
			topic = f.protagonist(body)
		}
		facts[i] = f
	}
	return facts
}

// protagonist returns whom a pronoun in the next sentence would stand for.
func (c Claim) protagonist(sentence string) string {
	if c.Structured() && strings.HasPrefix(sentence, c.Value) {
		return c.Value
	}
	if first := opener(c.Subject).Word; first == "i" || first == "we" {
		return ""
	}
	return c.Subject
}

// opener returns a text's first word, unless that is a name in capitals such as "IT".
func opener(text string) words.Token {
	first, _, _ := strings.Cut(text, " ")
	tokens := words.Tokens(first)
	if len(tokens) != 1 || len(first) > 1 && first == strings.ToUpper(first) {
		return words.Token{}
	}
	return tokens[0]
}

// Speaker returns the name that opens a turn of talk, as in "Oda: Hello".
func Speaker(text string) string {
	if match := speaker.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// Statement returns the fact's sentence with its referent in the pronoun's place.
func (f Fact) Statement() string {
	if f.Referent == "" {
		return f.Text
	}
	pronoun, owner := opener(f.Text), ""
	if theirs[pronoun.Word] {
		owner = "'s"
	}
	rest := f.Text[pronoun.End:]
	if contracted, ok := strings.CutPrefix(strings.Replace(rest, "’", "'", 1), "'s "); ok {
		rest = " is " + contracted
	}
	return f.Referent + owner + rest
}

// Quote returns the fact's sentence as it was taught, with its referent in brackets.
func (f Fact) Quote() string {
	if first, rest, ok := strings.Cut(f.Text, " "); ok && f.Referent != "" {
		return first + " [" + f.Referent + "] " + rest
	}
	return f.Text
}

// ParseDate returns the start and the last instant of a year, a month, a day or an
// instant: 2031, 2031-05, 2031-05-17 or 2031-05-17T09:30:00Z. Both are zero for any other text.
func ParseDate(text string) (start, end time.Time) {
	for layout, length := range map[string][3]int{"2006": {1, 0, 0}, "2006-01": {0, 1, 0}, time.DateOnly: {0, 0, 1}} {
		if start, err := time.Parse(layout, text); err == nil {
			return start, start.AddDate(length[0], length[1], length[2]).Add(-time.Nanosecond)
		}
	}
	if start, err := time.Parse(time.RFC3339, text); err == nil && !strings.Contains(text, ".") {
		return start.UTC(), start.UTC().Add(time.Second - time.Nanosecond)
	} else if err == nil {
		return start.UTC(), start.UTC()
	}
	return time.Time{}, time.Time{}
}
